import Bytes
import Renderers
import Report

/// What became of all the inputs of a run.
package struct RunResult {
    package let summary: BatchSummary
    /// Why the result folder could not be completed.
    package let writeErrors: [ReadError]
    /// About the policy and the baseline.
    package let warnings: [String]
    let folder: ResultFolder?
    /// At least the outline of a report, by its index in the summary.
    let outline: (Int) throws -> Report?
    let report: (Int) throws -> Report?

    /// That of a run which is no batch. Nil if its input gave none.
    package func loneReport() throws -> Report? { try summary.apps.isEmpty ? nil : report(0) }

    /// The whole batch. Its links to reports start from `destination`, the file that it is meant for.
    package func render(as format: Format, style: TerminalStyle, destination: String?) throws -> String {
        let moved = folder?.summary(summary, seenFrom: destination) ?? summary
        return try format.render(Batch(summary: moved, report: format.listsPlaces ? report : outline), style: style)
    }
}
