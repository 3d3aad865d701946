import Bytes
import CommandSupport
import Container
import Platform
import Scanning
import Text

struct ExtractCommand: Command {
    static let usage = Usage(
        name: "extract", operands: "INPUT DIR", operandCount: 2...2, summary: "Unpack the app's bundle into a folder",
        details: "It replaces no file, and writes nothing outside DIR.", options: [.limit],
        examples: ["ipascan extract Shop.ipa unpacked"])

    private let input: String
    private let destination: String
    private let limits: Limits

    init(_ arguments: Arguments) throws {
        (input, destination) = (arguments.operands[0], arguments.operands[1])
        limits = try arguments.limits()
    }

    func run() throws -> ExitStatus {
        let tree = try concerning(input) { try AppTree(opening: input, limits: limits) }
        let folder = try concerning(destination) {
            let folder = try Folder(creating: destination)
            return tree.bundleName.isEmpty ? folder : try folder.folder(Folder.Name(tree.bundleName), creating: true)
        }
        let problems = tree.limitations + tree.extract(into: folder)
        for problem in problems { Console.tell("\(problem.path): \(problem.reason)") }
        try Console.print(lines: [destination.appending(path: tree.bundleName).inert])
        return problems.contains(where: \.isFatal) ? .unreadable : .success
    }
}
