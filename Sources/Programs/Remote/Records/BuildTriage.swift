import Bytes
import Report
import Time

/// A team's decisions, as they stand for one build on one day.
struct BuildTriage {
    /// Why a decision does not hold, so that its place needs another look.
    enum Lapse: String {
        case expired
        case moreSevere = "more-severe"
        /// More places look alike than were judged, and which of them are new is not known.
        case morePlaces = "more-places"
    }

    struct Entry {
        let place: PlaceGroup
        let decision: Decision
        let lapse: Lapse?
    }

    /// For each place that has a decision, in the report's order.
    let entries: [Entry]
    /// By the names of their places.
    private let holding: [String: Decision]

    /// `decisions` come oldest first. They are held against the report as it was found, which no client can shape.
    init(_ decisions: [Decision], for found: Report, on day: Timestamp) {
        let latest = Dictionary(decisions.map { ($0.subject.name, $0) }) { _, later in later }
        let groups = decisions.isEmpty ? [] : PlaceGroup.all(in: found)
        let countsByFingerprint = Dictionary(groups.map { ($0.fingerprint, $0.count) }, uniquingKeysWith: +)
        entries = groups.compactMap { place in
            // A report of version 0.1 has no identities, so a decision on one goes by the fingerprint.
            guard let decision = latest[place.name] ?? latest[place.fingerprint], decision.state != .open else {
                return nil
            }
            let count = latest[place.name] == nil ? countsByFingerprint[place.fingerprint] ?? 0 : place.count
            return Entry(place: place, decision: decision, lapse: decision.lapse(on: day, place.severity, count: count))
        }
        holding = Dictionary(
            uniqueKeysWithValues: entries.filter { $0.lapse == nil }.map { ($0.place.name, $0.decision) })
    }

    /// The last day on which all that holds now still does.
    var firstExpiry: Timestamp? { holding.values.compactMap(\.expires).min() }

    private func decision(on place: Evidence) -> Decision? {
        (place.identity ?? place.fingerprint).flatMap { holding[$0] }
    }

    /// Notes each decision on its place, moves false positives and accepted places to `suppressed`, and scores again.
    func apply(to report: inout Report) {
        guard !holding.isEmpty else { return }
        func suppressor(of place: Evidence) -> Decision? {
            decision(on: place).flatMap { $0.state.suppresses ? $0 : nil }
        }
        var standing: [Finding] = []
        for var finding in report.findings {
            finding.evidence.editEach { place in
                guard let decision = decision(on: place) else { return }
                let note = decision.note.isEmpty ? nil : decision.note
                place.triage = Triage(state: Triage.State(rawValue: decision.state.rawValue), note: note)
            }
            let decisions = finding.evidence.compactMap(suppressor).uniqued(by: \.wording)
            for decision in decisions {
                var part = finding
                part.evidence = finding.evidence.filter { suppressor(of: $0)?.wording == decision.wording }
                part.evidence.editEach { $0.new = nil }
                part.cost = 0
                part.reason = decision.reason
                part.acceptedUntil = decision.expires
                report.suppressed.append(part)
            }
            finding.evidence.removeAll { suppressor(of: $0) != nil }
            if !finding.evidence.isEmpty { standing.append(finding) }
        }
        report.findings = standing
        report.suppressed.sort(by: Finding.worstFirst)
        report.rescore()
        // It was reached without these decisions. The client judges again.
        report.gate = nil
    }
}

extension Decision {
    fileprivate func lapse(on day: Timestamp, _ severity: Severity, count: Int) -> BuildTriage.Lapse? {
        if let expires, expires < day { return .expired }
        if severity > subject.severity { return .moreSevere }
        return count > subject.count ? .morePlaces : nil
    }

    fileprivate var reason: String { "\(state == .accepted ? "Accepted" : "False positive") by \(author): \(note)" }

    /// Places whose decisions read the same stay in one finding.
    fileprivate var wording: String { "\(expires?.secondsSince1970 ?? 0) \(reason)" }
}

extension PlaceGroup {
    static func all(in report: Report) -> [PlaceGroup] {
        var groups: [PlaceGroup] = []
        var positions: [String: Int] = [:]
        for finding in report.findings + report.suppressed {
            for place in finding.evidence {
                guard let fingerprint = place.fingerprint else { continue }
                if let position = positions[place.identity ?? fingerprint] {
                    groups[position].count += 1
                    groups[position].severity = max(groups[position].severity, finding.severity)
                } else {
                    positions[place.identity ?? fingerprint] = groups.count
                    groups.append(
                        PlaceGroup(
                            fingerprint: fingerprint, identity: place.identity, rule: finding.rule, path: place.path,
                            severity: finding.severity, count: 1))
                }
            }
        }
        return groups
    }
}
