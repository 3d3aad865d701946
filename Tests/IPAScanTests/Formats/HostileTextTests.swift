import Renderers
import Report
import Testing
import Text

enum HostileText {
    /// Short enough that no format cuts off any of its parts.
    static let payload =
        "::error::PWNED\n::stop\r##[e]##vso[x]##teamcity[y]\u{1b}[2J\u{9b}\u{7}\u{202e}\0\u{ffff}"
        + "]]>\"'><xss a=b>`` ` [l](http://e.x) @me |%body%"

    /// The payload is in every text that a stored report is free to choose.
    static var report: Report {
        get throws {
            var report = try StockReports.full
            report.findings = Array(report.findings.prefix(4))
            report.checks = report.checks.suffix(4)
            let json = poisoned(try JSONValue(parsing: JSON.text(of: report)))
            return try JSON.decode(Report.self, from: Array(JSON.text(of: json, snakeCase: false).utf8))
        }
    }

    private static let fixedKeys: Set = [
        "as_of", "profile", "severity", "confidence", "owner", "status", "score", "expires", "accepted_until",
        "valid_from", "valid_until", "assurance", "role", "category", "state", "result", "fail_on",
    ]

    private static func poisoned(_ value: JSONValue, key: String = "") -> JSONValue {
        if fixedKeys.contains(key) { return value }
        switch value {
        case .string: return key == "signature" ? value : .string(payload)
        case .array(let items): return .array(items.map { poisoned($0) })
        case .object where key == "entitlements": return .object([payload: .string(payload)])
        case .object: return .object(Dictionary(value.members.map { ($0, poisoned($1, key: $0)) }) { $1 })
        default: return value
        }
    }
}

@Suite struct HostileTextTests {
    @Test(arguments: Format.allCases) func nothingReachesATerminalOrALog(format: Format) throws {
        for document in try documents(in: format) {
            #expect(document.includes("PWNED"))
            let controls = document.unicodeScalars.filter {
                $0 != "\n" && [.control, .format].contains($0.properties.generalCategory)
            }
            #expect(controls.isEmpty)
            #expect(document.pieces(separatedBy: "\n").filter { $0.trimmed.begins(with: "::") } == [])
            #expect(["##[", "##vso[", "##teamcity["].filter(document.includes) == [])
        }
    }

    @Test func theListOfFlowsIsInertAtAnyWidth() throws {
        for width in [60, 120] {
            let style = TerminalStyle(usesColor: false, width: width)
            let lines = try TerminalFlows(report: HostileText.report, style: style).text.pieces(separatedBy: "\n")
            #expect(lines.contains { $0.includes("PWNED") })
            #expect(lines.filter { $0 != $0.inert } == [])
        }
    }

    @Test func colourAddsNoEscapeButItsOwn() throws {
        let text = try Format.terminal.render(HostileText.report, style: TerminalStyle(usesColor: true, width: 60))
        let sequences = text.pieces(separatedBy: "\u{1b}")
        #expect(sequences.count > 10)
        #expect(sequences.allSatisfy { $0.drop { "[0123456789;".contains($0) }.first == "m" })
    }

    @Test func wrappingStartsNoLineWithALogCommand() {
        let lines = TerminalStyle.plain.wrap(String(repeating: "::error::x ", count: 60), indent: 2)
        #expect(lines.contains { $0.begins(with: "  \\x3a:error") })
        #expect(!lines.contains { $0.trimmed.begins(with: "::") })
    }

    @Test func jsonLosesNothingByItsEscapes() throws {
        #expect(try HostileText.report.app.name == HostileText.payload)
    }

    @Test func htmlAndXMLGainNoElement() throws {
        for document in try documents(in: .html) + documents(in: .junit) {
            #expect(!document.includes("<xss") && !document.includes("]]>"))
        }
        for page in try documents(in: .html) {
            #expect(page.pieces(separatedBy: "<").count { $0.begins(with: "main") } == 1, "a slot was filled twice")
        }
    }

    @Test func markdownHoldsMarkupOnlyInCodeSpans() throws {
        for line in try documents(in: .markdown).flatMap({ $0.pieces(separatedBy: "\n") }) {
            let outside = withoutCodeSpans(line)
            #expect(["<", "[", "@", "http", "`"].filter(outside.includes) == [], "\(line)")
            if line.begins(with: "|") { #expect(line.count { $0 == "|" } == outside.count { $0 == "|" }) }
        }
    }

    /// As CommonMark has it, a run of backticks is closed by the next run of the same length.
    private func withoutCodeSpans(_ line: String) -> String {
        var (outside, rest, fence) = ("", line[...], 0)
        while let next = rest.first {
            let run = rest.prefix { $0 == "`" }.count
            if run > 0 { fence = fence == 0 ? run : fence == run ? 0 : fence }
            if run == 0, fence == 0 { outside.append(next) }
            rest = rest.dropFirst(max(run, 1))
        }
        return outside + (fence == 0 ? "" : "`")
    }

    private func documents(in format: Format) throws -> [String] {
        let (report, sound) = try (HostileText.report, StockReports.sound)
        let diffs = Format.forDiffs.contains(format) ? [(sound, report), (report, sound)] : []
        return try [format.render(report), format.render(StockReports.batch(of: [report], text: HostileText.payload))]
            + diffs.map { try format.render(ReleaseDiff(from: $0, to: $1)) }
    }
}
