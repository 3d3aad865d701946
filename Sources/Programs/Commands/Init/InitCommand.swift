import Bytes
import CommandSupport
import Platform
import Renderers
import Report
import Scanning
import Text

struct InitCommand: Command {
    static let usage = Usage(
        name: "init", operands: "INPUT", operandCount: 1...1,
        summary: "Write a policy and a baseline, so that only new findings fail the gate",
        details: """
            It writes \(PolicyFile.defaultName) and \(StarterPolicy.baselineName) in the working folder, and replaces \
            neither. Where there is a policy, it writes only the baseline.
            """,
        options: [.profile, .asOf, .advisories, .lockFile, .dsym, .jobs, .limit],
        examples: ["ipascan init Shop.ipa"])

    private let input: String
    /// Nil where the team has none yet.
    private let policyFile: PolicyFile?
    private let baselinePath: String
    private var auditor: Auditor

    init(_ arguments: Arguments) throws {
        input = arguments.operands[0]
        if let app = Environment.absolutePath(input), Environment.absolutePath(".")?.lineage.contains(app) == true {
            throw UsageError("the working folder lies inside \(input); run init in your project's folder")
        }
        policyFile = Self.exists(PolicyFile.defaultName) ? try PolicyFile(loading: PolicyFile.defaultName) : nil
        baselinePath = policyFile?.baselinePath ?? StarterPolicy.baselineName
        guard !Self.exists(baselinePath) else {
            throw UsageError("\(baselinePath) exists already; delete it to record the baseline again")
        }
        auditor = try Auditor(arguments.scanOptions(), policy: (policyFile ?? PolicyFile()).policy)
        auditor.threadCount = try arguments.resources().threadCount
    }

    func run() throws -> ExitStatus {
        let audited = try concerning(input) { try auditor.audit(input) }
        if let cause = audited.incompleteness {
            Console.tell("\(input): nothing was written, since the scan is incomplete: \(cause)")
            return .unreadable
        }
        let report = Judge(policyFile ?? PolicyFile()).applied(to: audited, of: input)

        // The baseline comes first, so that no policy names a file that is missing.
        try write(Format.json.render(report, style: .plain), to: baselinePath)
        var lines = ["Wrote \(baselinePath.inert), with \(Self.tally(of: report))."]
        if policyFile == nil {
            try write(StarterPolicy.text(for: report), to: PolicyFile.defaultName)
            lines.append("Wrote \(PolicyFile.defaultName). Commit both files.")
            lines.append("ipascan scan now fails here on a new finding of severity \(StarterPolicy.failOn) or above.")
        } else if policyFile?.baselinePath == nil {
            lines.append("To use it, add this line to \(PolicyFile.defaultName):")
            lines.append("baseline: \(baselinePath)")
        }
        try Console.print(lines: lines)

        let urgent = report.findings.filter { $0.severity >= StarterPolicy.failOn }.map(\.rule).uniqued()
        if !urgent.isEmpty {
            Console.warn(
                "the baseline keeps these from failing the gate; fix them soon: \(urgent.joined(separator: ", "))")
        }
        return .success
    }

    private func write(_ text: String, to path: String) throws {
        try concerning("cannot write \(path)") { try File.writeAtomically(text, to: path) }
    }

    private static func exists(_ path: String) -> Bool { FileStatus(of: path, followingLinks: false) != nil }

    private static func tally(of report: Report) -> String {
        let counts = Severity.allCases.reversed().compactMap { severity in
            let count = report.findings.count { $0.severity == severity }
            return count == 0 ? nil : "\(count) \(severity)"
        }
        let total = report.findings.count.counting("finding")
        return counts.isEmpty ? total : "\(total) (\(counts.joined(separator: ", ")))"
    }
}
