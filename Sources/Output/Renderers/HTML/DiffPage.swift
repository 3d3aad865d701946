import Report
import Text

/// What a release changed.
struct DiffPage {
    let diff: ReleaseDiff
    var host: PageHost?

    var text: String {
        let lists = diff.findingLists.map { fate, findings in
            Page.Section("\(fate)", fate.rawValue) { list(findings, fate: fate) }
        }
        return Page(
            title: "\(diff.old.title) → \(diff.new.title)", tool: diff.tool, opening: opening,
            sections: lists + [Page.Section("changes", "Other changes") { changes }],
            provenance: "Inputs: "
                + [diff.old, diff.new].map { "\($0.input.name), SHA-256 \($0.input.sha256)" }.joined(separator: "; "),
            host: host
        ).text
    }

    @MarkupBuilder private var opening: Markup {
        if !diff.caveats.isEmpty {
            let isComplete = diff.old.complete && diff.new.complete
            Markup.banner(
                isComplete ? .warning : .bad, isComplete ? "Compare with care." : "This comparison is incomplete.",
                diff.caveats.joined(separator: " "))
        }
        Tag.header {
            Tag.div("identity") {
                Tag.h1 { "\(diff.old.title.shortened(to: 80)) → \(diff.new.title.shortened(to: 80))" }
                Markup.note("\(diff.tally) · unpacked size \(diff.sizeChange)")
            }
        }
        Tag.div("pair") {
            Tag.div("sides") {
                Markup.card("Old") { side(diff.old) }
                Markup.card("New") { side(diff.new) }
            }
            Markup.card("MASVS groups") { groups }
        }
    }

    @MarkupBuilder private func side(_ side: ReleaseDiff.Side) -> Markup {
        Markup.verdict(diff.comparableScore(of: side))
        Markup.note([side.input.name, side.bundleId, "\(side.profile) profile"].joinedIfPresent(by: " · "))
    }

    private var groups: Markup {
        let columns: [Column] = [Column("Group", "wide"), .number("Old"), .number("New"), .number("Change")]
        return Table(label: "Score by MASVS group", columns: columns, layout: .grid).rows(MASVSGroup.allCases) { name in
            let (old, new) = (diff.old.score.groups[name.rawValue], diff.new.score.groups[name.rawValue])
            name.title
            score(of: old)
            score(of: new)
            change(from: old?.score, to: new?.score)
        }
    }

    @MarkupBuilder private func score(of group: Score.Group?) -> Markup {
        group?.score.map { score in Tag.b { String(score) } } ?? Markup("none")
        Tag.span("note coverage") { " \(group?.assessed ?? 0)/\(group?.applicable ?? 0)" }
    }

    private func change(from old: Int?, to new: Int?) -> Markup? {
        guard let old, let new, old != new else { return nil }
        let points = max(0, new) - max(0, old)
        return Tag.span(points > 0 ? "badge good" : "badge bad") { points > 0 ? "+\(points)" : "−\(-points)" }
    }

    @MarkupBuilder private func list(_ findings: [Finding], fate: ReleaseDiff.Fate) -> Markup {
        if fate == .unverified {
            Markup.note("The new report lacks these, but could not have shown them. They may still be there.")
        }
        Tag.div("findings") {
            for (index, card) in FindingCard.all(findings, prefix: "\(fate)").enumerated() {
                card.markup(isOpen: index < 3 && fate == .new)
            }
        }
    }

    @MarkupBuilder private var changes: Markup {
        let changed = ReleaseDiff.Topic.allCases.filter { topic in diff.changes.contains { $0.topic == topic } }
        let same = ReleaseDiff.Topic.allCases.filter { !changed.contains($0) && !diff.notCompared.contains($0) }
        Markup.facts([
            "No change": Markup(same.map(\.title).joined(separator: ", ")),
            "Not compared": Markup(diff.notCompared.map(\.title).joined(separator: ", ")),
        ])
        for topic in changed {
            let changes = diff.changes.filter { $0.topic == topic }
            Tag.h3 { topic.title }
            Table(label: topic.title, columns: [Column("Change", "tenth"), .path("Name"), "Value"]).rows(changes) {
                change in
                Tag.span("change " + change.kind.rawValue) { change.kind.rawValue }
                Markup.code(change.name)
                change.values.shortened(to: 2000)
            }
        }
    }
}
