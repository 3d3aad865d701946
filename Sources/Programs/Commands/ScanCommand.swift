import Bytes
import IPAScanKit
import Policy
import Report
import Rules
import Time

struct ScanCommand: Command {
    static let usage = Usage(
        name: "scan", operands: "INPUT...", operandCount: 0...Int.max, summary: "Audit one app or many",
        details: """
            An INPUT is an IPA, a .app or .xcarchive folder, a zip of either, a framework, a Mach-O file, - for \
            standard input, or a folder to search for these. One app gives its report, anything else a summary.
            """,
        options: [.format, .output, .outputDir, .profile] + Judge.options + [
            .asOf, .advisories, .showSecrets, .inputsFrom, .shard, .resume, .jobs, .memory, .limit,
        ],
        examples: [
            "ipascan scan Shop.ipa --output report.html",
            "ipascan scan Shop.xcarchive --profile hardened --format json",
            "ipascan scan Shop.ipa --fail-on high --baseline last-release.json --output ipascan.sarif",
            "ipascan scan builds/ --output-dir results --resume",
        ])

    private let inputs: InputList
    private let auditor: Auditor
    private let delivery: Delivery
    /// One app with nothing to store needs no other process.
    private let pool: WorkerPool?

    init(_ arguments: Arguments) throws {
        guard arguments.has(.outputDir) || !arguments.has(.resume) else {
            throw UsageError("--resume needs --output-dir, where the earlier results are")
        }
        inputs = try InputList(arguments)
        let judge = try Judge(arguments, scanning: inputs.paths, isBatch: inputs.isBatch)
        auditor = try Auditor(arguments, policy: judge.policy)
        delivery = try Delivery(arguments, inputs: inputs, judge: judge, asOf: auditor.asOf)
        let needsWorkers = inputs.isBatch || arguments.has(.outputDir) || arguments.has(.memory)
        pool = try needsWorkers ? WorkerPool(arguments, auditor: auditor, delivery: delivery) : nil
    }

    func run() throws -> ExitStatus {
        try delivery.begin()
        if let pool {
            pool.scan(inputs.inputs)
        } else {
            for input in inputs.inputs { delivery.add(input) { try auditor.audit(input.path) } }
        }
        return delivery.finish()
    }
}

extension Auditor {
    package init(_ arguments: Arguments, policy: Policy = Policy()) throws {
        self.init()
        profile = arguments[.profile].flatMap(Profile.init) ?? policy.profile ?? profile
        customRules = policy.customRules
        limits = try arguments.limits()
        showsSecrets = arguments.has(.showSecrets)
        threadCount = try arguments.number(.jobs, in: 1...1024) ?? threadCount
        if let text = arguments[.asOf] {
            guard let day = Timestamp(text) else {
                throw UsageError("--as-of takes a date such as 2026-01-31, not '\(text)'")
            }
            asOf = day
        }
        if let path = arguments[.advisories] {
            do {
                advisories = try Advisories(loading: path)
            } catch {
                throw UsageError("--advisories: \(path): \(error)")
            }
        }
    }
}
