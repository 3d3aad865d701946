import Bytes
import Platform
import Report
import Scanning
import Text

/// Picks the command, runs it, and turns its errors into a message and an exit status.
package struct Dispatcher {
    private let commands: [any Command.Type]
    /// The one that runs when the first word names none.
    private let implied: (any Command.Type)?

    package init(commands: [any Command.Type], implied: (any Command.Type)? = nil) {
        self.commands = commands
        self.implied = implied
    }

    package func run(_ words: [String]) -> ExitStatus {
        Environment.ignoreBrokenPipes()
        var status = ExitStatus.success
        let failure = ExitStatus.reporting { status = try dispatch(words) }
        return max(status, failure)
    }

    private var overview: String { Help.overview(of: commands.map { $0.usage }, implied: implied?.usage) }

    private func dispatch(_ words: [String]) throws -> ExitStatus {
        guard let first = words.first else {
            try? File.standardError.write(overview)
            return .usage
        }
        let flags = words.prefix { $0 != "--" }
        let named = commands.first { $0.usage.name == (first == "help" ? words.last : first) }
        if first == "help" || flags.contains("--help") || flags.contains("-h") {
            try Console.print(named.map { Help.page(for: $0.usage) } ?? overview)
            return .success
        }
        if flags.contains("--version") {
            try Console.print("\(Report.Tool.current.name) \(Report.Tool.current.version)\n")
            return .success
        }
        if let named { return try named.init(Arguments(Array(words.dropFirst()), for: named.usage)).run() }

        let names = commands.map { $0.usage.name }
        let isMisspelt =
            first.utf8.allSatisfy(\.isLowercase) && FileStatus(of: first) == nil && first.closest(among: names) != nil
        guard let implied, !isMisspelt else { throw UsageError(unknown: "command", first, among: names) }
        return try implied.init(Arguments(words, for: implied.usage)).run()
    }
}
