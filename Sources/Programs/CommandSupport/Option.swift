import Bytes
import Renderers
import Report

/// A command-line option. Parsing, help and completion all come from these.
package struct Option: Sendable, Hashable {
    package enum Value: Sendable, Hashable {
        case none
        case text(String)
        case path(String)
        case choice(String, [String])
    }

    package let name: String
    package let value: Value
    package let help: String
    package let isRepeatable: Bool

    package init(name: String, value: Value, help: String, isRepeatable: Bool = false) {
        (self.name, self.value, self.help, self.isRepeatable) = (name, value, help, isRepeatable)
    }

    package var synopsis: String {
        switch value {
        case .none: name
        case .text(let placeholder), .path(let placeholder), .choice(let placeholder, _): "\(name) \(placeholder)"
        }
    }

    package var choices: [String] { if case .choice(_, let choices) = value { choices } else { [] } }

    /// With its choices.
    package var explanation: String { choices.isEmpty ? help : "\(help): \(choices.joined(separator: ", "))" }

    package static func format(_ choices: [String]) -> Option {
        Option(name: "--format", value: .choice("FORMAT", choices), help: "What to print; the first is the default")
    }

    package static let format = format(Format.allCases.map(\.rawValue))
    package static let output = Option(
        name: "--output", value: .path("[FORMAT=]FILE"),
        help: "Also write a file, in the format that its extension names", isRepeatable: true)
    package static let all = Option(
        name: "--all", value: .none, help: "List every place in the terminal and in Markdown, known ones too")
    package static let profile = Option(
        name: "--profile", value: .choice("NAME", Profile.allCases.map(\.rawValue)), help: "How much to demand")
    package static let asOf = Option(
        name: "--as-of", value: .text("DATE"), help: "The day against which expiry is judged; default today, in UTC")
    package static let advisories = Option(
        name: "--advisories", value: .path("PATH"),
        help: "Match components against OSV records, in a folder, a zip or one file")
    package static let dsym = Option(
        name: "--dsym", value: .path("PATH"),
        help: "Name functions, files and lines from a dSYM, or a folder or zip of them", isRepeatable: true)
    package static let sourceRoot = Option(
        name: "--source-root", value: .path("DIR"),
        help: "Name source files from this folder of the build machine; default the project's")
    package static let lockFile = Option(
        name: "--lock-file", value: .path("PATH"),
        help: "Take versions from a Podfile.lock, Package.resolved, pubspec.lock or package-lock.json",
        isRepeatable: true)
    package static let showSecrets = Option(name: "--show-secrets", value: .none, help: "Do not mask secrets")
    package static let jobs = Option(name: "--jobs", value: .text("N"), help: "How many cores to use; default all")
    package static let limit = Option(
        name: "--limit", value: .text("NAME=N"),
        help: "Change a limit on input, with K, M or G for sizes: "
            + Limits.Name.allCases.map(\.rawValue).joined(separator: ", "),
        isRepeatable: true)

    package static let failOn = Option(
        name: "--fail-on", value: .choice("SEVERITY", Severity.allCases.reversed().map(\.rawValue)),
        help: "Fail on a finding of this severity or above")
    package static let minScore = Option(
        name: "--min-score", value: .text("N"), help: "Fail on a score below N, or on a provisional one")
    package static let minSecurityScore = Option(
        name: "--min-security-score", value: .text("N"),
        help: "Fail on a security score below N, or on a provisional one")
    package static let baseline = Option(
        name: "--baseline", value: .path("REPORT.json"),
        help: "For --fail-on, count only places that this report or batch summary lacks")
    package static let config = Option(
        name: "--config", value: .path("FILE"), help: "The policy; default .ipascan.yml in the working folder")
    /// Those that make a `Judge`.
    package static let judging: [Option] = [.failOn, .minScore, .minSecurityScore, .baseline, .config]

    package static let outputDir = Option(
        name: "--output-dir", value: .path("DIR"),
        help: "Write NAME.json and NAME.html for each app, with summary.json and index.html")
    package static let inputsFrom = Option(
        name: "--inputs-from", value: .path("FILE"), help: "Read more inputs from a file, one on each line")
    package static let shard = Option(
        name: "--shard", value: .text("I/N"), help: "Scan only part I of N of the inputs; I counts from 0")
    package static let resume = Option(
        name: "--resume", value: .none, help: "Keep the results in --output-dir for which nothing has changed")
    package static let memory = Option(
        name: "--memory", value: .text("SIZE"),
        help: "How much memory a batch may use, with M or G; default three quarters of what there is")
}
