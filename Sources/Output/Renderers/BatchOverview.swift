import Report
import Text

/// The little of each report that a table of many apps needs.
struct BatchOverview {
    struct Row {
        let app: BatchSummary.App
        /// These are nil for an app without a report.
        var title: String?
        var score: Score?
        var severities: [Severity: Int]?

        /// The security score, or the one score of a report that has no other.
        var points: Int? { score == nil ? app.securityScore ?? app.score : score?.headline.score }
        var releasePoints: Int? { score == nil ? app.releaseScore : score?.release?.score }
        var remarks: [String] { [app.error].compactMap { $0 } + app.failures }

        func count(of severity: Severity) -> Int? { severities.map { $0[severity] ?? 0 } }
    }

    struct CommonFinding {
        let rule: String
        let title: String
        let isRelease: Bool
        var severity: Severity
        var appCount = 0
        var placeCount = 0
    }

    /// Those that get a column.
    static let severities: [Severity] = [.critical, .high, .medium, .low]

    let tool: Report.Tool
    let hasGate: Bool
    private(set) var rows: [Row] = []
    /// Those about security first, and then the most widespread.
    private(set) var commonest: [CommonFinding] = []

    init(_ batch: Batch) throws {
        tool = batch.summary.tool
        hasGate = batch.summary.gate.isSet
        var common: [String: CommonFinding] = [:]
        for (index, app) in batch.summary.apps.enumerated() {
            guard let report = try batch.report(index) else {
                rows.append(Row(app: app))
                continue
            }
            let counts = Dictionary(report.findings.map { ($0.severity, 1) }, uniquingKeysWith: +)
            rows.append(Row(app: app, title: report.title, score: report.shownScore, severities: counts))
            let faults = report.findings.filter { $0.severity > .info }
            for finding in faults {
                var entry =
                    common[finding.rule]
                    ?? CommonFinding(
                        rule: finding.rule, title: finding.title, isRelease: finding.category == .release,
                        severity: finding.severity)
                entry.severity = max(entry.severity, finding.severity)
                entry.placeCount += finding.evidence.count
                common[finding.rule] = entry
            }
            for rule in Set(faults.map(\.rule)) { common[rule]?.appCount += 1 }
        }
        let ranked = common.values.sorted { ($1.appCount, $1.severity, $0.rule) < ($0.appCount, $0.severity, $1.rule) }
        commonest = ranked.filter { !$0.isRelease } + ranked.filter(\.isRelease)
    }

    /// A batch of version 0.1 has one score for each app, of all findings together.
    var scoreTitle: String {
        let hasOneScore = rows.contains { $0.points != nil && $0.score?.security == nil && $0.app.securityScore == nil }
        return hasOneScore ? "Score" : "Security"
    }

    func count(of status: BatchSummary.App.Status) -> Int { rows.count { $0.app.status == status } }

    /// Such as "12 apps: 9 passed, 2 failed, 1 error".
    var totals: String {
        "\(rows.count.counting("app")): \(count(of: .passed)) passed, \(count(of: .failed)) failed, "
            + count(of: .error).counting("error")
    }
}
