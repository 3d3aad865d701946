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

    /// `admit` is shown the parsed part of the document, and may refuse it.
    package init(parsing bytes: ByteView, limits: Limits, admit: (PlistValue) throws -> Void = { _ in }) throws {
        let plain = PlainSealEntries(isFirstVersion: bytes.offset(ofText: "<key>files2</key>") == nil)
        let document = try PlistValue(parsing: bytes, limits: limits, sieve: plain.take)
        try admit(document)
        // A file may be called files2, and the key may be spelt in another way.
        guard plain.isFirstVersion == (document["files2"] == nil) else {
            let whole = try PlistValue(parsing: bytes, limits: limits)
            try admit(whole)
            try self.init(whole)
            return
        }
        try self.init(document, plainEntries: plain.entries)
    }

    package init(_ document: PlistValue, plainEntries: [(name: String, hash: SignedHash)] = []) throws {
        isFirstVersion = document["files2"] == nil
        guard let files = document[isFirstVersion ? "files" : "files2"]?.dictionary,
            let rules = document[isFirstVersion ? "rules" : "rules2"], rules.dictionary != nil
        else { throw ReadError(.malformed, "it is not a resource seal") }
        var entries = [String: Entry](minimumCapacity: plainEntries.count + files.count)
        for (name, hash) in plainEntries { entries[name] = Entry(expectation: .contents(hash), isOptional: false) }
        var nestedPaths: Set<String> = []
        for (name, value) in files {
            let entry = Entry(expectation: Self.expectation(value), isOptional: value["optional"]?.boolean == true)
            entries[name] = entry
            if case .nested = entry.expectation { nestedPaths.insert(name) }
        }
        (self.entries, self.nestedPaths) = (entries, nestedPaths)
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
