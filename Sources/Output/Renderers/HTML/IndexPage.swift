import Report
import Text

/// The front page of a batch.
struct IndexPage {
    private static let mostCommonFindings = 20

    let overview: BatchOverview

    var text: String {
        let sections = [
            Page.Section("apps", "Apps") { apps }, Page.Section("commonest", "Commonest findings") { commonest },
        ]
        return Page(
            title: "\(overview.rows.count.counting("app")): security reports", tool: overview.tool, opening: opening,
            sections: sections
        ).text
    }

    private var opening: Markup {
        Tag.header {
            Tag.div("identity") {
                Tag.h1 { "\(overview.rows.count.counting("app")) scanned" }
                Tag.p("tally") {
                    for status in [BatchSummary.App.Status.passed, .failed, .error] where overview.count(of: status) > 0
                    {
                        let words = status == .error ? "not read completely" : word(for: status)
                        Markup.mark(tone(of: status), "\(overview.count(of: status)) \(words)")
                    }
                }
            }
        }
    }

    @MarkupBuilder private var apps: Markup {
        let columns: [Column] =
            [
                Column("App", "app"), .narrow("Gate"), .number(overview.scoreTitle), .number("Release"),
                .number("Assessed"),
            ]
            + BatchOverview.severities.map { .number($0.rawValue.capitalizedFirst) }
            + MASVSGroup.allCases.map { Column($0.title, "heat") }
        Table(label: "Apps", columns: columns, layout: .sortable, mostRows: .max).rows(overview.rows) { row in
            name(of: row)
            Markup.mark(tone(of: row.app.status), word(for: row.app.status))
            score(row.points, row.score?.headline)
            score(row.releasePoints, row.score?.release)
            coverage(of: row)
            for severity in BatchOverview.severities { count(row.count(of: severity)) }
            for group in MASVSGroup.allCases { heat(group, of: row.score) }
        }
        Markup.note(
            "Each group shows its score over the checks assessed, without colour where they say little. ? means no score; * marks a provisional grade. Without a gate, every app that was read passes."
        )
    }

    @MarkupBuilder private func name(of row: BatchOverview.Row) -> Markup {
        let title = (row.title ?? row.app.input.fileName).shortened(to: 100)
        if let link = row.app.report?.removing(suffix: ".json").flatMap({ Attribute.link(toFile: $0 + ".html") }) {
            Tag.a(with: [link]) { title }
        } else {
            Tag.b { title }
        }
        Markup.note(row.app.input)
        for remark in row.remarks { Tag.p("remark") { remark.shortened(to: 300) } }
    }

    private func score(_ points: Int?, _ part: Score.Part?) -> Markup {
        Tag.span(with: [sortKey(points)]) {
            points.map { "\($0) " }
            Tag.span("grade small \(Tone(part?.grade).rawValue)") { part?.mark ?? "?" }
        }
    }

    private func coverage(of row: BatchOverview.Row) -> Markup {
        Tag.span("note", with: [sortKey(row.score?.assessed)]) { row.score.map { "\($0.assessed)/\($0.applicable)" } }
    }

    private func count(_ count: Int?) -> Markup {
        Tag.span(count == 0 ? "note" : nil, with: [sortKey(count)]) { count.map(String.init) }
    }

    private func heat(_ name: MASVSGroup, of score: Score?) -> Markup {
        let group = score?.groups[name.rawValue]
        return Tag.div("tile " + Tone(name, of: score).rawValue, with: [sortKey(group?.score)]) {
            Tag.b { group?.score.map(String.init) ?? "?" }
            Tag.span { group.map { "\($0.assessed)/\($0.applicable)" } }
        }
    }

    @MarkupBuilder private var commonest: Markup {
        let columns: [Column] = [
            "Finding", .narrow("Worst"), "Rule", .number("Apps"), .narrow("Share"), .number("Places"),
        ]
        if overview.commonest.isEmpty { Markup.note("No stored report has a finding above info.") }
        Table(label: "Commonest findings", columns: columns, layout: .compact).rows(
            Array(overview.commonest.prefix(Self.mostCommonFindings))
        ) {
            $0.title
            Markup.badge($0.severity)
            Markup.code($0.rule)
            String($0.appCount)
            Markup.bar(percent: $0.appCount * 100 / overview.rows.count, tone: .neutral)
            String($0.placeCount)
        }
    }

    private func sortKey(_ number: Int?) -> Attribute { .data("number", number.map(String.init) ?? "") }

    /// Without a gate there is nothing to pass.
    private func word(for status: BatchSummary.App.Status) -> String {
        status == .passed && !overview.hasGate ? "scanned" : status.rawValue
    }

    private func tone(of status: BatchSummary.App.Status) -> Tone {
        status == .passed ? .good : status == .failed ? .bad : .unknown
    }
}
