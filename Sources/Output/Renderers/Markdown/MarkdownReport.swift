import Report
import Text

/// The verdict and what it leaves out come first, so that shortening can only cost the least findings.
struct MarkdownReport {
    let report: Report

    var text: String {
        var page = Markdown()
        page.block(["## ipascan: " + Markdown.code(report.title)])
        page.block([verdict])
        page.block(groups)
        page.section("Not checked", gaps)
        page.section("Findings", report.findings.ofSecurity.flatMap(lines))
        page.section(Score.releaseTitle, report.findings.ofRelease.flatMap(lines))
        let accepted = report.suppressed.map {
            "Rule \(Markdown.code($0.rule)), \($0.evidence.count.counting("place")): \(Markdown.prose($0.acceptance))"
        }
        page.section("Accepted by the configuration", Markdown.list(accepted, limit: 20))
        return page.text
    }

    private var verdict: String {
        let score = report.shownScore
        let summary = "\(report.tally.capitalizedFirst); \(score.coverage)."
        if let cause = report.incompleteness {
            return "**Incomplete scan, so no score:** \(Markdown.prose(cause)). \(summary)"
        }
        guard let overall = score.overall else { return "**No score.** " + summary }
        let headline = "**\(score.headline.verdict(titled: score.headlineTitle)).**"
        guard let release = score.release else { return headline + " " + summary }
        return [
            headline, report.findings.ofSecurity.tally.capitalizedFirst + ".",
            "\(release.verdict(titled: Score.releaseTitle)): \(report.findings.ofRelease.tally).",
            "Overall score \(overall); \(score.coverage).",
        ].joined(separator: " ")
    }

    private var groups: [String] {
        let score = report.shownScore
        let groups = MASVSGroup.allCases.map { score.groups[$0.rawValue] }
        let coverage = zip(MASVSGroup.allCases, groups).map { name, group in
            ["\(group?.assessed ?? 0)/\(group?.applicable ?? 0)", score.caveat(about: name)].joinedIfPresent(by: ", ")
        }
        return Markdown.table(
            ["MASVS"] + MASVSGroup.allCases.map(\.title),
            [["Score"] + groups.map { $0?.score.map(String.init) ?? "none" }, ["Assessed"] + coverage])
    }

    private var gaps: [String] {
        let unread = report.limitations.map {
            "Not read: \(Markdown.code($0.path)) \(Markdown.prose($0.reason, limit: 200))"
        }
        let unassessed = report.unassessedRules.map { reason, rules in
            let names = rules.count <= 3 ? rules.map { Markdown.code($0) } : [rules.count.counting("rule")]
            return "Not assessed: \(names.joined(separator: ", ")): \(Markdown.prose(reason, limit: 200))"
        }
        return Markdown.list(unread, limit: 5) + Markdown.list(unassessed, limit: 5)
    }

    private func lines(for finding: Finding) -> [String] {
        let isSerious = finding.severity >= .medium
        return Markdown.finding(finding, places: isSerious ? 3 : 1, showsRemedy: isSerious)
    }
}
