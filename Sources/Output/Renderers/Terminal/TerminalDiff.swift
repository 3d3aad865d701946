import Report
import Text

/// What a release changed, with the score last.
struct TerminalDiff {
    private static let mostChanges = 20

    let diff: ReleaseDiff
    let style: TerminalStyle

    var text: String {
        let heading = [style.paint("\(diff.old.title) → \(diff.new.title)".inert, .bold)]
        let caveats = diff.caveats.flatMap { style.wrap($0, indent: 0) }.map { style.paint($0, .yellow) }
        return ([heading + caveats] + findings + changes + [verdict]).paragraphs
    }

    private var findings: [[String]] {
        diff.findingLists.map { fate, findings in
            [style.paint("\(fate.rawValue): \(findings.placeCount.counting("place"))", .bold)]
                + TerminalFindings(findings, style: style, showsRemedy: fate == .new).lines(
                    within: fate == .new ? 120 : 50)
        }
    }

    private var changes: [[String]] {
        ReleaseDiff.Topic.allCases.map { topic in
            let changes = diff.changes.filter { $0.topic == topic }
            guard !changes.isEmpty else { return [] }
            let lines = changes.prefix(style.listsAll ? .max : Self.mostChanges).map { change in
                "  " + change.kind.rawValue.padded(to: 9)
                    + [change.name, change.values].joinedIfPresent(by: ": ").shortened(to: 240).inert
            }
            let rest = changes.count > lines.count ? ["  and \(changes.count - lines.count) more"] : []
            return [style.paint(topic.title, .bold)] + lines + rest
        }
    }

    private var verdict: [String] {
        let (old, new) = (diff.old.score, diff.new.score)
        let scores = diff.scores.map { "\($0.title): \($0.old) → \($0.new)" }
        let facts = [
            "Unpacked size: \(diff.sizeChange)",
            "Checks assessed: \(old.assessed) of \(old.applicable) → \(new.assessed) of \(new.applicable)",
        ]
        return facts + scores.dropFirst().reversed()
            + scores.prefix(1).map { style.paint($0, .bold) + "; \(diff.tally)" }
    }
}
