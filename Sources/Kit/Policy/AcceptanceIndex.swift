import Bytes
import Report
import Text

/// Finds the `accept` entries of a place in one report, without trying each entry on each place.
struct AcceptanceIndex {
    private let entries: [Acceptance]
    /// Positions in `entries`, each as often as it lists the fingerprint.
    private var byFingerprint: [String: [Int]] = [:]
    private var byPath: [String: [Int]] = [:]
    private var others: [Int] = []
    /// Those that more different secrets share than there are entries for. Which of them was meant is not known.
    private var ambiguousFingerprints: Set<String> = []

    /// Of the entries that hold for this app on the report's day: those that suppress places, or else the others.
    init(_ entries: [Acceptance], for report: Report, suppressing: Bool = true) {
        self.entries = entries
        for (position, entry) in entries.enumerated()
        where (entry.reason != nil) == suppressing && entry.applies(to: report.app)
            && !entry.hasExpired(on: report.asOf)
        {
            if let fingerprints = entry.fingerprints {
                for fingerprint in fingerprints { byFingerprint[fingerprint, default: []].append(position) }
            } else if let paths = entry.paths, !paths.contains(where: { $0.includes("*") }) {
                for path in paths { byPath[path, default: []].append(position) }
            } else {
                others.append(position)
            }
        }
        var identities: [String: Set<String>] = [:]
        for place in (report.findings + report.suppressed).flatMap(\.evidence) {
            guard let fingerprint = place.fingerprint, let listed = byFingerprint[fingerprint] else { continue }
            identities[fingerprint, default: []].insert(place.identity ?? fingerprint)
            if identities[fingerprint]?.count ?? 0 > listed.count { ambiguousFingerprints.insert(fingerprint) }
        }
    }

    /// The positions of the entries that cover a place, in order.
    func entries(covering place: Evidence, of finding: Finding) -> [Int] {
        let names = [place.identity, place.fingerprint].compactMap { $0 }.filter { !ambiguousFingerprints.contains($0) }
        let named = names.flatMap { byFingerprint[$0] ?? [] }
        let placed = byPath.isEmpty ? [] : place.path.lineage.flatMap { byPath[$0] ?? [] }
        return (named + placed + others).filter { entries[$0].covers(place, of: finding) }.sorted()
    }

    /// The positions of the entries that list an ambiguous fingerprint.
    var ambiguousEntries: Set<Int> { Set(ambiguousFingerprints.flatMap { byFingerprint[$0] ?? [] }) }
}

/// What became of a policy's `accept` entries, by their positions.
package struct EntryUse: Codable, Sendable {
    var used: Set<Int> = []
    /// Those with a `bundle-id` that some app had.
    var metTheirApp: Set<Int> = []
    var ambiguous: Set<Int> = []

    package init() {}

    package mutating func add(_ other: EntryUse) {
        used.formUnion(other.used)
        metTheirApp.formUnion(other.metTheirApp)
        ambiguous.formUnion(other.ambiguous)
    }
}
