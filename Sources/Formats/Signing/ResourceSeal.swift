import Bytes
import Cryptography
import Documents
import Text

/// The content of `_CodeSignature/CodeResources`: a bundle's files with their hashes, and the rules for the rest.
package struct ResourceSeal: Sendable {
    package enum Expectation: Sendable {
        case contents(SignedHash)
        case link(target: String)
        /// Code with a signature of its own, named by its cdhash.
        case nested(identity: [UInt8])
        case unknown
    }

    package struct Entry: Sendable {
        package let expectation: Expectation
        package let isOptional: Bool
    }

    private struct Rule: Sendable {
        /// Nil when it cannot be read.
        let pattern: PathPattern?
        let weight: Double
        let omits: Bool
    }

    package static let location = "_CodeSignature/CodeResources"

    /// By path from the bundle.
    package let entries: [String: Entry]
    /// Those of the entries that are code with a signature of its own.
    package let nestedPaths: Set<String>
    /// The first version has only SHA-1, and leaves symbolic links out.
    package let isFirstVersion: Bool
    /// The heaviest first, and of two equal ones that which omits.
    private let rules: [Rule]

    package init(_ document: PlistValue) throws {
        isFirstVersion = document["files2"] == nil
        guard let files = document[isFirstVersion ? "files" : "files2"]?.dictionary,
            let rules = document[isFirstVersion ? "rules" : "rules2"], rules.dictionary != nil
        else { throw ReadError(.malformed, "it is not a resource seal") }
        entries = files.mapValues {
            Entry(expectation: Self.expectation($0), isOptional: $0["optional"]?.boolean == true)
        }
        nestedPaths = Set(entries.lazy.filter { if case .nested = $1.expectation { true } else { false } }.map(\.key))
        self.rules = rules.entries.map { pattern, settings in
            Rule(
                pattern: try? PathPattern(pattern), weight: settings["weight"]?.text.flatMap(Double.init) ?? 1,
                omits: settings["omit"]?.boolean == true || settings.boolean == false)
        }.sorted { ($0.weight, $0.omits ? 1 : 0) > ($1.weight, $1.omits ? 1 : 0) }
    }

    private static func expectation(_ entry: PlistValue) -> Expectation {
        if let hash = entry["hash2"]?.data, hash.count == 32 {
            return .contents(SignedHash(digest: .sha256, value: hash))
        }
        if let hash = (entry["hash"] ?? entry).data, hash.count == 20 {
            return .contents(SignedHash(digest: .sha1, value: hash))
        }
        if let target = entry["symlink"]?.string { return .link(target: target) }
        return entry["cdhash"]?.data.map { .nested(identity: Array($0.prefix(20))) } ?? .unknown
    }

    /// Whether the signer would have listed a file at `path`.
    package func covers(_ path: String, steps: inout Int) throws -> Bool {
        if path.begins(with: "_CodeSignature/") || path == "CodeResources" { return false }
        for rule in rules {
            guard let pattern = rule.pattern else {
                throw ReadError(.unsupported, "its seal has a rule that cannot be read")
            }
            if try path.withView({ try pattern.matches($0, steps: &steps) }) { return !rule.omits }
        }
        return false
    }
}
