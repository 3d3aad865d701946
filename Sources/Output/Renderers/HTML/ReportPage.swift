import Report
import Text

/// The reviewer's report: the verdict, the findings, the standards, and then what the app holds.
struct ReportPage {
    private let report: Report
    private let cards: [FindingCard]
    private let host: PageHost?

    init(_ report: Report, host: PageHost? = nil) {
        self.host = host
        self.report = report
        cards = FindingCard.all(report.findings.securityFirst, prefix: "finding")
    }

    var text: String {
        let input = report.input
        let sections =
            [Page.Section("findings", "Findings") { findings }] + FlowSection(report: report).all
            + StandardsSections(report: report, cards: cards).all + CodeSections(report: report).all
            + ContentSections(report: report).all
        return Page(
            title: "\(report.title): security report", tool: report.tool,
            opening: FirstScreen(report: report, cards: cards).markup, sections: sections,
            provenance: "Input: \(input.name), \(input.bytes.byteSize), SHA-256 \(input.sha256)", host: host
        ).text
    }

    @MarkupBuilder private var findings: Markup {
        if cards.isEmpty {
            Markup.note("No findings, with \(report.score.coverage).")
        } else {
            filters
            Tag.div("findings", with: [.set(.id, "finding_list")]) {
                for (index, card) in cards.enumerated() {
                    card.markup(
                        isOpen: index < 3 && card.finding.severity > .info,
                        policyEntry: PolicyEntry(finding: card.finding, report: report).yaml)
                }
            }
        }
        if !report.suppressed.isEmpty {
            Tag.h3(with: [.set(.id, "accepted")]) { "Accepted by the configuration" }
            Markup.note("These are still in the app, but cost no points.")
            Tag.div("findings") {
                for card in FindingCard.all(report.suppressed, prefix: "accepted") { card.markup(isOpen: false) }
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
        return Tag.div("filters", with: [.set(.id, "filters"), .set(.role, "search"), .hidden]) {
            Tag.input(with: [
                .set(.type, "search"), .set(.placeholder, "Search findings"), .set(.label, "Search findings"),
            ])
            menu("severity", severities.map(\.rawValue))
            menu("group", groups.map(\.rawValue))
            menu("owner", owners.map(\.rawValue))
            menu("confidence", confidences.map(\.rawValue))
            if report.score.security != nil { menu("category", RuleCategory.allCases.map(\.rawValue)) }
            Tag.button(with: [.set(.type, "button")]) { "Expand all" }
            Tag.p("note", with: [.set(.role, "status")])
        }
    }

    private func menu(_ name: String, _ values: [String]) -> Markup {
        Tag.select(with: [.set(.name, name), .set(.label, name.capitalizedFirst)]) {
            Tag.option(with: [.set(.value, "")]) { "Any " + name }
            for value in values { Tag.option(with: [.set(.value, value)]) { value.asciiLowercased.capitalizedFirst } }
        }
    }
}
