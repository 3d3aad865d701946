import Renderers
import Scanning
import Text

/// Where a result goes: to standard output in one format, and to any number of files.
package struct Outputs: Sendable {
    package let printed: Format
    private var files: [OutputFile]
    private let listsAll: Bool

    package init(_ arguments: Arguments, allowing formats: [Format] = Format.allCases) throws {
        printed = arguments[.format].flatMap(Format.init(rawValue:)) ?? .terminal
        listsAll = arguments.has(.all)
        files = try arguments.all(.output).map { try OutputFile($0, allowing: formats) }
        guard !files.contains(where: { $0.path == "-" }) else {
            throw UsageError("--output writes a file; choose what goes to standard output with --format")
        }
        var seen: Set<String> = []
        if let twice = files.first(where: { !seen.insert($0.path).inserted && !$0.path.begins(with: "/dev/") }) {
            throw UsageError("--output names \(twice.path) twice")
        }
    }

    package var formats: [Format] { [printed] + files.map(\.format) }

    package var paths: [String] { files.map(\.path) }

    func without(_ paths: [String]) -> Outputs {
        var rest = self
        rest.files.removeAll { paths.contains($0.path) }
        return rest
    }

    /// Tries every destination, so that one failure loses no other result.
    package func write(_ render: (Format, TerminalStyle) throws -> String) -> ExitStatus {
        writeEach { format, style, _ in try render(format, style) }
    }

    /// `path` is nil for standard output.
    package func writeEach(_ render: (Format, TerminalStyle, _ path: String?) throws -> String) -> ExitStatus {
        let statuses = files.map { file in
            ExitStatus.reporting {
                try concerning("cannot write \(file.path)") {
                    try file.write(render(file.format, style(.plain), file.path))
                }
            }
        }
        return max(
            statuses.max() ?? .success, .reporting { try Console.print(render(printed, style(Console.style), nil)) })
    }

    private func style(_ base: TerminalStyle) -> TerminalStyle {
        var style = base
        style.listsAll = listsAll
        return style
    }
}

extension ExitStatus {
    /// Tells the user of an error, and gives the status for it.
    package static func reporting(_ body: () throws -> Void) -> ExitStatus {
        do {
            try body()
            return .success
        } catch {
            Console.tell(String(describing: error))
            return error is UsageError ? .usage : .unreadable
        }
    }
}
