import Report
import Text

/// The findings in their chapters, with the filters above them and what the policy accepts below.
struct FindingsSection {
    let report: Report
    let cards: [FindingCard]

    @MarkupBuilder var markup: Markup {
        if cards.isEmpty {
            Markup.note("No findings, with \(report.score.coverage).")
        } else {
            filters
            Tag.div(with: [.set(.id, "finding_list")]) {
                for chapter in FindingGroup.Chapter.allCases { list(chapter) }
            }
        }
        if !report.suppressed.isEmpty {
            Tag.h3(with: [.set(.id, "accepted")]) { "Accepted, or marked as false" }
            Markup.note("These are still in the app, but cost no points.")
            Tag.div("findings") {
                for card in FindingCard.all(report.suppressed, prefix: "accepted") { card.markup(isOpen: false) }
            }
        }
    }

    @MarkupBuilder private func list(_ chapter: FindingGroup.Chapter) -> Markup {
        let members = cards.filter { $0.group.chapter == chapter }
        let opened = cards.prefix(3).filter { $0.finding.severity > .info }.map(\.anchor)
        if !members.isEmpty {
            Tag.div("chapter") {
                Tag.h3 { chapter.rawValue }
                Tag.div("findings") {
                    for card in members { card.markup(isOpen: opened.contains(card.anchor), in: report) }
                }
            }
        }
    }

    /// The script shows them, since they do nothing without it.
    private var filters: Markup {
        let findings = report.findings
        let severities = Severity.allCases.reversed().filter(Set(findings.map(\.severity)).contains)
        let groups = MASVSGroup.allCases.filter { group in findings.contains { group.covers($0.masvs) } }
        let owners = Owner.allCases.filter(Set(findings.map(\.owner)).contains)
        let confidences = Confidence.allCases.reversed().filter(Set(findings.map(\.confidence)).contains)
        let verdicts =
            (report.gate?.failOn == nil ? [] : ["fails-the-gate"]) + (report.hasBaseline ? ["new", "known"] : [])
        return Tag.div("filters", with: [.set(.id, "filters"), .set(.role, "search"), .hidden]) {
            Tag.input(with: [
                .set(.type, "search"), .set(.placeholder, "Search findings"), .set(.label, "Search findings"),
            ])
            menu("severity", severities.map(\.rawValue))
            menu("group", groups.map(\.rawValue))
            menu("owner", owners.map(\.rawValue))
            menu("confidence", confidences.map(\.rawValue))
            if report.score.security != nil { menu("category", RuleCategory.allCases.map(\.rawValue)) }
            if !verdicts.isEmpty { menu("verdict", verdicts) }
            menu("triage", ["undecided"] + Triage.State.allCases.map(\.rawValue))
            Tag.button(with: [.set(.type, "button")]) { "Expand all" }
            Tag.p("note", with: [.set(.role, "status")])
        }
    }

    private func menu(_ name: String, _ values: [String]) -> Markup {
        Tag.select(with: [.set(.name, name), .set(.label, name.capitalizedFirst)]) {
            Tag.option(with: [.set(.value, "")]) { "Any " + name }
            for value in values {
                Tag.option(with: [.set(.value, value)]) { value.asciiLowercased.unhyphenated.capitalizedFirst }
            }
        }
    }
}
