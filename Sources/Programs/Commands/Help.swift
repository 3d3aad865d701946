import Renderers

enum Help {
    static let tagline = "Audits a built iOS app without running it."
    private static let style = TerminalStyle(usesColor: false, width: 100)

    static var overview: String {
        let usages = Program.commands.map { $0.usage }
        return join([
            [tagline],
            ["Usage: ipascan COMMAND ...", "       ipascan INPUT... [OPTION...]   (the same as ipascan scan)"],
            ["Commands:"] + table(usages.map { ($0.name, $0.summary) }),
            ["Options of scan:"] + table(ScanCommand.usage.options.map { ($0.synopsis, $0.explanation) }),
            ["Examples:"] + usages.compactMap(\.examples.first).map { "  " + $0 },
            ["Exit status:"] + table(ExitStatus.allCases.map { (String($0.rawValue), $0.meaning) }),
            ["Run 'ipascan COMMAND --help' for a command's options, and 'ipascan --version' for the version."],
        ])
    }

    static func page(for usage: Usage) -> String {
        join([
            ["Usage: " + usage.synopsis], style.wrap("\(usage.summary). \(usage.details)", indent: 0),
            usage.options.isEmpty ? [] : ["Options:"] + table(usage.options.map { ($0.synopsis, $0.explanation) }),
            ["Examples:"] + usage.examples.map { "  " + $0 },
        ])
    }

    private static func table(_ rows: [(term: String, text: String)]) -> [String] {
        let indent = (rows.map(\.term.count).max() ?? 0) + 4
        return rows.flatMap { term, text in
            let lines = style.wrap(text, indent: indent)
            return [("  " + term).padded(to: indent) + (lines.first ?? "").dropFirst(indent)] + lines.dropFirst()
        }
    }

    private static func join(_ paragraphs: [[String]]) -> String {
        paragraphs.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n")
    }
}
