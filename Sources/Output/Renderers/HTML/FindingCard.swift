import Bytes
import Report
import Text

/// A group of findings, with the anchor that links lead to.
struct FindingCard {
    private static let mostUnfoldedParts = 8

    let group: FindingGroup
    let anchor: String

    /// Anchors are named after rules, so that a link to a finding outlives a new scan. The worst has the bare name.
    static func all(_ findings: [Finding], prefix: String) -> [FindingCard] {
        let groups = FindingGroup.all(in: findings)
        var anchors = groups.map { group in
            let name = group.lead.rule.utf8.prefix(80).map { $0.isAlphanumeric || $0.is(".") ? $0 : UInt8(ascii: "-") }
            return prefix + "-" + String(decoding: name, as: UTF8.self)
        }
        var seen: [String: Int] = [:]
        for index in groups.indices.sorted(by: { groups[$0].lead.severity > groups[$1].lead.severity }) {
            let count = seen[anchors[index], default: 0] + 1
            seen[anchors[index]] = count
            if count > 1 { anchors[index] += "_\(count)" }
        }
        return zip(groups, anchors).map(FindingCard.init)
    }

    var finding: Finding { group.lead }

    var link: Markup { Tag.a(with: [.link(toAnchor: anchor)]) { finding.title } }

    /// `report` is given where the findings stand in it, and so can fail its gate and be accepted.
    func markup(isOpen: Bool, in report: Report? = nil) -> Markup {
        let groups = MASVSGroup.allCases.filter { $0.covers(finding.masvs) }.map(\.rawValue)
        let failsGate = group.places.contains { report?.gate?.counts($0, of: finding) == true }
        let attributes: [Attribute?] = [
            .set(.id, anchor), isOpen ? .open : nil, .data("rule", finding.rule),
            .data("severity", finding.severity.rawValue), .data("group", groups.joined(separator: " ")),
            .data("category", (finding.category ?? .security).rawValue), failsGate ? .data("gate", "fails") : nil,
            sharedNote.map { .data("note", $0) },
        ]
        return Tag.details("finding", with: attributes) {
            heading(failsGate: failsGate)
            Tag.div("body") {
                Tag.div { evidence }
                Tag.div("advice") { advice }
                Tag.div("references") {
                    references
                    report.map { acceptance(PolicyEntry.yaml(for: group.findings, in: $0)) }
                }
            }
        }
    }

    /// A note that every place has is shown once.
    private var sharedNote: String? {
        let notes = Set(group.findings.flatMap { $0.evidence.map(\.triage?.note) })
        return notes.count == 1 ? notes.first ?? nil : nil
    }

    private func heading(failsGate: Bool) -> Markup {
        let places = group.places
        let newCount = places.count { $0.new == true }
        let notes = [
            group.attribution, group.confidence == .certain ? nil : "confidence: \(group.confidence)",
            places.count.counting("place"),
        ]
        return Tag.summary {
            Markup.badge(finding.severity)
            Tag.h3 {
                finding.title
                if newCount > 0 { Tag.span("badge new") { "\(newCount) new" } }
                if failsGate { Tag.span("badge bad") { "fails the gate" } }
                Tag.span("decisions") {
                    for state in Triage.State.allCases {
                        let count = places.count { $0.triage?.state == state }
                        let share = count == places.count ? "" : "\(count) "
                        if count > 0 { Tag.span("badge " + state.rawValue) { share + state.rawValue.unhyphenated } }
                    }
                }
            }
            Tag.p("note") { notes.joinedIfPresent(by: " · ") }
            Tag.p("cost") { group.cost > 0 ? "−\(group.cost.counting("point"))" : nil }
        }
    }

    @MarkupBuilder private var evidence: Markup {
        let hasNew = { (finding: Finding) in finding.evidence.contains { $0.new == true } }
        let findings = group.findings.filter(hasNew) + group.findings.filter { !hasNew($0) }
        let folded = findings.dropFirst(Self.mostUnfoldedParts)
        let showsNotes = sharedNote == nil
        Tag.h4 { "Evidence" }
        for finding in findings.prefix(Self.mostUnfoldedParts) { part(finding, showsNotes: showsNotes) }
        if !folded.isEmpty {
            Markup.disclosure(folded.count.counting("more component")) {
                for finding in folded { part(finding, showsNotes: showsNotes) }
            }
        }
    }

    /// The places of one owner and component.
    private func part(_ finding: Finding, showsNotes: Bool) -> Markup {
        let isAlone = group.findings.count == 1
        var places = finding.newestFirst
        if !showsNotes { places.editEach { $0.triage?.note = nil } }
        let attributes: [Attribute?] = [
            .data("owner", finding.owner.rawValue), .data("confidence", finding.confidence.rawValue),
        ]
        return Tag.div("part", with: attributes) {
            if !isAlone {
                Tag.p("owner") {
                    Tag.b { finding.owner == .app ? "The app" : finding.ownerName }
                    if finding.confidence != group.confidence {
                        Tag.span("note") { " confidence: \(finding.confidence)" }
                    }
                }
            }
            EvidenceList(evidence: places, mostUnfolded: isAlone ? 6 : finding.owner == .app ? 3 : 1).markup
        }
    }

    @MarkupBuilder private var advice: Markup {
        let isFalse = finding.evidence.contains { $0.triage?.state == .falsePositive }
        let passages = [
            (isFalse ? "False because" : "Accepted because", finding.acceptance), ("Why it matters", finding.why),
            ("How to fix it", finding.remedy),
        ]
        for (title, text) in passages where !text.isEmpty {
            Tag.h4 { title }
            Tag.p("prose") { text }
        }
        if let sharedNote, sharedNote != finding.reason {
            Tag.div("recorded") {
                Tag.h4 { "Reviewer's note" }
                Tag.p("prose") { sharedNote }
            }
        }
    }

    private var references: Markup {
        let tests = group.findings.flatMap(\.mastg).uniqued()
        let standards = finding.masvs + finding.maswe + tests + finding.cwe + finding.mobileTop10.map { "Top 10 " + $0 }
        return .facts([
            "Rule": Tag.a(with: [.link(toAnchor: anchor), .set(.title, "Link to this finding")]) {
                Markup.code(finding.rule)
            },
            "Owner": Markup(group.attribution ?? "the app's own"), "Confidence": Markup(group.confidence.rawValue),
            "Standards": Markup(standards.joined(separator: ", ")),
            "Bears on": Markup(finding.regulations.joined(separator: ", ")),
        ])
    }

    private func acceptance(_ entry: String) -> Markup {
        Tag.details("more policy") {
            Tag.summary { "Accept it in .ipascan.yml" }
            Tag.pre { entry }
            Tag.button("copy", with: [.set(.type, "button"), .hidden]) { "Copy" }
        }
    }
}

extension [FindingCard] {
    var worstFirst: [FindingCard] { sorted { $0.finding.severity > $1.finding.severity } }
}
