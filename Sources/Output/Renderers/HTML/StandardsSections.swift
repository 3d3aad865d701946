import Bytes
import Report
import Text

/// The findings as the standards and regulations order them, and every check that ran.
struct StandardsSections {
    private static let regulations = ["GDPR", "CCPA", "HIPAA", "PCI DSS", "SOC 2"]
    private static let mostLinks = 3

    let report: Report
    let cards: [FindingCard]

    var all: [Page.Section] {
        [
            Page.Section("controls", "Controls") { controls },
            Page.Section("compliance", "Compliance") {
                Markup.note(
                    "This is evidence for a review, not a certificate. A finding bears on a risk or a clause without "
                        + "proving a breach, and the absence of findings does not show compliance.")
                topTen
                regulations
            },
            Page.Section("checks", "Checks") { checks },
        ]
    }

    @MarkupBuilder private var controls: Markup {
        let columns: [Column] = [
            .narrow("Control"), "Goal", .narrow("Static result"), Column("Findings", "entry"),
            Column("Test by hand", "entry"),
        ]
        Markup.note(
            "The 24 controls of OWASP's MASVS. A static scan can show a fault, but cannot show that a control is met.")
        Table(label: "MASVS controls", columns: columns).rows(MASVSControl.all) { control in
            Markup.code(control.id)
            control.goal
            Markup.status(report.score.controls[control.id] ?? .notAssessed)
            links { $0.decidedControls.contains(control.id) }
            Markup.manualTest(of: control, report.manualResults?.last { $0.control == control.id })
        }
    }

    @MarkupBuilder private var topTen: Markup {
        Tag.h3 { "OWASP Mobile Top 10 (2024)" }
        Table(label: "Mobile Top 10", columns: [Column("Risk", "third"), "Findings"]).rows(MobileRisk.allCases) {
            risk in
            "\(risk.id): \(risk.topic)"
            result(for: risk)
        }
    }

    @MarkupBuilder private func result(for risk: MobileRisk) -> Markup {
        let findings = links { $0.mobileTop10.contains(risk.id) }
        // A report of version 0.1 does not say which risk a check leaves open.
        let unassessed = gap { $0.mobileTop10?.contains(risk.id) ?? true }
        findings
        unassessed
        if findings == nil, unassessed == nil { Tag.span("note") { report.absence(of: "fault") } }
    }

    @MarkupBuilder private var regulations: Markup {
        let clauses = Set(report.findings.flatMap(\.regulations) + report.checks.flatMap { $0.regulations ?? [] })
            .sorted()
        let uncited = Self.regulations.filter { name in !clauses.contains { $0.begins(with: name) } }
        let ordered =
            Self.regulations.flatMap { name in clauses.filter { $0.begins(with: name) } }
            + clauses.filter { !Self.regulations.contains(where: $0.begins) }
        Tag.h3 { "Regulations" }
        Table(label: "Regulations", columns: [Column("Clause", "third"), "Findings that bear on it"]).rows(ordered) {
            clause in
            clause
            Markup {
                links { $0.regulations.contains(clause) }
                gap { $0.regulations?.contains(clause) == true }
            }
        }
        if !uncited.isEmpty {
            Markup.note(report.absence(of: "fault that bears on " + uncited.joined(separator: ", ")))
        }
    }

    /// How many of the rules that could have found something were not assessed.
    private func gap(where isRelevant: (Check) -> Bool) -> Markup? {
        let rules = Set(report.checks.filter { $0.status == .notAssessed && isRelevant($0) }.map(\.rule))
        return rules.isEmpty ? nil : Tag.p { Markup.mark(.unknown, rules.count.counting("rule") + " not assessed") }
    }

    @MarkupBuilder private var checks: Markup {
        if !report.limitations.isEmpty {
            Tag.h3 { "Not read" }
            let columns: [Column] = [Column("Reason", "third"), "Paths"]
            Table(label: "Not read", columns: columns, mostRows: 200).rows(report.unreadPaths) { reason, paths in
                reason
                Markup {
                    Markup.names(Array(paths.prefix(Self.mostLinks)))
                    if paths.count > Self.mostLinks {
                        Markup.disclosure("\(paths.count - Self.mostLinks) more") {
                            Markup.names(Array(paths.dropFirst(Self.mostLinks)))
                        }
                    }
                }
            }
        }
        let unassessed = report.checks.filter { $0.status == .notAssessed }
        if !unassessed.isEmpty {
            Tag.h3 { "Not assessed" }
            let columns: [Column] = [Column("Reason", "third"), "Faults that could not be ruled out"]
            Table(label: "Not assessed", columns: columns).rows(report.unassessedChecks) { reason, checks in
                reason
                titles(of: checks)
            }
        }
        let defences = report.checks.filter { !$0.evidence.isEmpty }.uniqued(by: \.rule)
        if !defences.isEmpty {
            Tag.h3 { "Defences found" }
            Table(label: "Defences", columns: [Column("Rule", "third"), "Evidence"]).rows(defences) { check in
                Markup {
                    Markup.mark(.good, "Ruled out: ")
                    check.title + " "
                    Tag.code("note") { check.rule }
                }
                EvidenceList(evidence: check.evidence.uniqued(by: \.sentence), mostUnfolded: 2).markup
            }
        }
        Markup.disclosure("All \(report.checks.count.counting("check"))") { allChecks }
    }

    private func titles(of checks: [Check]) -> Markup {
        let list = Tag.ul {
            for check in checks {
                Tag.li {
                    check.title + " "
                    Tag.code("note") { check.rule }
                }
            }
        }
        return checks.count <= Self.mostLinks ? list : .disclosure(checks.count.counting("check")) { list }
    }

    private var allChecks: Markup {
        let columns: [Column] = [.narrow("Rule"), "Looks for", .narrow("Result"), "Detail", "MASTG"]
        return Table(label: "All checks", columns: columns).rows(report.checks) {
            Markup.code($0.rule)
            $0.title
            Markup.status($0.status)
            $0.reason
            Markup.names($0.mastg)
        }
    }

    /// One for each rule, to its worst finding.
    private func links(where isRelevant: (Finding) -> Bool) -> Markup? {
        let relevant = cards.filter { $0.group.findings.contains(where: isRelevant) }.worstFirst.uniqued(
            by: \.finding.rule)
        guard !relevant.isEmpty else { return nil }
        let shown = relevant.count > Self.mostLinks + 1 ? Self.mostLinks : relevant.count
        return Markup {
            list(relevant.prefix(shown))
            if shown < relevant.count {
                Markup.disclosure("\(relevant.count - shown) more") { list(relevant.dropFirst(shown)) }
            }
        }
    }

    private func list(_ cards: ArraySlice<FindingCard>) -> Markup {
        Tag.ul("links") {
            for card in cards {
                Tag.li {
                    Markup.badge(card.finding.severity)
                    card.link
                }
            }
        }
    }
}
