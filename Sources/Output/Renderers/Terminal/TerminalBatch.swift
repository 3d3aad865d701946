import Report
import Text

/// A line for each app, and the totals last.
struct TerminalBatch {
    private static let columns = "STATUS  SCORE  ASSESSED  CRIT  HIGH   MED   LOW  INPUT"

    let overview: BatchOverview
    let style: TerminalStyle

    var text: String {
        let table = [style.paint(Self.columns, .dim)] + overview.rows.flatMap(lines)
        let isProvisional = overview.rows.contains { $0.score?.isShownAsProvisional == true }
        let footnote = isProvisional ? [style.paint("* provisional: some code could not be read", .dim)] : []
        return [table + footnote, [style.paint(overview.totals, .bold)]].paragraphs
    }

    private func lines(for row: BatchOverview.Row) -> [String] {
        let grade = (row.score?.grade?.rawValue ?? " ") + (row.score?.isShownAsProvisional == true ? "*" : " ")
        let score = (row.overall.map(String.init) ?? "-").rightAligned(to: 3) + " " + grade
        let coverage = row.score.map { "\($0.assessed)/\($0.applicable)" } ?? "-"
        let counts = BatchOverview.severities.map { (row.count(of: $0).map(String.init) ?? "-").rightAligned(to: 6) }
        let status = style.paint(row.app.status.rawValue.padded(to: 8), row.app.status == .passed ? .green : .red)
        let line = status + score + coverage.rightAligned(to: 9) + counts.joined() + "  " + row.app.input.inert
        return [line] + row.remarks.flatMap { style.wrap($0.shortened(to: 400), indent: 8) }
    }
}

extension Score {
    fileprivate var isShownAsProvisional: Bool { provisional && grade != nil }
}
