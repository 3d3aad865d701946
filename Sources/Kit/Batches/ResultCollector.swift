import Bytes
import Platform
import Policy
import Renderers
import Report
import Scanning
import Time

/// Takes the report of each input, from any thread, and makes the result of the run.
package final class ResultCollector: Sendable {
    private struct State {
        var results: [Int: (result: AppResult, text: Range<Int>?)] = [:]
        /// Reports wait in a file that has no name, so that memory stays flat.
        var spool: File?
        var loneReport: Report?
    }

    package let inputs: InputList
    let judge: Judge
    /// Where each report is stored as it comes.
    let folder: ResultFolder?
    /// It gets the results only if the gate holds, since it is the baseline.
    private let baselineFolder: ResultFolder?
    /// Whether an outline is too little to keep of each report.
    let needsWholeReports: Bool
    /// Whether any output shows the instructions at a place.
    let showsCode: Bool
    private let onResult: @Sendable (AppResult) -> Void
    private let state = Monitor(State())

    /// `formats` are those in which the result will be wanted. `onResult` is called for one input at a time.
    package init(
        inputs: InputList, judge: Judge, folder: ResultFolder?, folderHoldsBaseline: Bool, formats: [Format],
        onResult: @escaping @Sendable (AppResult) -> Void
    ) {
        self.inputs = inputs
        self.judge = judge
        self.folder = folderHoldsBaseline ? folder?.latest : folder
        baselineFolder = folderHoldsBaseline ? folder : nil
        self.onResult = onResult
        showsCode = folder != nil || formats.contains(.json) || formats.contains(.html)
        needsWholeReports = folder == nil && (!inputs.isBatch || formats.contains(where: \.listsPlaces))
    }

    /// Call it before the first `add`.
    package func begin() throws { try folder?.prepare() }

    /// Applies the policy, the baseline and the gate to a finished report. An error costs this input only.
    package func add(_ input: Input, report finished: () throws -> Report) {
        do {
            if let problem = input.problem { throw ReadError(.system, problem) }
            let report = judge.applied(to: try finished(), of: input.path)
            var result = AppResult(input, report: report, judge: judge)
            folder?.store(report, of: input, noting: &result)
            guard inputs.isBatch else {
                state.update { $0.loneReport = report }
                return record(result, text: [], for: input)
            }
            record(result, text: Array(try JSON.text(of: needsWholeReports ? report : report.outline).utf8), for: input)
        } catch {
            record(AppResult(input, failure: error), text: [], for: input)
        }
    }

    /// `text` is the JSON of the report or its outline, and empty if there is none.
    func record(_ given: AppResult, text: [UInt8], for input: Input) {
        if given.app.report == nil, !given.isDropped { folder?.discardReports(of: input) }
        state.update { state in
            var (result, range) = (given, Range<Int>?.none)
            do {
                if !text.isEmpty { range = try Self.spool(text, in: &state) }
            } catch {
                result = AppResult(input, failure: ReadError(.system, "its report cannot be kept in TMPDIR: \(error)"))
            }
            state.results[input.position] = (result, range)
            onResult(result)
        }
    }

    /// Completes the folder, if there is one. `asOf` is the day of the scans.
    package func finish(asOf: Timestamp) -> RunResult {
        let state = state.update { $0 }
        let kept: [(position: Int, result: AppResult, text: Range<Int>?)] = inputs.inputs.compactMap { input in
            let missing = AppResult(input, failure: ReadError(.system, "it was not scanned"))
            let (result, text) = state.results[input.position] ?? (missing, nil)
            return result.isDropped ? nil : (position: input.position, result: result, text: text)
        }
        var summary = BatchSummary(apps: kept.map(\.result.app))
        (summary.gate, summary.shard) = (judge.gate, inputs.shard)
        summary.shard?.policySha256 = judge.policyFile.text.digest.hex
        summary.shard?.positions = kept.map(\.position)

        let spooled = Batch(summary: summary) { index in
            guard let range = kept[index].text, let spool = state.spool else { return state.loneReport }
            var bytes = [UInt8](repeating: 0, count: range.count)
            try bytes.withUnsafeMutableBytes { try spool.read(into: $0, at: range.lowerBound) }
            return try JSON.decode(Report.self, from: bytes)
        }
        let whole = folder.map { Batch(summary: summary, storedAt: $0[ResultFolder.summaryName]) } ?? spooled
        var writeErrors = folder?.finish(summary: summary) { try Format.html.render(spooled) } ?? []
        var warnings = judge.policyFile.warnings(
            on: asOf, use: kept.reduce(into: EntryUse()) { $0.add($1.result.entryUse) },
            sawAllApps: inputs.shard == nil && !summary.apps.contains { $0.status == .error })
        var finalFolder = folder
        if let baselineFolder, let folder {
            if summary.hasPassed {
                writeErrors += baselineFolder.takeOver(summary, from: folder) { try Format.html.render(spooled) }
                finalFolder = baselineFolder
            } else {
                warnings.append(
                    "\(baselineFolder.path) holds the baseline, and is replaced only when the gate holds; "
                        + "the results are in \(folder.path)")
            }
        }
        return RunResult(
            summary: summary, writeErrors: writeErrors, warnings: warnings, folder: finalFolder,
            outline: spooled.report, report: { try state.loneReport ?? whole.report($0) })
    }

    private static func spool(_ text: [UInt8], in state: inout State) throws -> Range<Int> {
        let spool = try state.spool ?? File.unlinked()
        state.spool = spool
        let start = try spool.status.size
        try text.withView(spool.write)
        return start..<start + text.count
    }
}

extension Format {
    /// The others show a batch as a table, for which outlines suffice.
    package var listsPlaces: Bool { ![.terminal, .json, .html, .markdown].contains(self) }
}
