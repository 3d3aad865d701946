import Bytes
import Policy
import Report
import Scanning

/// What became of one input.
package struct AppResult: Codable, Sendable {
    package var app: BatchSummary.App
    var entryUse = EntryUse()
    /// It was a guess of a search, and is no app.
    package var isDropped = false
    package var isResumed = false

    init(_ input: Input, failure: any Error) {
        let error = ReadError(failure)
        app = BatchSummary.App(input: input.path, status: .error)
        app.error = error.reason
        isDropped = input.isGuess && error.code == .notAnApp
    }

    /// The judge has been applied to the report.
    init(_ input: Input, report: Report, judge: Judge) {
        app = BatchSummary.App(input: input.path, status: .error)
        entryUse = judge.policy.entryUse(in: report)
        switch judge.verdict(on: report) {
        case .incomplete(let cause):
            app.error = "incomplete: \(cause)"
        case .failed(let reasons):
            app.status = .failed
            app.takeScores(from: report.score)
            app.failures = reasons
        case .passed:
            app.status = .passed
            app.takeScores(from: report.score)
        }
    }
}
