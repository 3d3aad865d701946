import Report
import Text

/// A line for each app, and the totals last.
struct TerminalBatch {
    private static let laterColumns = "  RELEASE  ASSESSED  CRIT  HIGH   MED   LOW  INPUT"

    let overview: BatchOverview
    let style: TerminalStyle

    var text: String {
        let columns = "STATUS  " + overview.scoreTitle.uppercased().rightAligned(to: 8) + Self.laterColumns
        let table = [style.paint(columns, .dim)] + overview.rows.flatMap(lines)
        let isProvisional = overview.rows.contains { $0.score?.headline.provisional == true && $0.points != nil }
        let footnote = isProvisional ? [style.paint("* provisional: some code was not analysed", .dim)] : []
        return [table + footnote, [style.paint(overview.totals, .bold)]].paragraphs
    }

    private func lines(for row: BatchOverview.Row) -> [String] {
        let security = cell(row.points, row.score?.headline).rightAligned(to: 8)
        let score = security + cell(row.releasePoints, row.score?.release).rightAligned(to: 9)
        let coverage = row.score.map { "\($0.assessed)/\($0.applicable)" } ?? "-"
        let counts = BatchOverview.severities.map { (row.count(of: $0).map(String.init) ?? "-").rightAligned(to: 6) }
        let status = style.paint(row.app.status.rawValue.padded(to: 8), row.app.status == .passed ? .green : .red)
        let line = status + score + coverage.rightAligned(to: 10) + counts.joined() + "  " + row.app.input.inert
        return [line] + row.remarks.flatMap { style.wrap($0.shortened(to: 400), indent: 8) }
    }

    private func cell(_ points: Int?, _ part: Score.Part?) -> String {
        (points.map(String.init) ?? "-") + " " + (part?.mark ?? "").padded(to: 2)
    }
}
