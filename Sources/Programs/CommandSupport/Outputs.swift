import Platform
import Renderers
import Scanning
import Text

/// Where a result goes: to standard output in one format, and to any number of files.
package struct Outputs: Sendable {
    package let printed: Format
    private var files: [(format: Format, path: String)]

    package init(_ arguments: Arguments, allowing formats: [Format] = Format.allCases) throws {
        printed = arguments[.format].flatMap(Format.init(rawValue:)) ?? .terminal
        files = try arguments.all(.output).map { request in
            let (name, path) = request.splitAtEquals
            let named = path.flatMap { _ in Format(rawValue: name) }
            if named == nil, path != nil, !name.includes("/"), name.closest(among: formats.map(\.rawValue)) != nil {
                throw UsageError(unknown: "format", name, among: formats.map(\.rawValue))
            }
            guard let format = named ?? Format(fileName: request), formats.contains(format), path != "" else {
                throw UsageError(
                    "--output cannot tell a format from '\(request)'; write FORMAT=FILE, with one of "
                        + formats.map(\.rawValue).joined(separator: ", "))
            }
            return (format, named == nil ? request : path ?? request)
        }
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
        let statuses = files.map { format, path in
            ExitStatus.reporting {
                try concerning("cannot write \(path)") {
                    try File.writeAtomically(render(format, .plain, path), to: path)
                }
            }
        }
        return max(statuses.max() ?? .success, .reporting { try Console.print(render(printed, Console.style, nil)) })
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
