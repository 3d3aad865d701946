import Report
import Text

/// The summary for a terminal or a log: the worst findings first, and the score last, where the eye ends up.
struct TerminalReport {
    private static let listLength = 8

    let report: Report
    let style: TerminalStyle

    var text: String {
        let findings = report.findings.map { TerminalFinding(finding: $0, style: style).lines }
        return ([heading] + findings + [accepted, limitations, score]).paragraphs
    }

    private var heading: [String] {
        let facts = [
            report.app.bundleId, report.app.minimumOs.map { "minimum OS \($0)" },
            report.provisioning.map { "\($0.type) profile" },
            "signature " + report.signature.status.rawValue.unhyphenated,
            report.binaries.count.counting("binary", "binaries"),
        ]
        return [style.paint(report.title.inert, .bold)] + style.wrap(facts.joinedIfPresent(by: ", "), indent: 0)
    }

    private var accepted: [String] {
        list(
            "Accepted by the configuration",
            report.suppressed.map { "\($0.rule), \($0.evidence.count.counting("place")): \($0.acceptance)" })
    }

    private var limitations: [String] {
        let unassessed = report.unassessedRules.map { reason, rules in
            "\(rules.count <= 3 ? rules.joined(separator: ", ") : rules.count.counting("rule")): \(reason)"
        }
        return list("Not read", report.limitations.map(\.sentence))
            + list("Not assessed", unassessed)
    }

    private var score: [String] {
        let score = report.shownScore
        guard let overall = score.overall, let grade = score.grade else {
            return [style.paint("No score: the app could not be read completely", .red) + " (\(report.tally))"]
        }
        let groups = MASVSGroup.allCases.map { name -> String in
            let group = score.groups[name.rawValue]
            let coverage = style.paint("  \(group?.assessed ?? 0)/\(group?.applicable ?? 0) assessed", .dim)
            guard let value = group?.score else {
                return name.rawValue.padded(to: 11) + "  -" + "".padded(to: 22) + coverage
            }
            let filled = min(max(value, 0), 100) / 5
            let bar =
                style.paint(String(repeating: "█", count: filled), style.ink(forScore: value))
                + style.paint(String(repeating: "░", count: 20 - filled), .dim)
            return name.rawValue.padded(to: 11) + String(value).rightAligned(to: 3) + "  " + bar + coverage
        }
        let verdict =
            "Score \(overall), grade \(grade.rawValue)"
            + (score.provisional ? " (provisional: some code could not be read)" : "")
        return groups + [
            "", style.paint(verdict, style.ink(forScore: overall)) + ": \(report.tally); \(score.coverage)",
        ]
    }

    private func list(_ title: String, _ items: [String]) -> [String] {
        guard !items.isEmpty else { return [] }
        let rest = items.count > Self.listLength ? ["and \(items.count - Self.listLength) more"] : []
        return [style.paint(title, .bold)]
            + (items.prefix(Self.listLength) + rest).flatMap { style.wrap($0, indent: 2) }
    }
}
