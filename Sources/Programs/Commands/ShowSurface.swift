import Bytes
import CommandSupport
import Renderers
import Report
import Scanning

/// `ipascan show surface` and `show flows`, which need a whole audit, where the other things to show need one file.
struct ShowSurface {
    private let listsFlows: Bool
    private let input: String
    private let auditor: Auditor

    init(_ arguments: Arguments) throws {
        let subject = arguments.operands[0]
        guard arguments.operands.count == 2 else { throw UsageError("show \(subject) takes no PATH") }
        listsFlows = subject == "flows"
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
        let style = Console.style
        try Console.print(
            listsFlows
                ? TerminalFlows(report: report, style: style).text : TerminalSurface(report: report, style: style).text)
        guard let cause = report.incompleteness else { return .success }
        Console.tell("\(input): incomplete: \(cause)")
        return .unreadable
    }
}
