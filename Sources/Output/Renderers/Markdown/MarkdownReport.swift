import Report
import Text

/// The verdict and what it leaves out come first, so that shortening can only cost the least findings.
struct MarkdownReport {
    let report: Report
    var listsAll = false

    private var showsOnlyNew: Bool { report.hasBaseline && !listsAll }

    var text: String {
        var page = Markdown()
        page.block(["## ipascan: " + Markdown.code(report.title)])
        page.block(gate)
        page.block([verdict])
        if !showsOnlyNew { page.block(groups) }
        page.section("Not checked", gaps)
        let findings = FindingGroup.all(in: showsOnlyNew ? report.newFindings : report.findings)
        for chapter in FindingGroup.Chapter.allCases {
            let title = chapter.rawValue + (showsOnlyNew ? " (new)" : "")
            page.section(title, findings.filter { $0.chapter == chapter }.flatMap(lines))
        }
        if !showsOnlyNew { page.section("Accepted, or marked as false", Markdown.list(accepted, limit: 20)) }
        return page.text
    }

    private var gate: [String] {
        let sentences = [
            report.gate.map { "**\($0.title)**" }, report.gate.map { Markdown.prose($0.reasons) }, report.baselineTally,
        ]
        return report.gate == nil && !report.hasBaseline ? [] : [sentences.joinedIfPresent(by: " ")]
    }

    private var accepted: [String] {
        FindingGroup.all(in: report.suppressed).map { group in
            let notes = "\(Markdown.code(group.lead.rule)), \(group.findings.placeCount.counting("place"))"
            return "Finding: \(Markdown.prose(group.lead.title)) (\(notes)): \(Markdown.prose(group.lead.acceptance))"
        }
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
        let unread = report.unreadPaths.map { reason, paths in
            "Not read: \(paths.map { Markdown.code($0) }.firstAndCount): \(Markdown.prose(reason, limit: 200))"
        }
        let unassessed = report.unassessedChecks.map { reason, checks in
            "Not assessed: \(Markdown.prose(checks.subject(naming: 2))): \(Markdown.prose(reason, limit: 200))"
        }
        let limit = showsOnlyNew ? 2 : 5
        return Markdown.list(unread, limit: limit) + Markdown.list(unassessed, limit: limit)
    }

    private func lines(for group: FindingGroup) -> [String] {
        let isSerious = group.lead.severity >= .medium
        return Markdown.finding(
            group, places: listsAll ? group.findings.placeCount : isSerious ? 3 : 1, showsRemedy: isSerious)
    }
}
