import Bytes
import Text

/// A package that can be recognised inside a bundle: one line of `libraries.tsv`.
struct ScriptLibrary: Sendable {
    let package: String
    /// What models call it.
    let alias: String?
    /// Strings that only it holds, and properties that only it defines.
    let marks: [String]

    static let all: [ScriptLibrary] = PackageResources.libraries_tsv.withView(\.string).pieces(separatedBy: "\n")
        .map { $0.pieces(separatedBy: "\t") }.filter { $0.count > 2 && !$0[0].begins(with: "#") }
        .map { ScriptLibrary(package: $0[0], alias: $0[1] == "-" ? nil : $0[1], marks: Array($0.dropFirst(2))) }
}
