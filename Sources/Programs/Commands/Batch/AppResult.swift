import Bytes
import Renderers
import Report

/// What became of one input.
struct AppResult: Codable, Sendable {
    var app: BatchSummary.App
    /// The policy's `accept` entries that fit it.
    var usedEntries: [Int] = []
    /// It was a guess of a search, and is no app.
    var isDropped = false
    var isResumed = false

    init(_ input: Input, failure: any Error) {
        let error = ReadError(failure)
        app = BatchSummary.App(input: input.path, status: .error)
        app.error = error.reason
        isDropped = input.isGuess && error.code == .notAnApp
    }

    /// The judge has been applied to the report.
    init(_ input: Input, report: Report, judge: Judge) {
        app = BatchSummary.App(input: input.path, status: .error)
        usedEntries = judge.policy.entriesUsed(by: report)
        if let cause = report.incompleteness {
            app.error = "incomplete: \(cause)"
        } else {
            app.score = report.score.overall
            app.failures = judge.gate.failures(of: report)
            app.status = app.failures.isEmpty ? .passed : .failed
        }
    }
}
