import Bytes
import CommandSupport
import Renderers
import Report
import Scanning

struct DiffCommand: Command {
    static let usage = Usage(
        name: "diff", operands: "OLD NEW", operandCount: 2...2, summary: "Show what a release changed",
        details:
            "Each side is an app or a JSON report. An app is scanned with the profile of the report beside it, if any.",
        options: [
            .format(Format.forDiffs.map(\.rawValue)), .output, .all, .profile, .config, .asOf, .advisories,
            .showSecrets,
            .jobs, .limit,
        ],
        examples: [
            "ipascan diff Shop-1.1.ipa Shop-1.2.ipa",
            "ipascan diff last-release.json Shop.ipa --format markdown --output changes.html",
        ])

    private let inputs: [String]
    private var auditor: Auditor
    private let judge: Judge
    private let isProfileGiven: Bool
    private let outputs: Outputs

    init(_ arguments: Arguments) throws {
        inputs = arguments.operands
        guard inputs != ["-", "-"] else { throw UsageError("only one side can come from standard input") }
        judge = Judge(try arguments.policyFile(scanning: inputs))
        auditor = try Auditor(arguments.scanOptions(), policy: judge.policy)
        auditor.threadCount = try arguments.resources().threadCount
        isProfileGiven = arguments.has(.profile)
        outputs = try Outputs(arguments, allowing: Format.forDiffs)
        try ReadFiles(inputs + arguments.settingsPaths(of: judge)).refuse(replacing: outputs.paths)
    }

    func run() throws -> ExitStatus {
        let stored = try inputs.map { StoredResult.mayBe(at: $0) ? try Report(loading: $0) : nil }
        for (input, report) in zip(inputs, stored) where !auditor.showsSecrets { report?.warnOfSecrets(in: input) }
        var auditor = auditor
        if !isProfileGiven, let report = stored.compactMap({ $0 }).first { auditor.profile = report.profile }
        let reports: [Report] = try zip(inputs, stored).map { input, report in
            if let report { return report }
            return judge.applied(to: try concerning(input) { try auditor.audit(input) }, of: input)
        }
        let diff = ReleaseDiff(from: reports[0], to: reports[1])
        let status = outputs.write { try $0.render(diff, style: $1) }
        for (input, report) in zip(inputs, reports) {
            if let cause = report.incompleteness { Console.tell("\(input): incomplete: \(cause)") }
        }
        return reports.allSatisfy(\.complete) ? status : .unreadable
    }
}
