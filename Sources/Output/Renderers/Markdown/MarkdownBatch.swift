import Bytes
import Report

/// The apps that need attention come first, so that shortening costs those that passed.
struct MarkdownBatch {
    let overview: BatchOverview

    var text: String {
        var page = Markdown()
        page.block(["## ipascan: " + overview.totals])
        let rows = [BatchSummary.App.Status.error, .failed, .passed].flatMap { status in
            overview.rows.filter { $0.app.status == status }.map(cells)
        }
        let severities = BatchOverview.severities.map(\.rawValue.capitalizedFirst)
        page.block(Markdown.table(["Input", "Status", overview.scoreTitle, "Release", "Assessed"] + severities, rows))
        let commonest = overview.commonest.prefix(10).map {
            [Markdown.prose($0.title, limit: 200), Markdown.code($0.rule), $0.severity.rawValue, String($0.appCount)]
        }
        page.section("Commonest findings", Markdown.table(["Finding", "Rule", "Worst severity", "Apps"], commonest))
        return page.text
    }

    private func cells(for row: BatchOverview.Row) -> [String] {
        let status = row.app.status == .passed ? "passed" : "**\(row.app.status)**"
        let remarks = Markdown.prose(row.remarks.joined(separator: "; "), limit: 200)
        let security = row.score?.headline.brief ?? row.points?.description ?? "no score"
        let release = row.score?.release?.brief ?? row.releasePoints?.description ?? ""
        let coverage = row.score.map { "\($0.assessed)/\($0.applicable)" } ?? ""
        let counts = BatchOverview.severities.map { row.count(of: $0)?.description ?? "" }
        let outcome = [status, remarks].joinedIfPresent(by: ": ")
        return [Markdown.code(row.app.input), outcome, security, release, coverage] + counts
    }
}
