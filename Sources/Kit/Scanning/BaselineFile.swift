import Bytes
import Policy
import Report

/// A baseline from a stored report, or from the summary of a batch with the reports beside it.
package struct BaselineFile {
    package private(set) var baseline = Baseline()
    /// All that it was read from.
    package private(set) var paths: [String]

    package init(loading path: String, isForBatch: Bool) throws {
        paths = [path]
        switch try StoredResult(loading: path) {
        case .report(let report):
            if isForBatch { baseline.add(report, input: nil) } else { baseline = Baseline(forAnyApp: report) }
        case .summary(let summary):
            guard !summary.apps.contains(where: { $0.report == nil && $0.status != .error }) else {
                throw ReadError(.unsupported, "\(path): this summary names no reports; make it with --output-dir")
            }
            let batch = Batch(summary: summary, storedAt: path)
            for (index, app) in summary.apps.enumerated() {
                if let report = try batch.report(index) { baseline.add(report, input: app.input) }
            }
            paths += summary.reportPaths(whenStoredAt: path)
        }
    }
}
