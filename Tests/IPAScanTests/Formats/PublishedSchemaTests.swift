import Bytes
import Renderers
import Report
import Testing
import Text
import Time

@Suite struct PublishedSchemaTests {
    private static let schema = Project.root + "/docs/schema/ipascan-1.schema.json"

    @Test func outputFitsAndHasNoFieldThatTheSchemaLacks() throws {
        let hardened = try audit(Project.weakSample) { $0.profile = .hardened }
        let reports = try [StockReports.full, StockReports.sound, StockReports.incomplete, hardened]
        let diffs = zip(reports, reports.dropFirst() + [reports[0]]).map { ReleaseDiff(from: $0, to: $1) }
        let documents =
            try reports.map { try Format.json.render($0) } + diffs.map { try Format.json.render($0) }
            + [Format.json.render(StockReports.batch(of: reports))]
        #expect(try schemaProblems(in: documents, against: Self.schema, closed: true) == "")
    }

    @Test func validationNoticesUnknownMissingAndWrongFields() throws {
        let json = try Format.json.render(StockReports.sound)
        let extended = json.substituting("\"pie\" :", with: "\"novelty\" : 1, \"pie\" :")
        let renamed = json.substituting("\"url_schemes\"", with: "\"schemes\"")
        let wrong = json.substituting("\"pass\"", with: "\"passed\"")
        let problems = try schemaProblems(in: [extended, renamed, wrong], against: Self.schema, closed: true)
        #expect(problems.includes("'novelty' was unexpected"))
        #expect(problems.includes("'url_schemes' is a required property"))
        #expect(problems.includes("'passed' is not one of"))
        #expect(try schemaProblems(in: [extended], against: Self.schema) == "", "readers must allow later fields")
    }

    /// Validation cannot see an optional field that no sample fills. Reflection can.
    @Test func everyStoredPropertyIsInTheSchema() throws {
        let full = try StockReports.full
        var summary = StockReports.batch(of: [full]).summary
        summary.shard = BatchSummary.Shard(index: 0, count: 2, inputsSha256: "")
        let results: [Any] = [full, summary, ReleaseDiff(from: try StockReports.sound, to: full)]
        let names = Set(results.flatMap(propertyNames))
        let schema = try text(of: Self.schema)
        #expect(names.isSuperset(of: ["accepted_until", "pin_count", "failures", "not_compared"]))
        #expect(names.filter { !schema.includes("\"\($0)\": {") } == [])
    }

    private func propertyNames(in value: Any) -> [String] {
        if value is Timestamp || value is JSONValue { return [] }
        let mirror = Mirror(reflecting: value)
        let labels = mirror.displayStyle == .struct ? mirror.children.compactMap(\.label) : []
        let names = labels.filter { $0 != "wrappedValue" }.map { label in
            label.drop { $0 == "_" }.map { $0.isUppercase ? "_" + $0.lowercased() : String($0) }.joined()
        }
        return names + mirror.children.flatMap { propertyNames(in: $0.value) }
    }
}
