import Bytes
import Platform
import Report
import Time

struct MergeCommand: Command {
    static let usage = Usage(
        name: "merge", operands: "DIR...", operandCount: 1...Int.max,
        summary: "Join the results of shards into one summary and one gate",
        details: """
            Each DIR is the --output-dir of one shard. A shard that is missing or unfinished gives exit status 3. \
            The gate is that of the shards, unless --fail-on or --min-score changes it.
            """,
        options: [.format, .output, .outputDir] + Judge.options,
        examples: [
            "ipascan merge results/shard-* --output-dir results/all --fail-on high",
            "ipascan merge results/shard-* --format sarif",
        ])

    private let arguments: Arguments
    private let folders: [String]

    init(_ arguments: Arguments) throws {
        self.arguments = arguments
        _ = try Outputs(arguments)
        folders = arguments.operands.uniqued { Environment.absolutePath($0) ?? $0 }
        if let output = arguments[.outputDir].flatMap(Environment.absolutePath),
            folders.contains(where: { Environment.absolutePath($0) == output })
        {
            throw UsageError("--output-dir must not be one of the folders to merge")
        }
    }

    func run() throws -> ExitStatus {
        let shards = try ShardSet(folders)
        let parts = shards.parts
        let judge = try Judge(arguments, scanning: [], isBatch: true, earlier: shards.gate)
        let inputs = InputList(numbering: parts.map(\.input), isBatch: true)
        let first = parts.lazy.compactMap { try? $0.report() }.first
        let delivery = try Delivery(arguments, inputs: inputs, judge: judge, asOf: first?.asOf ?? .today)
        try delivery.begin(showingProgress: false)
        var conditions: Set<String> = []
        for (part, input) in zip(parts, inputs.inputs) {
            delivery.add(input) {
                let report = try part.report()
                conditions.insert("ipascan \(report.tool.version), \(report.profile), as of \(report.asOf.day)")
                let checked = Set(report.checks.map(\.rule))
                if let rule = judge.policy.customRules.first(where: { !checked.contains($0.id) }) {
                    throw ReadError(.unsupported, "it was scanned without \(rule.id); give the shards the same policy")
                }
                return report
            }
        }
        if conditions.count > 1 {
            Console.tell("warning: the shards were not scanned alike: " + conditions.sorted().joined(separator: "; "))
        }
        return delivery.finish()
    }
}
