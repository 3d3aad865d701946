import Bytes
import Report
import Text

/// A finding with the anchor that links lead to.
struct FindingCard {
    let finding: Finding
    let anchor: String

    /// Anchors are named after rules, so that a link to a finding outlives a new scan.
    static func all(_ findings: [Finding], prefix: String) -> [FindingCard] {
        var seen: [String: Int] = [:]
        return findings.map { finding in
            let name = finding.rule.utf8.prefix(80).map { $0.isAlphanumeric || $0.is(".") ? $0 : UInt8(ascii: "-") }
            let anchor = prefix + "-" + String(decoding: name, as: UTF8.self)
            seen[anchor, default: 0] += 1
            return FindingCard(finding: finding, anchor: seen[anchor] == 1 ? anchor : "\(anchor)_\(seen[anchor] ?? 0)")
        }
    }

    var link: Markup { Tag.a(with: [.link(toAnchor: anchor)]) { finding.title } }

    func markup(isOpen: Bool, policyEntry: String? = nil) -> Markup {
        let groups = MASVSGroup.allCases.filter { $0.covers(finding.masvs) }.map(\.rawValue)
        let attributes: [Attribute?] = [
            .set(.id, anchor), isOpen ? .open : nil, .data("severity", finding.severity.rawValue),
            .data("group", groups.joined(separator: " ")), .data("owner", finding.owner.rawValue),
            .data("confidence", finding.confidence.rawValue),
            .data("category", (finding.category ?? .security).rawValue),
        ]
        return Tag.details("finding", with: attributes) {
            heading
            Tag.div("body") {
                Tag.div {
                    Tag.h4 { "Evidence" }
                    EvidenceList(evidence: finding.newestFirst).markup
                }
                Tag.div { advice }
                Tag.div("references") {
                    references
                    if let policyEntry { acceptance(policyEntry) }
                }
            }
        }
    }

    private var heading: Markup {
        let newCount = finding.evidence.count { $0.new == true }
        let notes = [
            finding.category == .release ? "release" : nil, finding.attribution,
            finding.confidence == .certain ? nil : "confidence: \(finding.confidence)",
            finding.evidence.count.counting("place"),
        ]
        return Tag.summary {
            Markup.badge(finding.severity)
            Tag.h3 {
                finding.title
                if newCount > 0 { Tag.span("badge new") { "\(newCount) new" } }
            }
            Tag.p("note") { notes.joinedIfPresent(by: " · ") }
            Tag.p("cost") { finding.cost > 0 ? "−\(finding.cost.counting("point"))" : nil }
        }
    }

    @MarkupBuilder private var advice: Markup {
        let passages = [
            ("Accepted because", finding.acceptance), ("Why it matters", finding.why),
            ("How to fix it", finding.remedy),
        ]
        for (title, text) in passages where !text.isEmpty {
            Tag.h4 { title }
            Tag.p("prose") { text }
        }
    }

    private var references: Markup {
        let standards =
            finding.masvs + finding.maswe + finding.mastg + finding.cwe + finding.mobileTop10.map { "Top 10 " + $0 }
        return .facts([
            "Rule": Tag.a(with: [.link(toAnchor: anchor), .set(.title, "Link to this finding")]) {
                Markup.code(finding.rule)
            },
            "Owner": Markup(finding.attribution ?? "the app's own"), "Confidence": Markup(finding.confidence.rawValue),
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
