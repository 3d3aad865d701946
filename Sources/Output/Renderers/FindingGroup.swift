import Bytes
import Report
import Text

/// Findings that differ only in whose code they are in, which people read as one: a rule in forty SDKs is one entry.
struct FindingGroup {
    /// In the order in which a report has them.
    enum Chapter: String, CaseIterable {
        case own = "Security: the app's own code"
        case thirdParty = "Security: third-party code"
        case release = "Release readiness"

        init(_ finding: Finding) {
            // Code that no SDK was recognised in is the team's to look at.
            let isOwn = finding.owner == .app || finding.owner == .unknown
            self = finding.category == .release ? .release : isOwn ? .own : .thirdParty
        }
    }

    /// The first of `findings`. They all have its rule, title, severity and advice.
    let lead: Finding
    /// The app's own come first.
    let findings: [Finding]

    /// Chapter by chapter, and within each in the order given.
    static func all(in findings: [Finding]) -> [FindingGroup] {
        func key(_ finding: Finding) -> [String] {
            [
                Chapter(finding).rawValue, finding.rule, finding.title, finding.severity.rawValue, finding.why,
                finding.remedy, finding.acceptance,
            ]
        }
        let members = Dictionary(grouping: findings, by: key)
        let groups = findings.uniqued(by: key).map { first in
            let group = members[key(first)] ?? []
            let ordered = group.filter { $0.owner == .app } + group.filter { $0.owner != .app }
            return FindingGroup(lead: ordered.first ?? first, findings: ordered)
        }
        return Chapter.allCases.flatMap { chapter in groups.filter { $0.chapter == chapter } }
    }

    var chapter: Chapter { Chapter(lead) }

    var cost: Int { findings.reduce(0) { $0 + min(max($1.cost, 0), 100) } }

    var confidence: Confidence { findings.map(\.confidence).max() ?? lead.confidence }

    /// Places that the baseline lacks come first, so that a shortened list keeps them.
    var places: [Evidence] {
        let all = findings.flatMap(\.evidence)
        return all.filter { $0.new == true } + all.filter { $0.new != true }
    }

    /// Such as "Stripe" or "the app, Stripe and 12 more". Nil for the app's own.
    var attribution: String? {
        guard findings.contains(where: { $0.owner != .app }) else { return nil }
        let names = findings.map { $0.ownerName.shortened(to: 40) }.uniqued()
        if names.count <= 3 { return names.joined(separator: ", ") }
        return names.prefix(2).joined(separator: ", ") + " and \(names.count - 2) more"
    }
}

extension Finding {
    var ownerName: String {
        owner == .app
            ? "the app" : component ?? (owner == .unknown ? "code of unknown origin" : owner.rawValue + " code")
    }
}
