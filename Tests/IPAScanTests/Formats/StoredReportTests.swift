import Renderers
import Report
import Testing
import Text
import Time

/// `render` and `diff`, run as a user would.
@Suite final class StoredReportTests: Sendable {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func renderingAStoredReportEqualsTheDirectOutput() throws {
        try command(["scan", Project.weakSample] + outputs(named: "direct")).checked()
        try command(["render", "direct.json"] + outputs(named: "stored")).checked()
        try expectEqualOutputs()
    }

    @Test func renderingAStoredBatchEqualsTheDirectOutput() throws {
        let inputs = [Project.weakSample, try scratch.write("broken.ipa", text: "PK"), Project.soundSample]
        let options = ["--output-dir", "results", "--fail-on", "high"] + outputs(named: "direct")
        #expect(try command(["scan"] + inputs + options).status == 3)
        try command(["render", "results/summary.json"] + outputs(named: "stored")).checked()
        try expectEqualOutputs()
    }

    @Test func showListsTheFlowsOfAStoredReport() throws {
        try scratch.write("report.json", text: JSON.text(of: StockReports.full))
        let listing = try command(["show", "flows", "report.json"]).checked()
        #expect(listing.begins(with: "link → script") && listing.ends(with: "1 flow.\n"))
        #expect(try command(["show", "flows", Project.soundSample]).checked().includes("flow"))
        #expect(try command(["show", "flows", "report.json", "Shop"]).status == 2)
    }

    @Test func everyFieldSurvivesStorage() throws {
        let report = try StockReports.full
        #expect(try JSON.decode(Report.self, from: Array(JSON.text(of: report).utf8)) == report)
    }

    @Test func entitlementKeysKeepTheirSpelling() throws {
        var report = try StockReports.sound
        report.entitlements = ["camelCase": ["snake_case": 1]]
        let json = try JSON.text(of: report)
        #expect(json.includes("\"camelCase\"") && json.includes("\"snake_case\""))
        #expect(try JSON.decode(Report.self, from: Array(json.utf8)).entitlements == report.entitlements)
    }

    @Test func aSideOfADiffMayBeAnAppOrItsReport() throws {
        try scratch.write("old.json", text: JSON.text(of: StockReports.sound))
        let options = [Project.weakSample, "--as-of", Project.day, "--format", "json"]
        let fromApps = try command(["diff", Project.soundSample] + options).checked()
        #expect(try command(["diff", "old.json"] + options).checked() == fromApps)
        #expect(try JSONValue(parsing: fromApps).texts(at: "new_findings.rule").contains("secret.credential"))
    }

    @Test func aDiffWithAnIncompleteSideExitsWithThree() throws {
        try scratch.write("old.json", text: JSON.text(of: StockReports.sound))
        try scratch.write("new.json", text: JSON.text(of: StockReports.incomplete))
        let result = try command(["diff", "old.json", "new.json"])
        #expect(result.status == 3 && result.output.includes("nothing counts as fixed"))
        #expect(try command(["diff", "old.json", "new.json", "--format", "sarif"]).status == 2)
    }

    @Test(arguments: [
        ("", "not a JSON report"), ("<html>", "not a JSON report"), ("{\"kind\": \"rep", "cut short"),
        ("{\"schema_version\": 2, \"kind\": \"report\"}", "use a newer ipascan"),
        ("{\"schema_version\": 1, \"kind\": \"report\"}", "is missing"),
    ])
    func aWrongFileGetsItsCauseNamed(content: String, cause: String) throws {
        try scratch.write("report.json", text: content)
        let result = try command(["render", "report.json"])
        #expect(result.status == 3 && result.output.isEmpty)
        #expect(result.errors.includes(cause), "\(result.errors)")
    }

    @Test(arguments: [Int.max, Int.min, -1]) func noNumberInAStoredReportTraps(number: Int) throws {
        func replaced(_ value: JSONValue) -> JSONValue {
            switch value {
            case .integer: .integer(number)
            case .array(let items): .array(items.prefix(8).map(replaced))
            case .object(let members): .object(members.mapValues(replaced))
            default: value
            }
        }
        let json = try JSON.text(of: replaced(JSONValue(parsing: JSON.text(of: StockReports.full))), snakeCase: false)
        let (report, sound) = try (JSON.decode(Report.self, from: Array(json.utf8)), StockReports.sound)
        for format in Format.allCases {
            #expect(try format.render(report).includes("WeakShop"))
            #expect(try format.render(StockReports.batch(of: [report, report])).includes("apps/1.ipa"))
        }
        for format in Format.forDiffs {
            #expect(try format.render(ReleaseDiff(from: report, to: sound)).includes("WeakShop"))
            #expect(try format.render(ReleaseDiff(from: sound, to: report)).includes("WeakShop"))
        }
    }

    private func outputs(named name: String) -> [String] {
        Format.allCases.flatMap { ["--output", "\($0)=\(name).\($0)"] }
    }

    private func expectEqualOutputs() throws {
        for format in Format.allCases {
            let isEqual = try contents(of: scratch["direct.\(format)"]) == contents(of: scratch["stored.\(format)"])
            #expect(isEqual, "\(format)")
        }
    }

    private func command(_ arguments: [String]) throws -> Finished {
        try run([Project.executable] + arguments, in: scratch.path)
    }
}
