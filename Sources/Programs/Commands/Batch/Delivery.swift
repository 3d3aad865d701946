import Bytes
import Platform
import Renderers
import Report
import Text
import Time

/// Takes the report of each input, from any thread, and ends the run: every output, the last line, the exit status.
package final class Delivery: Sendable {
    private struct State {
        var results: [Int: (result: AppResult, text: Range<Int>?)] = [:]
        /// Reports wait in a file that has no name, so that memory stays flat.
        var spool: File?
        var loneReport: Report?
        var progress: Progress?
    }

    let judge: Judge
    let folder: ResultFolder?
    private let inputs: InputList
    private let outputs: Outputs
    private let asOf: Timestamp
    private let state = Monitor(State())

    package init(_ arguments: Arguments, inputs: InputList, judge: Judge, asOf: Timestamp) throws {
        (self.inputs, self.judge, self.asOf) = (inputs, judge, asOf)
        outputs = try Outputs(arguments)
        folder = arguments[.outputDir].map(ResultFolder.init)
    }

    /// Whether an outline is too little to keep of each report.
    var needsWholeReports: Bool { folder == nil && (!inputs.isBatch || outputs.formats.contains(where: \.listsPlaces)) }

    /// Call it before the first `add`.
    package func begin(showingProgress: Bool = true) throws {
        try folder?.prepare()
        guard inputs.isBatch, showingProgress else { return }
        let progress = Progress(total: inputs.inputs.count)
        progress.begin()
        state.update { $0.progress = progress }
    }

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
            state.progress?.advance(past: result)
        }
    }

    package func finish() -> ExitStatus {
        let state = state.update { $0 }
        state.progress?.clear()
        let kept: [(position: Int, result: AppResult, text: Range<Int>?)] = inputs.inputs.compactMap { input in
            let missing = AppResult(input, failure: ReadError(.system, "it was not scanned"))
            let (result, text) = state.results[input.position] ?? (missing, nil)
            return result.isDropped ? nil : (position: input.position, result: result, text: text)
        }
        var summary = BatchSummary(apps: kept.map(\.result.app))
        (summary.gate, summary.shard) = (judge.gate, inputs.shard)
        summary.shard?.policySha256 = judge.policyText.digest.hex
        summary.shard?.positions = kept.map(\.position)

        let spooled = Batch(summary: summary) { index in
            guard let range = kept[index].text, let spool = state.spool else { return state.loneReport }
            var bytes = [UInt8](repeating: 0, count: range.count)
            try bytes.withUnsafeMutableBytes { try spool.read(into: $0, at: range.lowerBound) }
            return try JSON.decode(Report.self, from: bytes)
        }
        let whole = folder.map { Batch(summary: summary, storedAt: $0[ResultFolder.summaryName]) } ?? spooled
        var status = folder?.finish(summary: summary) { try Format.html.render(spooled) } ?? .success
        if inputs.isBatch {
            let outcome = outputs.writeEach { format, style, path in
                let moved = folder?.summary(summary, seenFrom: path) ?? summary
                return try format.render(
                    Batch(summary: moved, report: (format.listsPlaces ? whole : spooled).report), style: style)
            }
            status = max(status, outcome)
        } else {
            let failure = ExitStatus.reporting {
                guard let report = try state.loneReport ?? whole.report(0) else { return }
                status = max(status, outputs.write { try $0.render(report, style: $1) })
            }
            status = max(status, failure)
        }

        let sawAll = inputs.shard == nil && !summary.apps.contains { $0.status == .error }
        judge.warn(on: asOf, usedEntries: sawAll ? Set(kept.flatMap(\.result.usedEntries)) : nil)
        return max(status, conclude(summary.apps, wroteAll: status == .success))
    }

    /// Prints the last line.
    private func conclude(_ apps: [BatchSummary.App], wroteAll: Bool) -> ExitStatus {
        func account(_ some: [BatchSummary.App], _ what: String) -> String? {
            guard let first = some.first else { return nil }
            let cause = first.error ?? first.failures.joined(separator: "; ")
            guard inputs.isBatch else {
                return first.error == nil ? "gate failed: \(cause)" : "\(first.input): \(cause)"
            }
            let example = "\(some.count > 1 ? "first " : "")\(first.input): \(cause.shortened(to: 300))"
            return "\(what) \(some.count) of \(apps.count.counting("input")) (\(example))"
        }
        if apps.isEmpty, inputs.shard == nil {
            Console.tell("no iOS app was found")
            return .unreadable
        }
        let failed = account(apps.filter { $0.status == .failed }, "gate failed for")
        let unread = account(apps.filter { $0.status == .error }, "no complete result for")
        if unread != nil || failed != nil {
            Console.tell(
                [wroteAll ? nil : "a result could not be written", unread, failed].compactMap { $0 }.joined(
                    separator: "; "))
        } else if judge.gate.isSet, wroteAll {
            Console.tell("gate passed")
        }
        return unread != nil ? .unreadable : failed != nil ? .gateFailed : .success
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
    var listsPlaces: Bool { ![.terminal, .json, .html, .markdown].contains(self) }
}
