/// The places of one report, among which those of another look for their counterparts. Each serves one place at most,
/// since in stripped code many look alike.
package struct KnownPlaces: Codable, Sendable {
    private struct Place: Codable, Sendable {
        let rule: String
        let fingerprint: String
        let identity: String?
        let severity: Severity
        let isFlow: Bool

        static func all(in findings: [Finding]) -> [Place] {
            findings.flatMap { finding in
                finding.evidence.map {
                    Place(
                        rule: finding.rule, fingerprint: $0.fingerprint ?? $0.path, identity: $0.identity,
                        severity: finding.severity, isFlow: $0.source != nil)
                }
            }
        }
    }

    private struct Key: Hashable {
        let rule: String
        let name: String
        let severity: Severity
    }

    private let places: [Place]
    private let predatesFlows: Bool

    /// A flow that is rated above what a report without flows guessed there shows a better scanner, not a worse app.
    package init(_ findings: [Finding], predatesFlows: Bool = false) {
        places = Place.all(in: findings)
        self.predatesFlows = predatesFlows
    }

    /// For each place of `findings`, in order, whether it has a counterpart here. One that is more severe than its
    /// counterpart has none, unless `ignoringSeverity`.
    package func recognise(_ findings: [Finding], ignoringSeverity: Bool = false) -> [Bool] {
        let sought = Place.all(in: findings)
        // The least severe go first, so that of two that look alike the worse counts as the new one.
        let order = Severity.allCases.flatMap { severity in sought.indices.filter { sought[$0].severity == severity } }
        var isKnown = [Bool](repeating: false, count: sought.count)
        var isTaken = [Bool](repeating: false, count: places.count)

        func pair(by knownName: (Place) -> String?, and soughtName: (Place) -> String?) {
            var waiting: [Key: [Int]] = [:]
            for (index, place) in places.enumerated() where !isTaken[index] {
                guard let name = knownName(place) else { continue }
                waiting[Key(rule: place.rule, name: name, severity: place.severity), default: []].append(index)
            }
            for index in order where !isKnown[index] {
                let place = sought[index]
                guard let name = soughtName(place) else { continue }
                let mayRise = ignoringSeverity || (predatesFlows && place.isFlow)
                for severity in Severity.allCases.drop(while: { !mayRise && $0 != place.severity }) {
                    guard let counterpart = waiting[Key(rule: place.rule, name: name, severity: severity)]?.popLast()
                    else { continue }
                    isTaken[counterpart] = true
                    isKnown[index] = true
                    break
                }
            }
        }
        pair(by: { $0.identity ?? $0.fingerprint }, and: { $0.identity ?? $0.fingerprint })
        // Reports of the first release have no identities, so against those the fingerprint decides.
        pair(by: { $0.identity == nil ? $0.fingerprint : nil }, and: \.fingerprint)
        pair(by: \.fingerprint, and: { $0.identity == nil ? $0.fingerprint : nil })
        return isKnown
    }
}
