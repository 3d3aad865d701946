import CommandSupport
import Report
import Text

struct ManualCommand: Command {
    static let usage = Usage(
        name: "manual", operands: "", operandCount: 0...0, summary: "Print the manual page, in roff", options: [],
        examples: ["ipascan manual | man -l -"])

    private static let variables: [(term: String, text: String)] = [
        ("NO_COLOR", "Turns colour off."),
        ("TMPDIR", "Where scratch files go; default /tmp."),
        ("IPASCAN_API_KEY", "The key of the team server."),
    ]

    init(_ arguments: Arguments) {}

    func run() throws -> ExitStatus {
        let usages = Program.commands.map { $0.usage }
        var lines = [
            ".TH IPASCAN 1 \"\" \"ipascan \(Report.Tool.current.version)\" \"User Commands\"",
            ".SH NAME", "ipascan \\- audit a built iOS app without running it", ".SH SYNOPSIS", ".nf",
        ]
        lines += usages.map { Self.escaped($0.synopsis) } + [".fi", ".SH DESCRIPTION"]
        lines.append(
            Self.escaped(
                "\(Help.tagline) Without a command, it scans. Results go to standard output, and progress and "
                    + "messages to standard error. A scan never uses the network."))
        lines.append(".SH COMMANDS")
        for usage in usages {
            lines += [".SS " + usage.name, Self.escaped("\(usage.summary). \(usage.details)".trimmed)]
            lines += Self.list(usage.options.map { ($0.synopsis, $0.explanation + ".") })
            lines += [".PP", ".RS", ".nf"] + usage.examples.map(Self.escaped) + [".fi", ".RE"]
        }
        lines += [".SH EXIT STATUS"] + Self.list(ExitStatus.allCases.map { (String($0.rawValue), $0.meaning + ".") })
        lines += [".SH ENVIRONMENT"] + Self.list(Self.variables)
        lines += [".SH FILES"] + Self.list([(".ipascan.yml", "The policy, in the working folder.")])
        try Console.print(lines: lines)
        return .success
    }

    private static func list(_ items: [(term: String, text: String)]) -> [String] {
        items.flatMap { [".TP", "\\fB\(escaped($0.term))\\fR", escaped($0.text)] }
    }

    private static func escaped(_ text: String) -> String {
        let body = text.substituting("\\", with: "\\e").substituting("-", with: "\\-").substituting("'", with: "\\(aq")
        return body.begins(with: ".") ? "\\&" + body : body
    }
}
