import Report

/// The places that earlier reports held.
package struct Baseline: Codable, Sendable {
    private struct App: Codable, Sendable {
        let input: String?
        let places: KnownPlaces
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
        let places = KnownPlaces(known, predatesFlows: report.surface == nil)
        appsByIdentity[report.identity, default: []].append(App(input: input, places: places))
    }

    /// Sets `new` on every place. Fingerprints recur between apps, so an app that the baseline lacks is all new.
    package func mark(_ report: inout Report, input: String) {
        let candidates = (fitsAnyApp ? appsByIdentity.values.first : appsByIdentity[report.identity]) ?? []
        let known = (candidates.first { $0.input == input } ?? candidates.last)?.places ?? KnownPlaces([])
        var answers = known.recognise(report.findings).makeIterator()
        report.findings.editEach { finding in finding.evidence.editEach { $0.new = answers.next() != true } }
    }
}

extension Report {
    fileprivate var identity: String { app.bundleId ?? input.name }
}
