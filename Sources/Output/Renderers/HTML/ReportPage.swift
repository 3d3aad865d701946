import Report
import Text

/// The reviewer's report: the verdict, the findings, the attack surface, the standards, and then what the app holds.
struct ReportPage {
    private let report: Report
    private let cards: [FindingCard]
    private let host: PageHost?

    init(_ report: Report, host: PageHost? = nil) {
        self.report = report
        self.host = host
        cards = FindingCard.all(report.findings, prefix: "finding")
    }

    var text: String {
        let input = report.input
        let printed = PrintedOpening(report: report, cards: cards)
        let opening = Markup {
            printed.cover
            Tag.div("overview") {
                printed.heading
                FirstScreen(report: report, cards: cards).markup
                printed.summary
            }
        }
        return Page(
            title: "\(report.title): security report", tool: report.tool, opening: opening, sections: sections,
            provenance: "Input: \(input.name), \(input.bytes.byteSize), SHA-256 \(input.sha256)", host: host
        ).text
    }

    private var sections: [Page.Section] {
        var sections = [Page.Section("findings", "Findings") { FindingsSection(report: report, cards: cards).markup }]
        sections += SurfaceSection(report: report).all
        sections += FlowSection(report: report, cards: cards).all
        if host?.usesLocalTriage ?? true { sections.append(.review(of: report)) }
        sections += StandardsSections(report: report, cards: cards).all
        sections += CodeSections(report: report).all
        return sections + ContentSections(report: report).all
    }
}
