import Bytes
import Report
import Text
import Time

/// What only paper has: a cover, and what makes a one-page summary of the first screen. Every part is bounded, so
/// that it stays one page.
struct PrintedOpening {
    private static let mostFindings = 10

    let report: Report
    let cards: [FindingCard]

    var cover: Markup {
        let input = report.input
        return Tag.div("cover printed") {
            report.icon.flatMap(Attribute.image).map { Tag.img("icon", with: [$0, .set(.alt, "")]) }
            Tag.p("kind") { "iOS app security report" }
            Tag.p("subject") { report.displayName.shortened(to: 80) }
            Markup.facts([
                "Version": report.release.map { Markup($0.shortened(to: 60)) },
                "Bundle identifier": report.app.bundleId.map { Markup($0.shortened(to: 160)) },
                "Date": Markup(report.asOf.day),
                "Input": Markup("\(input.name.shortened(to: 160)), \(input.bytes.byteSize)"),
                "SHA-256": .code(input.sha256.shortened(to: 64)),
                "Method": Markup(
                    "Static analysis against OWASP MASVS, \(report.profile) profile. The app was not run."),
                "Made by": Markup("\(report.tool.name) \(report.tool.version)".shortened(to: 60)),
                "Secrets": report.showsSecrets ? .mark(.bad, "shown in full") : Markup("masked"),
            ])
        }
    }

    var heading: Markup { Tag.h2("printed") { "Summary" } }

    var summary: Markup {
        Tag.div("summary printed") {
            Markup.card("Most serious findings") { findings }
            Tag.div("pair") {
                if let surface = report.surface { Markup.card("Attack surface") { counts(of: surface) } }
                Markup.card("Review") { review }
            }
        }
    }

    @MarkupBuilder private var findings: Markup {
        let serious = cards.filter { $0.finding.severity > .info }
        let ordered =
            serious.filter { $0.group.chapter != .release }.worstFirst + serious.filter { $0.group.chapter == .release }
        let columns: [Column] = [.narrow("Severity"), "Finding", .narrow("In"), .number("Places")]
        Table(label: "Most serious findings", columns: columns, layout: .grid).rows(
            Array(ordered.prefix(Self.mostFindings))
        ) { card in
            Markup.badge(card.finding.severity)
            Tag.a(with: [.link(toAnchor: card.anchor)]) { card.finding.title.shortened(to: 90) }
            card.group.chapter == .release ? "the release" : card.group.chapter == .own ? "the app" : "third-party code"
            String(card.group.findings.placeCount)
        }
        if serious.isEmpty { Markup.note(report.absence(of: "finding above info")) }
        if serious.count > Self.mostFindings {
            Markup.note("And \(serious.count - Self.mostFindings) more, under Findings.")
        }
    }

    private func counts(of surface: Surface) -> Markup {
        Tag.dl("facts") {
            for topic in Surface.Topic.allCases { fact(topic.title, String(surface.lines(of: topic).count)) }
            fact("Flows", String(surface.flows.count))
        }
    }

    /// review.js adds what the browser has kept to these counts.
    private var review: Markup {
        let standing = report.findings.flatMap(\.evidence)
        let confirmed = standing.count { $0.triage?.state == .confirmed }
        let suppressed = report.suppressed.flatMap(\.evidence)
        let untrue = suppressed.count { $0.triage?.state == .falsePositive }
        let results = (report.manualResults ?? []).map(\.result)
        return Tag.dl("facts", with: [.set(.id, "review_counts")]) {
            fact("Places confirmed", String(confirmed), counting: "confirmed")
            fact("Places marked as false", String(untrue), counting: "false-positive")
            fact("Places accepted", String(suppressed.count - untrue), counting: "accepted")
            fact("Places undecided", String(standing.count - confirmed), counting: "undecided")
            fact("Manual tests passed", String(results.count { $0 == .pass }), counting: "pass")
            fact("Manual tests failed", String(results.count { $0 == .fail }), counting: "fail")
        }
    }

    private func fact(_ term: String, _ value: String, counting state: String? = nil) -> Markup {
        Tag.div {
            Tag.dt { term }
            Tag.dd(with: [state.map { .data("counts", $0) }]) { value }
        }
    }
}
