import Policy
import Renderers
import Report
import Scanning
import Testing
import Text
import Time

struct TriageTests {
    private func applying(_ yaml: String) throws -> Report {
        var report = try StockReports.weak
        try Policy(yaml: yaml).apply(to: &report)
        return report
    }

    @Test(arguments: [
        ("triage: [{rule: ats.weak-tls}]", "needs a state or a note"),
        ("triage: [{rule: ats.weak-tls, state: accepted, note: ''}]", "why it is accepted"),
        ("triage: [{rule: ats.weak-tls, state: confirmd}]", "did you mean confirmed?"),
        ("triage: [{state: confirmed}]", "must say what it is about"), ("manual: [{result: pass}]", "needs a control"),
        ("manual: [{control: MASVS-AUTH-9, result: pass}]", "unknown control"),
        ("manual: [{control: MASVS-AUTH-1}]", "needs a result or a note"),
    ])
    func aMistakeIsAnError(yaml: String, message: String) {
        let error = #expect(throws: PolicyError.self) { try Policy(yaml: yaml) }
        #expect(error?.description.includes(message) == true, "\(String(describing: error))")
    }

    @Test func aConfirmedPlaceStandsAndAFalseOneIsSuppressed() throws {
        let yaml = """
            triage: [{rule: ats.weak-tls, note: First look}, {rule: storage.file-sharing, state: false-positive}]
            triage: [{rule: ats.weak-tls, state: confirmed, note: Seen on the wire}]
            """
        let report = try applying(yaml)
        let confirmed = try #require(report.findings.first { $0.rule == "ats.weak-tls" })
        #expect(confirmed.evidence.allSatisfy { $0.triage == Triage(state: .confirmed, note: "Seen on the wire") })
        #expect(report.suppressed.map(\.rule) == ["storage.file-sharing"])
        #expect(report.suppressed.first?.evidence.first?.triage?.state == .falsePositive)

        let policy = try Policy(yaml: yaml)
        var again = report
        policy.apply(to: &again)
        #expect(again == report)
        #expect(policy.warnings(on: report.asOf, use: policy.entryUse(in: report), sawAllApps: true) == [])
    }

    @Test func theLastManualResultOfThisAppWinsAndChangesNoScore() throws {
        let report = try applying(
            """
            manual:
              - {control: MASVS-AUTH-2, result: pass}
              - {control: MASVS-AUTH-2, result: fail, note: Bypassed}
              - {control: MASVS-AUTH-2, result: pass, bundle-id: com.other.app}
            """)
        #expect(report.manualResults == [ManualResult(control: "MASVS-AUTH-2", result: .fail, note: "Bypassed")])
        #expect(try report.score == StockReports.weak.score)
    }

    @Test func aHostAddsItsHeaderAndMayCallItsOrigin() throws {
        let report = try StockReports.weak
        let hosted = PageHost(header: "<nav id=host></nav>", scripts: ["/review.js"]).page(of: report)
        let fingerprint = try #require(report.findings.first?.evidence.first?.fingerprint)
        for part in ["<body><nav id=host>", #"<script src="/review.js" defer>"#, "connect-src 'self'"] {
            #expect(hosted.includes(part), "\(part)")
        }
        #expect(hosted.includes("data-fingerprint=\"\(fingerprint)\""))
        #expect(try !Format.html.render(report).includes("'self'"))
    }
}
