import Documents
import Report
import Text

/// JUnit XML: a suite for each app, with a case for each rule.
struct JUnitSuites: PipelineDocument {
    private typealias Element = XMLWriter.Element

    private static let mostLines = 25

    private let tool: Report.Tool
    private var suites: [Element] = []

    init(tool: Report.Tool) { self.tool = tool }

    mutating func add(_ app: ScannedApp) {
        var outcomes = [("scan: The app was read completely", Self.reading(of: app))]
        if let entry = app.entry, entry.status == .failed {
            let reasons = entry.failures.joined(separator: "; ")
            outcomes.append(("gate: The gate holds", Element("failure", ["message": reasons.inert])))
        }
        outcomes += app.report.map(Self.outcomes) ?? []
        let cases = outcomes.map { name, outcome in
            Element(
                "testcase", ["name": name.inert, "classname": app.name.inert], children: outcome.map { [$0] } ?? [])
        }
        func count(_ outcome: String) -> String { String(cases.count { $0.children.first?.name == outcome }) }
        let attributes: KeyValuePairs = [
            "name": app.name.inert, "tests": String(cases.count), "failures": count("failure"),
            "errors": count("error"), "skipped": count("skipped"),
        ]
        suites.append(Element("testsuite", attributes, children: (app.report.map(Self.properties) ?? []) + cases))
    }

    func text() throws -> String {
        let cases = suites.flatMap(\.children).filter { $0.name == "testcase" }
        func count(_ outcome: String) -> String { String(cases.count { $0.children.first?.name == outcome }) }
        let attributes: KeyValuePairs = [
            "name": tool.name.inert, "tests": String(cases.count), "failures": count("failure"),
            "errors": count("error"),
        ]
        return try XMLWriter.document(Element("testsuites", attributes, children: suites))
    }

    private static func properties(of report: Report) -> [Element] {
        let values: KeyValuePairs<String, String?> = [
            "app": report.title, "score": report.shownScore.overallBrief, "coverage": report.score.coverage,
            "security_score": report.shownScore.security?.brief, "release_score": report.shownScore.release?.brief,
            "profile": report.profile.rawValue, "as_of": report.asOf.description, "sha256": report.input.sha256,
        ]
        let properties = values.compactMap { name, value in
            value.map { Element("property", ["name": name, "value": $0.inert]) }
        }
        return [Element("properties", children: properties)]
    }

    private static func reading(of app: ScannedApp) -> Element? {
        let gaps = text(of: app.gaps.prefix(mostLines))
        if let problem = app.problem { return Element("error", ["message": problem.inert], text: gaps) }
        return gaps.isEmpty ? nil : Element("system-out", text: gaps)
    }

    private static func outcomes(in report: Report) -> [(String, Element?)] {
        let checks = Dictionary(grouping: report.checks, by: \.rule)
        let findings = Dictionary(grouping: report.findings, by: \.rule)
        let accepted = Dictionary(grouping: report.suppressed, by: \.rule)
        return Set(checks.keys).union(findings.keys).union(accepted.keys).sorted().map { rule in
            let title = checks[rule]?.first?.title ?? (findings[rule] ?? accepted[rule])?.first?.title
            let outcome =
                failure(for: findings[rule] ?? []) ?? skip(for: checks[rule] ?? [], accepted: accepted[rule]?.first)
            return ([rule, title].joinedIfPresent(by: ": "), outcome)
        }
    }

    /// Findings of severity `info` are shown, but fail nothing.
    private static func failure(for findings: [Finding]) -> Element? {
        guard let worst = findings.max(by: { $0.severity < $1.severity }) else { return nil }
        let places = findings.flatMap { finding in
            finding.newestFirst.prefix(mostLines).map { evidence in
                let notes = [finding.severity.rawValue, finding.attribution, evidence.new == true ? "new" : nil]
                return "(\(notes.joinedIfPresent(by: ", "))) \(evidence.sentence)"
            }
        }
        let rest = findings.placeCount - min(places.count, mostLines)
        let body = text(
            of: places.prefix(mostLines) + (rest > 0 ? ["and \(rest.counting("more place"))"] : []) + [
                "Fix: " + worst.remedy
            ])
        guard worst.severity > .info else { return Element("system-out", text: body) }
        let message = "\(worst.title) (\(findings.placeCount.counting("place")))"
        return Element("failure", ["type": worst.severity.rawValue, "message": message.inert], text: body)
    }

    private static func skip(for checks: [Check], accepted: Finding?) -> Element? {
        if let accepted { return Element("skipped", ["message": "accepted: \(accepted.acceptance)".inert]) }
        let isExempt = checks.allSatisfy { $0.status == .notApplicable }
        guard let check = checks.first(where: { isExempt || $0.status == .notAssessed }) else { return nil }
        let message = [check.status.rawValue.unhyphenated, check.reason].joinedIfPresent(by: ": ")
        return Element("skipped", ["message": message.inert])
    }

    private static func text(of lines: some Sequence<String>) -> String {
        lines.map { $0.shortened(to: 1000).inert }.joined(separator: "\n")
    }
}
