import Report

/// The places that earlier reports held.
package struct Baseline: Codable, Sendable {
    private struct App: Codable, Sendable {
        let input: String?
        /// In stripped code two places may share a fingerprint, so each is listed as often as it occurs.
        let fingerprints: [String]
    }

    private var appsByIdentity: [String: [App]] = [:]
    /// Whether it stands for whatever app is scanned, as one report does for one input.
    private var fitsAnyApp = false

    package init() {}

    package init(forAnyApp report: Report) {
        add(report, input: nil)
        fitsAnyApp = true
    }

    package mutating func add(_ report: Report, input: String?) {
        // What was accepted only for a time must count once that time is over.
        let known = report.findings + report.suppressed.filter { $0.acceptedUntil == nil }
        let fingerprints = known.flatMap { $0.evidence.compactMap(\.fingerprint) }
        appsByIdentity[report.identity, default: []].append(App(input: input, fingerprints: fingerprints))
    }

    /// Sets `new` on every place. Fingerprints recur between apps, so an app that the baseline lacks is all new.
    package func mark(_ report: inout Report, input: String) {
        let candidates = (fitsAnyApp ? appsByIdentity.values.first : appsByIdentity[report.identity]) ?? []
        let known = (candidates.first { $0.input == input } ?? candidates.last)?.fingerprints ?? []
        var unmatched = Dictionary(known.map { ($0, 1) }, uniquingKeysWith: +)
        // The least severe go first, so that of two places with one fingerprint the worse counts as the new one.
        for index in report.findings.indices.reversed() {
            report.findings[index].evidence.editEach { place in
                place.new = unmatched[place.fingerprint ?? "", default: 0] <= 0
                unmatched[place.fingerprint ?? ""]? -= 1
            }
        }
    }
}

extension Report {
    fileprivate var identity: String { app.bundleId ?? input.name }
}
