import Text

/// What changed between two releases. Each list of findings holds only the places that belong in it.
package struct ReleaseDiff: Codable, Sendable, Equatable {
    package struct Side: Codable, Sendable, Equatable {
        package let input: Report.Input
        package let name: String
        @Nullable package var bundleId: String?
        @Nullable package var version: String?
        @Nullable package var build: String?
        package let profile: Profile
        package let complete: Bool
        package let score: Score
        package let unpackedBytes: Int

        init(_ report: Report) {
            (input, name, profile, complete) = (report.input, report.displayName, report.profile, report.complete)
            (score, unpackedBytes) = (report.complete ? report.score : report.score.withheld, report.unpackedBytes)
            (bundleId, version, build) = (report.app.bundleId, report.app.version, report.app.build)
        }
    }

    package enum Topic: String, Codable, CaseIterable, Sendable {
        case permissions
        case entitlements
        case ats
        case urlSchemes = "url-schemes"
        case hosts
        case components
        case links, bridges, listeners, endpoints, storage, crypto, flows

        /// Nil for one that is no list of the attack surface.
        var surfaceTopic: Surface.Topic? { Surface.Topic(rawValue: rawValue) }

        package var title: String {
            switch self {
            case .permissions: "Permissions"
            case .entitlements: "Entitlements"
            case .ats: "App Transport Security"
            case .urlSchemes: "URL schemes"
            case .hosts: "Hosts"
            case .components: "Components"
            case .flows: "Flows"
            case .links, .bridges, .listeners, .endpoints, .storage, .crypto: surfaceTopic?.title ?? rawValue
            }
        }
    }

    package struct Change: Codable, Sendable, Equatable {
        package enum Kind: String, Codable, Sendable {
            case added, removed, changed
        }

        package let topic: Topic
        package let kind: Kind
        package let name: String
        @Nullable package var old: String?
        @Nullable package var new: String?
    }

    package var schemaVersion = Report.currentSchemaVersion
    package var kind = "diff"
    package var tool = Report.Tool.current
    package let old: Side
    package let new: Side
    /// What makes the comparison less than whole.
    package let caveats: [String]
    package let newFindings: [Finding]
    package let fixedFindings: [Finding]
    /// Missing from the new report, which could not have shown them.
    package let unverifiedFindings: [Finding]
    /// Still there, but now accepted by the configuration.
    package let acceptedFindings: [Finding]
    package let unchangedPlaces: Int
    package let changes: [Change]
    /// The topics that one side does not show.
    package let notCompared: [Topic]

    package init(from before: Report, to after: Report) {
        (old, new) = (Side(before), Side(after))
        // A place that has become more severe is new, and what it was before is not fixed.
        let (known, added) = after.findings.split(
            matching: before.findings + before.suppressed, ignoringSeverity: false)
        let missing = before.findings.split(matching: after.findings).others
        let (accepted, gone) = missing.split(matching: after.suppressed)
        let sight = Sight(of: after, comparedWith: before)
        (fixedFindings, unverifiedFindings) = gone.split(by: sight.wouldShow)
        (newFindings, acceptedFindings) = (added, accepted)
        unchangedPlaces = known.reduce(0) { $0 + $1.evidence.count }
        notCompared = Topic.allCases.filter { !before.shows($0) || !after.shows($0) }
        changes = Topic.allCases.filter { before.shows($0) && after.shows($0) }.flatMap {
            $0.changes(from: before, to: after)
        }
        caveats = Self.caveats(before, after, notCompared: notCompared)
    }

    private static func caveats(_ old: Report, _ new: Report, notCompared: [Topic]) -> [String] {
        let caveats: [(applies: Bool, text: String)] = [
            (!old.complete, "The old release could not be read completely, so what looks new may be older."),
            (!new.complete, "The new release could not be read completely, so nothing counts as fixed."),
            (
                old.complete && old.score.provisional,
                "Some code of the old release could not be read, so what looks new may be older."
            ),
            (
                new.complete && new.score.provisional,
                "Some code of the new release could not be read, so no host, component or part of the attack surface counts as removed."
            ),
            (old.profile != new.profile, "The profiles differ: \(old.profile), then \(new.profile)."),
            (old.tool != new.tool, "Different versions of ipascan made the two reports, and their rules may differ."),
            (old.app.bundleId != new.app.bundleId, "The bundle identifiers differ, so these may be different apps."),
            (
                !notCompared.isEmpty,
                "Not compared, since one side does not show them: \(notCompared.map(\.title).joined(separator: ", "))."
            ),
        ]
        return caveats.filter(\.applies).map(\.text)
    }
}

/// Tells whether a report would have shown a place, had it still been there.
private struct Sight {
    private let isComplete: Bool
    private let hasSameProfile: Bool
    private let statuses: [String: [Check.Status]]
    private let unreadPaths: Set<String>
    private let binaries: Set<String>
    /// A rule that fails elsewhere does not say whether it saw all the code.
    private let doubtfulCode: Set<String>

    init(of report: Report, comparedWith old: Report) {
        (isComplete, hasSameProfile) = (report.complete, report.profile == old.profile)
        statuses = Dictionary(grouping: report.checks, by: \.rule).mapValues { $0.map(\.status) }
        unreadPaths = Set(report.limitations.map(\.path))
        binaries = Set(report.binaries.map(\.path))
        doubtfulCode = report.score.provisional ? Set(old.binaries.map(\.path)) : []
    }

    func wouldShow(_ finding: Finding, _ evidence: Evidence) -> Bool {
        guard isComplete, let statuses = statuses[finding.rule], !statuses.contains(.notAssessed) else { return false }
        if !hasSameProfile, statuses.allSatisfy({ $0 == .notApplicable }) { return false }
        if statuses.contains(.fail), doubtfulCode.contains(evidence.path) { return false }
        // An encrypted binary is a limitation, but a rule that passes has seen all that it needs of it.
        if !statuses.contains(.fail), binaries.contains(evidence.path) { return true }
        return !evidence.path.lineage.contains(where: unreadPaths.contains)
    }
}

extension [Finding] {
    fileprivate func split(matching findings: [Finding], ignoringSeverity: Bool = true) -> (
        chosen: [Finding], others: [Finding]
    ) {
        var answers = KnownPlaces(findings).recognise(self, ignoringSeverity: ignoringSeverity).makeIterator()
        return split { _, _ in answers.next() == true }
    }

    /// A part of a finding has no cost of its own, and marks from a baseline would mislead here.
    fileprivate func split(by isChosen: (Finding, Evidence) -> Bool) -> (chosen: [Finding], others: [Finding]) {
        var (chosen, others): ([Finding], [Finding]) = ([], [])
        for finding in self {
            var (first, second) = (finding, finding)
            (first.evidence, first.cost, second.evidence, second.cost) = ([], 0, [], 0)
            for var place in finding.evidence {
                place.new = nil
                if isChosen(finding, place) { first.evidence.append(place) } else { second.evidence.append(place) }
            }
            if !first.evidence.isEmpty { chosen.append(first) }
            if !second.evidence.isEmpty { others.append(second) }
        }
        return (chosen, others)
    }
}

extension ReleaseDiff.Topic {
    fileprivate func changes(from before: Report, to after: Report) -> [ReleaseDiff.Change] {
        let (old, new) = (entries(in: before), entries(in: after))
        let isFromCode = self == .flows || surfaceTopic != nil
        let mayBeUnread =
            after.score.provisional && (self == .hosts || self == .components || isFromCode)
        return Set(old.keys).union(new.keys).sorted().compactMap { name in
            guard old[name] != new[name], new[name] != nil || !mayBeUnread else { return nil }
            let values = [old[name], new[name]].map { $0?.isEmpty == true ? nil : $0 }
            return ReleaseDiff.Change(
                topic: self, kind: old[name] == nil ? .added : new[name] == nil ? .removed : .changed, name: name,
                old: values[0], new: values[1])
        }
    }

    /// The values in words, by name.
    private func entries(in report: Report) -> [String: String] {
        let entries: [(String, String)] =
            switch self {
            case .permissions: report.app.permissions.map { ($0.key, $0.purpose ?? "no purpose") }
            case .entitlements: report.allEntitlements
            case .ats: report.ats?.settings ?? []
            case .urlSchemes: report.app.urlSchemes.map { ($0, "") }
            case .hosts: report.hosts.map { ($0.name, $0.cleartext ? "cleartext" : "TLS") }
            case .components: report.components.map { ($0.name, $0.version ?? "unknown version") }
            case .flows: report.surface?.routes ?? []
            case .links, .bridges, .listeners, .endpoints, .storage, .crypto:
                surfaceTopic.flatMap { report.surface?.lines(of: $0) }?.map(\.entry) ?? []
            }
        return Dictionary(grouping: entries, by: \.0).mapValues {
            Set($0.map(\.1)).filter { !$0.isEmpty }.sorted().joined(separator: ", ")
        }
    }
}

extension Report {
    /// Stops at the largest number, since an archive or a stored report may claim any size.
    package var unpackedBytes: Int { files.reduce(0) { $0 + min(max(0, $1.bytes), Int.max - $0) } }

    fileprivate func shows(_ topic: ReleaseDiff.Topic) -> Bool {
        switch topic {
        case .permissions, .urlSchemes: complete && app.executable != nil
        case .entitlements: complete && (entitlements != nil || signature.status != .unsigned)
        case .ats: complete && ats != nil
        case .hosts, .components: complete
        case .links, .bridges, .listeners, .endpoints, .storage, .crypto, .flows: complete && surface != nil
        }
    }

    fileprivate var allEntitlements: [(String, String)] {
        (entitlements?.members ?? []).map { ($0, $1.summary) }
            + bundles.flatMap { bundle in
                (bundle.entitlements?.members ?? []).map { ("\(bundle.path): \($0)", $1.summary) }
            }
    }
}

extension SurfaceLine {
    /// Its name and its facts in words. Places are left out, since they move with every build.
    fileprivate var entry: (String, String) {
        let remarks = [kind, owner == .app ? nil : owner.rawValue].compactMap { $0 }.joined(separator: ", ")
        let known = facts.filter { !$0.values.isEmpty }.map {
            "\($0.title.asciiLowercased): \($0.values.joined(separator: ", "))"
        }
        return (remarks.isEmpty ? name : "\(name) (\(remarks))", known.joined(separator: "; "))
    }
}

extension Surface {
    /// Each pair of a source and a sink, with whose code has it.
    fileprivate var routes: [(String, String)] { flows.map { ("\($0.source) → \($0.sink)", $0.owner.rawValue) } }
}

extension Report.TransportSecurity {
    /// The exceptions that are not for one host, by their keys in Info.plist.
    package var switches: [(key: String, isOn: Bool)] {
        // It turns the other three on although the app has none of them, since each would override it.
        if arbitraryLoads { return [("NSAllowsArbitraryLoads", true)] }
        return [
            ("NSAllowsArbitraryLoadsInWebContent", arbitraryLoadsInWebContent),
            ("NSAllowsArbitraryLoadsForMedia", arbitraryLoadsForMedia), ("NSAllowsLocalNetworking", localNetworking),
        ]
    }

    fileprivate var settings: [(String, String)] {
        switches.filter(\.isOn).map { ($0.key, "") }
            + domains.map { domain in
                let terms = [
                    domain.allowsHttp ? "HTTP allowed" : "HTTPS only", domain.minimumTls,
                    domain.forwardSecrecy ? nil : "no forward secrecy", domain.includesSubdomains ? "subdomains" : nil,
                    domain.pinCount > 0 ? domain.pinCount.counting("pin") : nil,
                ]
                return (domain.host, terms.compactMap { $0 }.joined(separator: ", "))
            }
    }
}

extension Score {
    /// The coverage alone.
    package var withheld: Score {
        var score = self
        (score.overall, score.grade) = (nil, nil)
        score.security = security.map { Part(provisional: $0.provisional) }
        score.release = release.map { Part(provisional: $0.provisional) }
        for name in groups.keys { score.groups[name]?.score = nil }
        return score
    }
}
