import Bytes
import CommandSupport
import Renderers
import Report
import Scanning

/// `ipascan show flows`, which needs a whole audit, where the other things to show need one file.
struct ShowFlows {
    private let input: String
    private let auditor: Auditor

    init(_ arguments: Arguments) throws {
        guard arguments.operands.count == 2 else { throw UsageError("show flows takes no PATH") }
        input = arguments.operands[1]
        auditor = try Auditor(arguments.scanOptions())
    }

    func run() throws -> ExitStatus {
        let report: Report
        if StoredResult.mayBe(at: input) {
            report = try Report(loading: input)
            report.warnOfSecrets(in: input)
        } else {
            report = try concerning(input) { try auditor.audit(input) }
        }
        try Console.print(TerminalFlows(report: report, style: Console.style).text)
        guard let cause = report.incompleteness else { return .success }
        Console.tell("\(input): incomplete: \(cause)")
        return .unreadable
    }
}
