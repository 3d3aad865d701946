import Bytes
import Platform
import Report
import Scanning
import Text
import Time

/// The apps of several result folders, in the order of a single run. What is missing follows them, as errors.
package struct ShardSet {
    struct Part {
        var input: Input
        let report: () throws -> Report
    }

    private var parts: [Part] = []
    package private(set) var gate = Gate()
    /// The summaries and their reports.
    package private(set) var files: [String] = []

    /// Folders of runs without `--shard` are joined in the order given.
    package init(_ folders: [String]) throws {
        var placed: [(position: Int, part: Part)] = []
        var gaps: [Part] = []
        var model: (folder: String, shard: BatchSummary.Shard?)?
        var seen: [Int: BatchSummary] = [:]
        for folder in folders {
            do {
                let path = ResultFolder(path: folder)[ResultFolder.summaryName]
                let summary = try Self.summary(at: path, in: folder)
                files += [path] + summary.reportPaths(whenStoredAt: path)
                if model == nil { gate = summary.gate }
                let first = model ?? (folder, summary.shard)
                model = first
                guard summary.shard?.count == first.shard?.count,
                    summary.shard?.inputsSha256 == first.shard?.inputsSha256
                else {
                    throw ReadError(
                        .ambiguous, "it was not made from the same inputs and shard count as \(first.folder)")
                }
                guard summary.gate == gate, summary.shard?.policySha256 == first.shard?.policySha256 else {
                    throw ReadError(.ambiguous, "it was not made under the same policy and gate as \(first.folder)")
                }
                if let index = summary.shard?.index {
                    if seen[index] == summary { continue }
                    guard seen[index] == nil else {
                        throw ReadError(.ambiguous, "another folder holds a different result for shard \(index)")
                    }
                    seen[index] = summary
                }
                let batch = Batch(summary: summary, storedAt: path)
                placed += summary.apps.indices.map { (summary.shard?.positions[$0] ?? 0, Part(app: $0, of: batch)) }
            } catch {
                gaps.append(Part(gap: folder, ReadError(error).reason))
            }
        }
        if let count = model?.shard?.count, seen.count < count {
            let missing = (0..<count).filter { seen[$0] == nil }
            let list = missing.prefix(20).map(String.init).joined(separator: ", ") + (missing.count > 20 ? ", …" : "")
            gaps.append(Part(gap: "shard\(missing.count == 1 ? "" : "s") \(list) of \(count)", "missing or unfinished"))
        }
        parts = placed.sorted { $0.position < $1.position }.map(\.part) + gaps
        guard model?.shard != nil else {
            // Separate runs did not know of each other's names.
            for index in parts.indices { parts[index].input.name = "" }
            var paths: Set<[UInt8]> = []
            if let repeated = parts.map(\.input.path).first(where: { !paths.insert(Array($0.utf8)).inserted }) {
                throw UsageError("\(repeated) is in more than one of the folders")
            }
            return
        }
    }

    package var inputs: InputList { InputList(numbering: parts.map(\.input), isBatch: true) }

    /// The day on which the shards were judged.
    package var asOf: Timestamp { parts.lazy.compactMap { try? $0.report() }.first?.asOf ?? .today }

    /// Hands each stored report to a collector of `inputs`.
    package func merge(into collector: ResultCollector, warn: (String) -> Void) {
        var conditions: Set<String> = []
        for (part, input) in zip(parts, inputs.inputs) {
            collector.add(input) {
                let report = try part.report()
                conditions.insert("ipascan \(report.tool.version), \(report.profile), as of \(report.asOf.day)")
                let checked = Set(report.checks.map(\.rule))
                if let rule = collector.judge.policy.customRules.first(where: { !checked.contains($0.id) }) {
                    throw ReadError(.unsupported, "it was scanned without \(rule.id); give the shards the same policy")
                }
                return report
            }
        }
        if conditions.count > 1 {
            warn("the shards were not scanned alike: " + conditions.sorted().joined(separator: "; "))
        }
    }

    private static func summary(at path: String, in folder: String) throws -> BatchSummary {
        guard FileStatus(of: folder)?.kind == .folder else { throw ReadError(.system, "there is no such folder") }
        guard FileStatus(of: path) != nil else {
            throw ReadError(.truncated, "it has no \(ResultFolder.summaryName), so its scan did not finish")
        }
        let summary = try BatchSummary(loading: path)
        if let shard = summary.shard,
            InputList.Shard(index: shard.index, count: shard.count) == nil
                || shard.positions.count != summary.apps.count
        {
            throw ReadError(.malformed, "the shard in its \(ResultFolder.summaryName) is not valid")
        }
        return summary
    }
}

extension ShardSet.Part {
    fileprivate init(app index: Int, of batch: Batch) {
        let app = batch.summary.apps[index]
        self.init(input: Input(app.input)) {
            guard let report = try batch.report(index) else {
                throw ReadError(.system, app.error ?? "its report was not stored; scan with --output-dir")
            }
            return report
        }
        let name = app.report?.fileName.removing(suffix: ".json") ?? ""
        input.name = ["summary", "index"].contains(name.asciiLowercased) ? "" : name
    }

    fileprivate init(gap: String, _ reason: String) {
        self.init(input: Input(gap)) { throw ReadError(.system, reason) }
    }
}
