import Renderers

package enum Help {
    package static let tagline = "Audits a built iOS app without running it."
    private static let style = TerminalStyle(usesColor: false, width: 100)

    /// `implied` is the command that needs no name.
    static func overview(of usages: [Usage], implied: Usage?) -> String {
        join([
            [tagline],
            ["Usage: ipascan COMMAND ..."]
                + (implied.map { ["       ipascan \($0.operands) [OPTION...]   (the same as ipascan \($0.name))"] }
                    ?? []),
            ["Commands:"] + table(usages.map { ($0.name, $0.summary) }),
            implied.map { ["Options of \($0.name):"] + table($0.options) } ?? [],
            ["Examples:"] + usages.compactMap(\.examples.first).map { "  " + $0 },
            ["Exit status:"] + table(ExitStatus.allCases.map { (String($0.rawValue), $0.meaning) }),
            ["Run 'ipascan COMMAND --help' for a command's options, and 'ipascan --version' for the version."],
        ])
    }

    static func page(for usage: Usage) -> String {
        join([
            ["Usage: " + usage.synopsis], style.wrap("\(usage.summary). \(usage.details)", indent: 0),
            usage.options.isEmpty ? [] : ["Options:"] + table(usage.options),
            ["Examples:"] + usage.examples.map { "  " + $0 },
        ])
    }

    private static func table(_ options: [Option]) -> [String] { table(options.map { ($0.synopsis, $0.explanation) }) }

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
