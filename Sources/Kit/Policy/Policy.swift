import DataFlow
import Report
import Rules
import Text
import Time

/// What a team has decided in `.ipascan.yml`.
package struct Policy: Sendable {
    package private(set) var profile: Profile?
    package private(set) var gate = Gate()
    /// As it is written. Only the command line opens it: a server must not read a path that a client names.
    package private(set) var baselinePath: String?
    package private(set) var customRules: [CustomRule] = []
    /// What the team's own libraries do with data.
    package private(set) var models: [String] = []
    private var severities: [(rules: [String], severity: Severity)] = []
    private var acceptances: [Acceptance] = []
    private var manualTests: [ManualTest] = []

    package init() {}

    /// Whether it changes findings, as opposed to only judging them.
    package var shapesReports: Bool {
        !customRules.isEmpty || !models.isEmpty || !severities.isEmpty || !acceptances.isEmpty || !manualTests.isEmpty
    }

    /// Throws a `PolicyError`.
    package init(yaml text: String) throws {
        guard let root = try YAMLNode.root(of: text) else { return }
        for (key, _) in try root.pairs(of: "a policy") where try Gate.keys.contains(key.text(for: "a key")) {
            throw try key.error("\(key.text(for: "a key")) belongs under gate:")
        }
        // What the HTML report exports is appended as it is, with its own `accept:`, `triage:` or `manual:` line.
        let lists = ["accept", "triage", "manual"]
        let fields = try root.fields(
            of: "a policy", known: ["version", "profile", "gate", "baseline", "severity", "rules", "models"] + lists,
            repeatable: lists)
        if let version = fields["version"], try version.text(for: "version") != "1" {
            throw version.error("this ipascan reads only version 1 of the policy; a later one needs a newer ipascan")
        }
        profile = try fields["profile"]?.choice(for: "profile")
        gate = try fields["gate"].map(Gate.init) ?? gate
        baselinePath = try fields["baseline"]?.text(for: "baseline")
        for node in fields["models"]?.items ?? [] {
            let line = try node.text(for: "a model")
            do { try ModelTable.check(line) } catch { throw node.error(error.description) }
            models.append(line)
        }
        var customIDs: Set<String> = []
        for node in fields["rules"]?.items ?? [] {
            let rule = try CustomRule(node)
            guard customIDs.insert(rule.id).inserted else {
                throw node.error("there are two rules with the id \(rule.id)")
            }
            customRules.append(rule)
        }
        let ruleIDs = Catalogue.rules.map(\.description.id) + customRules.map(\.id)
        severities = try (fields["severity"]?.pairs(of: "severity") ?? []).map { rule, severity in
            try (rule.rulePatterns(among: ruleIDs), severity.choice(for: "severity"))
        }
        for (key, value) in try root.pairs(of: "a policy") {
            let list = try key.text(for: "a key")
            if list == "manual" {
                manualTests += try value.items.map(ManualTest.init)
            } else if lists.contains(list) {
                acceptances += try value.items.map { try Acceptance($0, under: list, ruleIDs: ruleIDs) }
            }
        }
    }

    /// Changes severities, moves accepted places to `suppressed`, and scores again. A second time changes nothing.
    package func apply(to report: inout Report) {
        manualTests.apply(to: &report)
        guard !severities.isEmpty || !acceptances.isEmpty else { return }
        let index = AcceptanceIndex(acceptances, for: report)
        let remarks = AcceptanceIndex(acceptances, for: report, suppressing: false)
        var (standing, accepted) = ([Finding](), report.suppressed)
        for var finding in report.findings {
            finding.severity = severities.last { finding.rule.fits(anyOf: $0.rules) }?.severity ?? finding.severity
            var placesByEntry = Dictionary(grouping: finding.evidence) {
                index.entries(covering: $0, of: finding).first
            }
            finding.evidence = placesByEntry.removeValue(forKey: nil) ?? []
            finding.evidence = finding.evidence.map { [finding] place in
                var place = place
                if let last = remarks.entries(covering: place, of: finding).last {
                    place.triage = acceptances[last].triage
                }
                return place
            }
            for position in placesByEntry.keys.compactMap({ $0 }).sorted() {
                var part = finding
                part.evidence = placesByEntry[position] ?? []
                part.evidence.editEach { place in
                    place.new = nil
                    place.triage = acceptances[position].triage
                }
                part.cost = 0
                part.reason = acceptances[position].reason
                part.acceptedUntil = acceptances[position].expires
                accepted.append(part)
            }
            if !finding.evidence.isEmpty { standing.append(finding) }
        }
        report.findings = standing.merged
        report.suppressed = accepted.merged.sorted(by: Finding.worstFirst)
        report.rescore()
    }

    /// Takes a report to which the policy was applied.
    package func entryUse(in report: Report) -> EntryUse {
        var use = EntryUse()
        guard !acceptances.isEmpty else { return use }
        let index = AcceptanceIndex(acceptances, for: report)
        for finding in report.suppressed {
            for place in finding.evidence { use.used.formUnion(index.entries(covering: place, of: finding)) }
        }
        let remarks = AcceptanceIndex(acceptances, for: report, suppressing: false)
        for finding in report.findings + report.suppressed {
            for place in finding.evidence { use.used.formUnion(remarks.entries(covering: place, of: finding)) }
        }
        use.metTheirApp = Set(
            acceptances.indices.filter { acceptances[$0].bundleIDs != nil && acceptances[$0].applies(to: report.app) })
        use.ambiguous = index.ambiguousEntries.union(remarks.ambiguousEntries)
        return use
    }

    /// No entry can be called unused unless all apps were seen.
    package func warnings(on day: Timestamp, use: EntryUse, sawAllApps: Bool) -> [String] {
        acceptances.enumerated().compactMap { position, entry in
            if entry.hasExpired(on: day), let end = entry.expires {
                return "line \(entry.line): the entry expired on \(end.day), and accepts nothing"
            }
            if use.ambiguous.contains(position) {
                return "line \(entry.line): different secrets share a fingerprint of this entry, so it accepts none of "
                    + "them; list the identity of each that is meant, as the HTML report does"
            }
            let hadItsChance = sawAllApps && (entry.bundleIDs == nil || use.metTheirApp.contains(position))
            guard hadItsChance, !use.used.contains(position) else { return nil }
            return "line \(entry.line): the entry is unused: no finding fits it"
        }
    }
}

extension [Finding] {
    /// One for each rule, owner, component, severity and acceptance.
    fileprivate var merged: [Finding] {
        var positions: [[String?]: Int] = [:]
        var merged: [Finding] = []
        for finding in self {
            let key = [
                finding.rule, finding.owner.rawValue, finding.component, finding.severity.rawValue, finding.reason,
                finding.acceptedUntil?.day,
            ]
            guard let index = positions[key] else {
                positions[key] = merged.count
                merged.append(finding)
                continue
            }
            merged[index].evidence += finding.evidence
            merged[index].confidence = Swift.max(merged[index].confidence, finding.confidence)
            merged[index].mastg = Set(merged[index].mastg + finding.mastg).sorted()
        }
        return merged
    }
}
