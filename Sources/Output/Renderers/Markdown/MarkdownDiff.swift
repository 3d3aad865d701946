import Bytes
import Report

struct MarkdownDiff {
    private static let mostChangesPerTopic = 20

    let diff: ReleaseDiff

    var text: String {
        var page = Markdown()
        page.block(["## ipascan: \(Markdown.code(diff.old.title)) → \(Markdown.code(diff.new.title))"])
        for caveat in diff.caveats { page.block(["> " + Markdown.prose(caveat)]) }
        page.block(["**\(diff.tally).** Unpacked size: \(diff.sizeChange)."])
        let scores = diff.scores.map { [$0.title, $0.old, $0.new] }
        let coverage = ["Coverage", diff.old.score.coverage, diff.new.score.coverage]
        page.block(Markdown.table(["", "Old", "New"], scores + [coverage]))
        for (fate, findings) in diff.findingLists {
            let isNew = fate == .new
            page.section(
                fate.rawValue,
                FindingGroup.all(in: findings).flatMap {
                    Markdown.finding($0, places: isNew ? 3 : 1, showsRemedy: isNew)
                })
        }
        for topic in ReleaseDiff.Topic.allCases {
            let changes = diff.changes.filter { $0.topic == topic }.map { change in
                let name = "\(change.kind.rawValue.capitalizedFirst) \(Markdown.code(change.name))"
                return [name, Markdown.code(change.values)].joinedIfPresent(by: ": ")
            }
            page.section(topic.title, Markdown.list(changes, limit: Self.mostChangesPerTopic))
        }
        return page.text
    }
}
