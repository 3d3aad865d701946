import Bytes
import Platform
import Renderers
import Report
import Text

/// Picks the command, runs it, and turns its errors into a message and an exit status.
package enum Program {
    package static var commands: [any Command.Type] {
        [
            ScanCommand.self, RulesCommand.self, ShowCommand.self, ExtractCommand.self, DiffCommand.self,
            RenderCommand.self, MergeCommand.self,
        ] + HandOver.commands + [CompletionsCommand.self, ManualCommand.self]
    }

    package static func run(_ words: [String], commands: [any Command.Type] = Program.commands) -> ExitStatus {
        Environment.ignoreBrokenPipes()
        var status = ExitStatus.success
        let failure = ExitStatus.reporting { status = try dispatch(words, among: commands) }
        return max(status, failure)
    }

    private static func dispatch(_ words: [String], among commands: [any Command.Type]) throws -> ExitStatus {
        guard let first = words.first else {
            try? File.standardError.write(Help.overview)
            return .usage
        }
        if words == [Worker.argument] { return try Worker.serve() }
        let flags = words.prefix { $0 != "--" }
        let named = commands.first { $0.usage.name == (first == "help" ? words.last : first) }
        if first == "help" || flags.contains("--help") || flags.contains("-h") {
            try Console.print(named.map { Help.page(for: $0.usage) } ?? Help.overview)
            return .success
        }
        if flags.contains("--version") {
            try Console.print("\(Report.Tool.current.name) \(Report.Tool.current.version)\n")
            return .success
        }
        let names = commands.map { $0.usage.name }
        if named == nil, first.utf8.allSatisfy(\.isLowercase), FileStatus(of: first) == nil,
            first.closest(among: names) != nil
        {
            throw UsageError(unknown: "command", first, among: names)
        }
        let command = named ?? ScanCommand.self
        return try command.init(Arguments(named == nil ? words : Array(words.dropFirst()), for: command.usage)).run()
    }
}
