import Batches
import Bytes
import Platform
import Report
import Scanning
import Text
import Time

/// The user's view of a run: its progress, every output, the last line and the exit status.
package struct Delivery {
    package let collector: ResultCollector
    private let outputs: Outputs
    /// Those that would replace the baseline.
    private let baselineOutputs: [String]
    private let progress: Monitor<Progress>?

    private var isBatch: Bool { collector.inputs.isBatch }

    /// `sources` are the files that the reports come from, where those are not the inputs themselves.
    package init(
        _ arguments: Arguments, inputs: InputList, sources: [String]? = nil, judge: Judge, showsProgress: Bool
    ) throws {
        outputs = try Outputs(arguments)
        let folder = arguments[.outputDir].map(ResultFolder.init(path:))
        let folderFiles = folder?.files(for: inputs) ?? []
        let apps = inputs.inputs.filter { $0.problem == nil }.map(\.path)
        try ReadFiles((sources ?? apps) + arguments.settingsPaths(of: judge))
            .refuse(replacing: outputs.paths + folderFiles)
        let baseline = ReadFiles(judge.baselinePaths)
        baselineOutputs = outputs.paths.filter(baseline.includes)

        let progress = inputs.isBatch && showsProgress ? Monitor(Progress(total: inputs.inputs.count)) : nil
        self.progress = progress
        collector = ResultCollector(
            inputs: inputs, judge: judge, folder: folder,
            folderHoldsBaseline: folderFiles.contains(where: baseline.includes), formats: outputs.formats
        ) { result in
            progress?.update { $0.advance(past: result) }
        }
    }

    /// `collect` hands the reports to the collector.
    package func run(asOf: Timestamp, collect: () throws -> Void) throws -> ExitStatus {
        try collector.begin()
        progress?.update { $0.begin() }
        try collect()
        progress?.update { $0.clear() }

        let result = collector.finish(asOf: asOf)
        for error in result.writeErrors { Console.tell(error.reason) }
        let status = max(result.writeErrors.isEmpty ? .success : .unreadable, write(result))
        result.warnings.forEach(Console.warn)
        return max(status, conclude(result.summary, wroteAll: status == .success))
    }

    private func write(_ result: RunResult) -> ExitStatus {
        // A baseline that took in the new places would let the same build pass on its next try.
        let withheld = result.summary.hasPassed ? [] : baselineOutputs
        for path in withheld { Console.warn("\(path) is the baseline, and is replaced only when the gate holds") }
        let outputs = outputs.without(withheld)
        if isBatch { return outputs.writeEach { try result.render(as: $0, style: $1, destination: $2) } }
        var status = ExitStatus.success
        let failure = ExitStatus.reporting {
            guard let report = try result.loneReport() else { return }
            status = outputs.write { try $0.render(report, style: $1) }
        }
        return max(status, failure)
    }

    /// Prints the last line.
    private func conclude(_ summary: BatchSummary, wroteAll: Bool) -> ExitStatus {
        let apps = summary.apps
        func account(_ some: [BatchSummary.App], _ what: String) -> String? {
            guard let first = some.first else { return nil }
            let cause = first.error ?? first.failures.joined(separator: "; ")
            guard isBatch else {
                return first.error == nil ? "gate failed: \(cause)" : "\(first.input): \(cause)"
            }
            let example = "\(some.count > 1 ? "first " : "")\(first.input): \(cause.shortened(to: 300))"
            return "\(what) \(some.count) of \(apps.count.counting("input")) (\(example))"
        }
        if apps.isEmpty, summary.shard == nil {
            Console.tell("no iOS app was found")
            return .unreadable
        }
        let failed = account(apps.filter { $0.status == .failed }, "gate failed for")
        let unread = account(apps.filter { $0.status == .error }, "no complete result for")
        if unread != nil || failed != nil {
            Console.tell(
                [wroteAll ? nil : "a result could not be written", unread, failed].compactMap { $0 }.joined(
                    separator: "; "))
        } else if summary.gate.isSet, wroteAll {
            Console.tell("gate passed")
        }
        return unread != nil ? .unreadable : failed != nil ? .gateFailed : .success
    }
}
