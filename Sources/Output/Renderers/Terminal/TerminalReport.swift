import Report
import Text

/// The summary for a terminal or a log: the worst security findings first, and the grade last, where the eye ends up.
struct TerminalReport {
    private static let listLength = 8

    let report: Report
    let style: TerminalStyle

    var text: String {
        let release = paragraphs(for: report.findings.ofRelease)
        let divider = release.isEmpty ? [] : [style.paint(Score.releaseTitle, .bold)]
        let findings = paragraphs(for: report.findings.ofSecurity) + [divider] + release
        return ([heading] + findings + [accepted, limitations, groups, verdict]).paragraphs
    }

    private func paragraphs(for findings: [Finding]) -> [[String]] {
        findings.map { TerminalFinding(finding: $0, style: style).lines }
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

    private var groups: [String] {
        let score = report.shownScore
        guard score.overall != nil else { return [] }
        return MASVSGroup.allCases.map { name in
            let group = score.groups[name.rawValue]
            let caveat = score.caveat(about: name)
            let notes = ["\(group?.assessed ?? 0)/\(group?.applicable ?? 0) assessed", caveat].joinedIfPresent(by: ", ")
            let coverage = style.paint("  " + notes, .dim)
            guard let value = group?.score, let percent = group?.shownPercent else {
                return name.rawValue.padded(to: 11) + "  -" + "".padded(to: 22) + coverage
            }
            let ink = style.ink(forScore: value)
            let filled = String(repeating: caveat == nil ? "█" : "▒", count: percent / 5)
            let bar =
                style.paint(filled, caveat != nil && ink == .green ? .dim : ink)
                + style.paint(String(repeating: "░", count: 20 - percent / 5), .dim)
            return name.rawValue.padded(to: 11) + String(value).rightAligned(to: 3) + "  " + bar + coverage
        }
    }

    private var verdict: [String] {
        let score = report.shownScore
        guard let overall = score.overall else {
            return [style.paint("No score: the app could not be read completely", .red) + " (\(report.tally))"]
        }
        let headline = line(for: score.headline, titled: score.headlineTitle, findings: report.findings.ofSecurity)
        guard let release = score.release else { return ["\(headline); \(score.coverage)"] }
        return [
            style.paint("Overall score \(overall), of all findings together; \(score.coverage)", .dim),
            line(for: release, titled: Score.releaseTitle, findings: report.findings.ofRelease), headline,
        ]
    }

    private func line(for part: Score.Part, titled title: String, findings: [Finding]) -> String {
        style.paint(part.verdict(titled: title), part.score.map(style.ink) ?? .dim) + ": " + findings.tally
    }

    private func list(_ title: String, _ items: [String]) -> [String] {
        guard !items.isEmpty else { return [] }
        let rest = items.count > Self.listLength ? ["and \(items.count - Self.listLength) more"] : []
        return [style.paint(title, .bold)]
            + (items.prefix(Self.listLength) + rest).flatMap { style.wrap($0, indent: 2) }
    }
}
