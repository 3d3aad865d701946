import Bytes
import Platform
import Renderers
import Report

/// Results go to standard output, and everything else to standard error.
package enum Console {
    package static var style: TerminalStyle {
        let output = File.standardOutput
        guard output.isTerminal else { return .plain }
        let usesColor = Environment["NO_COLOR"] == nil && Environment["TERM"] != "dumb"
        return TerminalStyle(usesColor: usesColor, width: output.terminalColumns)
    }

    /// A reader that has seen enough, as `head` does, is no failure.
    package static func print(_ text: String) throws {
        do {
            try File.standardOutput.write(text)
        } catch let error as ReadError {
            if !error.isBrokenPipe { throw ReadError(.system, "standard output: \(error.reason)") }
        }
    }

    package static func print(lines: some Sequence<String>) throws { try print(lines.map { $0 + "\n" }.joined()) }

    package static func tell(_ message: String) { try? File.standardError.write("ipascan: \(message.inert)\n") }

    package static func warn(_ message: String) { tell("warning: " + message) }
}

extension Report {
    /// Which of its texts are secrets is no longer known, so they cannot be masked now.
    package func warnOfSecrets(in path: String) {
        if showsSecrets { Console.warn("\(path) was made with --show-secrets, so its secrets are not masked") }
    }
}
