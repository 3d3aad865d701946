import Batches
import Bytes
import CommandSupport
import Renderers
import Report
import Scanning
import Text

struct RenderCommand: Command {
    static let usage = Usage(
        name: "render", operands: "REPORT.json", operandCount: 1...1,
        summary: "Write a stored report in another format",
        details: "It takes the JSON report of one app, or the summary.json of a batch with the reports beside it.",
        options: [.format, .output, .all],
        examples: [
            "ipascan render report.json --output report.html --output report.sarif",
            "ipascan render results/summary.json --format markdown",
        ])

    private let path: String
    private let outputs: Outputs

    init(_ arguments: Arguments) throws {
        path = arguments.operands[0]
        outputs = try Outputs(arguments)
        try ReadFiles([path]).refuse(replacing: outputs.paths)
    }

    func run() throws -> ExitStatus {
        switch try StoredResult(loading: path) {
        case .report(let report):
            report.warnOfSecrets(in: path)
            return outputs.write { try $0.render(report, style: $1) }
        case .summary(let summary):
            try ReadFiles(summary.reportPaths(whenStoredAt: path)).refuse(replacing: outputs.paths)
            if summary.apps.contains(where: { $0.report == nil && $0.status != .error }) {
                let problem =
                    "\(path): it names no report for some apps, so their findings are missing; scan with --output-dir"
                // A service that is given an empty list of findings closes those that it has.
                if outputs.formats.contains(where: \.listsPlaces) { throw ReadError(.unsupported, problem) }
                Console.tell(problem)
            }
            let batch = Batch(summary: summary, storedAt: path)
            let folder = ResultFolder(path: path.includes("/") ? path.parentPath + "/" : ".")
            return outputs.writeEach { format, style, destination in
                try format.render(
                    Batch(summary: folder.summary(summary, seenFrom: destination), report: batch.report), style: style)
            }
        }
    }
}
