import Batches
import CommandSupport
import Scanning
import Time

struct ScanCommand: Command {
    static let usage = Usage(
        name: "scan", operands: "INPUT...", operandCount: 0...Int.max, summary: "Audit one app or many",
        details: """
            An INPUT is an IPA, a .app or .xcarchive folder, a zip of either, a framework, a Mach-O file, - for \
            standard input, or a folder to search for these. One app gives its report, anything else a summary.
            """,
        options: [.format, .output, .all, .outputDir, .profile] + Option.judging + [
            .asOf, .advisories, .lockFile, .dsym, .sourceRoot, .showSecrets, .inputsFrom, .shard, .resume, .jobs,
            .memory, .limit,
        ],
        examples: [
            "ipascan scan Shop.ipa --output report.html",
            "ipascan scan Shop.xcarchive --profile hardened --format json",
            "ipascan scan Shop.ipa --fail-on high --baseline last-release.json --output ipascan.sarif",
            "ipascan scan builds/ --output-dir results --resume",
        ])

    private let options: ScanOptions
    private let delivery: Delivery
    private let scan: ScanRun

    init(_ arguments: Arguments) throws {
        guard arguments.has(.outputDir) || !arguments.has(.resume) else {
            throw UsageError("--resume needs --output-dir, where the earlier results are")
        }
        let inputs = try arguments.inputList()
        let judge = try arguments.judge(scanning: inputs.paths, isBatch: inputs.isBatch)
        options = try arguments.scanOptions()
        delivery = try Delivery(arguments, inputs: inputs, judge: judge, showsProgress: true)
        scan = try ScanRun(options, resources: arguments.resources(), collector: delivery.collector)
    }

    func run() throws -> ExitStatus { try delivery.run(asOf: options.asOf, collect: scan.run) }
}
