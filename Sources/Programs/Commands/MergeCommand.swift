import Batches
import Bytes
import CommandSupport
import Platform
import Scanning
import Time

struct MergeCommand: Command {
    static let usage = Usage(
        name: "merge", operands: "DIR...", operandCount: 1...Int.max,
        summary: "Join the results of shards into one summary and one gate",
        details: """
            Each DIR is the --output-dir of one shard. A shard that is missing or unfinished gives exit status 3. \
            The gate is that of the shards, unless an option changes it.
            """,
        options: [.format, .output, .outputDir] + Option.judging,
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
        let judge = try arguments.judge(scanning: [], isBatch: true, earlier: shards.gate)
        let delivery = try Delivery(
            arguments, inputs: shards.inputs, sources: shards.files, judge: judge, showsProgress: false)
        return try delivery.run(asOf: shards.asOf) { shards.merge(into: delivery.collector, warn: Console.warn) }
    }
}
