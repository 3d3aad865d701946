import Bytes
import Report
import Text
import Time

/// What a reviewer sees without scrolling: the app, its grade, what to fix, and what was not checked.
struct FirstScreen {
    private static let mostFixes = 4
    private static let mostGaps = 2

    let report: Report
    let cards: [FindingCard]

    @MarkupBuilder var markup: Markup {
        gate
        if let cause = report.incompleteness {
            Markup.banner(.bad, "This scan is incomplete, so there is no grade.", cause)
        } else if report.score.headline.provisional {
            Markup.banner(
                .warning, "The grade is provisional.", "Some code was not analysed, and may hold more faults.")
        }
        Tag.header {
            icon
            identity
            Markup.verdict(report.shownScore)
        }
        Tag.div("cards") {
            Markup.card("MASVS groups") { chart }
            Markup.card("Fix first") { fixes }
            Markup.card("Not checked") { gaps }
        }
    }

    @MarkupBuilder private var gate: Markup {
        let gate = report.gate
        let isCounted = report.findings.contains { finding in
            finding.evidence.contains { gate?.counts($0, of: finding) == true }
        }
        if gate != nil || report.hasBaseline {
            Tag.p("banner gate " + (gate.map { $0.passed ? Tone.good : .bad } ?? .neutral).rawValue) {
                gate.map { gate in Tag.b { gate.title + " " } }
                [gate?.reasons.shortened(to: 400), report.baselineTally].joinedIfPresent(by: " ") + " "
                if isCounted {
                    shortcut("Show what fails it", verdict: "fails-the-gate")
                } else if report.hasBaseline, !report.newFindings.isEmpty {
                    shortcut("Show what is new", verdict: "new")
                }
            }
        }
    }

    private func shortcut(_ title: String, verdict: String) -> Markup {
        Tag.a(with: [.link(toAnchor: "findings"), .data("verdict", verdict)]) { title }
    }

    @MarkupBuilder private var icon: Markup {
        if let image = report.icon.flatMap(Attribute.image) {
            Tag.img("icon", with: [image, .set(.alt, "The app's icon")])
        } else {
            Tag.div("icon", with: [.set(.hiddenFromReaders, "true")]) {
                String(report.displayName.unicodeScalars.prefix(1))
            }
        }
    }

    private var identity: Markup {
        let facts = [
            report.app.bundleId, report.app.minimumOs.map { "minimum OS \($0)" },
            report.provisioning.map { "\($0.type) build" },
            "signature " + report.signature.status.rawValue.unhyphenated,
            "\(report.profile) profile, as of \(report.asOf.day)",
        ]
        return Tag.div("identity") {
            Tag.h1 {
                report.displayName.shortened(to: 120) + " "
                Tag.span("note") { report.release?.shortened(to: 60) }
            }
            Tag.ul("note traits") {
                for fact in facts.compactMap({ $0 }) { Tag.li { fact.shortened(to: 160) } }
            }
            Tag.p("tally") {
                if report.score.security != nil { Tag.span("note") { "Security" } }
                badges(for: report.findings.ofSecurity)
                if !report.suppressed.isEmpty {
                    Tag.a(with: [.link(toAnchor: "accepted")]) { "\(report.suppressed.count) accepted" }
                }
            }
            if !report.findings.ofRelease.isEmpty {
                Tag.p("tally") {
                    Tag.span("note") { "Release" }
                    badges(for: report.findings.ofRelease)
                }
            }
        }
    }

    @MarkupBuilder private func badges(for findings: [Finding]) -> Markup {
        for severity in Severity.allCases.reversed() {
            let count = findings.count { $0.severity == severity }
            if count > 0 { Markup.badge(severity, count: count) }
        }
        if findings.isEmpty { "No findings " }
    }

    private var chart: Markup {
        let score = report.shownScore
        let columns: [Column] = [.narrow("Group"), Column("", "wide"), .number("Score"), .number("Assessed")]
        return Table(label: "Score by MASVS group", columns: columns, layout: .grid).rows(MASVSGroup.allCases) { name in
            let group = score.groups[name.rawValue]
            name.title
            Markup {
                Markup.bar(percent: group?.shownPercent, tone: Tone(name, of: score))
                score.caveat(about: name).map(Markup.note)
            }
            group?.score.map { score in Tag.b { String(score) } } ?? Tag.span("note") { "none" }
            Tag.span("note") { "\(group?.assessed ?? 0) of \(group?.applicable ?? 0)" }
        }
    }

    /// A rule's findings share one remedy, so their costs are added. What is high or critical comes first,
    /// then the app's own, and release readiness last.
    private var costliestRules: [(card: FindingCard, points: Int)] {
        let points = Dictionary(cards.map { ($0.finding.rule, $0.group.cost) }, uniquingKeysWith: +)
        let rules = cards.worstFirst.uniqued(by: \.finding.rule).map {
            (card: $0, points: points[$0.finding.rule] ?? 0)
        }
        .filter { $0.points > 0 }.sorted { $0.points > $1.points }
        func rank(_ group: FindingGroup) -> Int {
            if group.chapter == .release { return 3 }
            if group.lead.severity >= .high { return 0 }
            return group.chapter == .own && group.lead.severity == .medium ? 1 : 2
        }
        return rules.sorted { rank($0.card.group) < rank($1.card.group) }
    }

    @MarkupBuilder private var fixes: Markup {
        let rules = costliestRules
        if rules.isEmpty {
            Markup.note("Nothing that was found costs points.")
        } else {
            Tag.ol("fixes") {
                for (card, points) in rules.prefix(Self.mostFixes) {
                    Tag.li {
                        card.link
                        Tag.span("cost") { "costs " + points.counting(card.finding.pointName) }
                        Markup.note(card.finding.remedy)
                    }
                }
            }
        }
    }

    @MarkupBuilder private var gaps: Markup {
        let unassessed = report.unassessedChecks.map { reason, checks in
            (checks.subject(naming: 1).capitalizedFirst, reason)
        }
        let unread = report.unreadPaths.map { ($0.paths.map(\.fileName).firstAndCount, $0.reason) }
        let all = unread.prefix(1) + unassessed + unread.dropFirst()
        let openControls = MASVSControl.all.count { ![.pass, .fail].contains(report.score.controls[$0.id]) }
        Tag.ul("gaps") {
            for (subject, reason) in all.prefix(Self.mostGaps) {
                Tag.li {
                    Tag.b { subject.shortened(to: 100) }
                    Markup.note(reason.shortened(to: 160))
                }
            }
            if all.count > Self.mostGaps {
                Tag.li { Tag.a(with: [.link(toAnchor: "checks")]) { "and \(all.count - Self.mostGaps) more" } }
            }
            if openControls > 0 {
                Tag.li {
                    Tag.b { "\(openControls) of the \(MASVSControl.all.count) controls" }
                    Markup.note("No check could decide them for this app.")
                }
            }
            Tag.li {
                Tag.b { "The running app and its servers" }
                Tag.p("note") {
                    "No static scan sees them. "
                    Tag.a(with: [.link(toAnchor: "controls")]) { "What to test by hand" }
                }
            }
        }
    }
}
