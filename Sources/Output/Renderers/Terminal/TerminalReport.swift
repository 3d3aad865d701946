import Report
import Text

/// The summary for a terminal or a log: the gate first, then the app's own security findings, and the grade last, where
/// the eye ends up. With a baseline, it lists only what is new.
struct TerminalReport {
    private static let mostLines = 200
    private static let listLength = 4

    let report: Report
    let style: TerminalStyle

    private var showsOnlyNew: Bool { report.hasBaseline && !style.listsAll }

    var text: String {
        let opening = [gate, heading]
        let closing = showsOnlyNew ? [limitations, verdict] : [accepted, limitations, groups, verdict]
        let used = (opening + closing).reduce(0) { $0 + ($1.isEmpty ? 0 : $1.count + 1) }
        let findings = TerminalFindings(showsOnlyNew ? report.newFindings : report.findings, style: style)
        // One line is left for the last, on standard error.
        return (opening + [findings.lines(within: Self.mostLines - used - 1)] + closing).paragraphs
    }

    private var gate: [String] {
        let title = report.gate.map { [style.paint($0.title, $0.passed ? .green : .red)] } ?? []
        let hint =
            showsOnlyNew && report.newFindings.placeCount < report.findings.placeCount
            ? "Add --all to list those too." : nil
        let sentences = [
            report.gate?.reasons.shortened(to: 600), [report.baselineTally, hint].joinedIfPresent(by: " "),
        ]
        return title + sentences.flatMap { style.wrap($0 ?? "", indent: 0) }
    }

    private var heading: [String] {
        let facts = [
            report.app.bundleId, report.app.minimumOs.map { "minimum OS \($0)" },
            report.provisioning.map { "\($0.type) profile" },
            "signature " + report.signature.status.rawValue.unhyphenated,
            report.binaries.count.counting("binary", "binaries"),
        ]
        return [style.paint(report.title.inert, .bold)]
            + style.wrap(facts.joinedIfPresent(by: ", ").shortened(to: 400), indent: 0)
    }

    private var accepted: [String] {
        list(
            "Accepted, or marked as false",
            FindingGroup.all(in: report.suppressed).map {
                "\($0.lead.title) (\($0.lead.rule); \($0.findings.placeCount.counting("place"))): \($0.lead.acceptance)"
            })
    }

    private var limitations: [String] {
        let unassessed = report.unassessedChecks.map { reason, checks in
            "\(checks.subject(naming: style.listsAll ? .max : 1).capitalizedFirst): \(reason)"
        }
        let unread = report.unreadPaths.map { [$0.paths.firstAndCount, $0.reason].joinedIfPresent(by: ": ") }
        return list("Not read", style.listsAll ? report.limitations.map(\.sentence) : unread)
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
        let shown = style.listsAll ? items : items.prefix(Self.listLength).map { $0.shortened(to: 240) }
        let rest = items.count > shown.count ? ["and \(items.count - shown.count) more"] : []
        return [style.paint(title, .bold)] + (shown + rest).flatMap { style.wrap($0, indent: 2) }
    }
}
