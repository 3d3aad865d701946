import Bytes
import Platform
import Policy
import Text
import Time

/// A policy with its text, which is read once so that every app of a batch meets the same.
package struct PolicyFile: Sendable {
    package static let defaultName = ".ipascan.yml"
    private static let largestSize = 4 << 20

    /// What messages call it.
    package let name: String
    package let text: String
    package let policy: Policy

    /// One that says nothing.
    package init() {
        name = Self.defaultName
        text = ""
        policy = Policy()
    }

    /// Throws a `UsageError`.
    package init(text: String, named name: String) throws {
        self.name = name
        self.text = text
        policy = try configuring(name) { try Policy(yaml: text) }
    }

    /// Throws a `UsageError`.
    package init(loading path: String) throws {
        try self.init(text: configuring(path) { try Self.text(at: path) }, named: path)
    }

    /// That of the working folder, unless it lies inside one of the inputs: an app must not judge itself.
    package static func inWorkingFolder(scanning inputs: [String], warn: (String) -> Void) throws -> PolicyFile {
        guard FileStatus(of: defaultName, followingLinks: false) != nil else {
            if FileStatus(of: ".ipascan.yaml") != nil { warn(".ipascan.yaml is not read; call it \(defaultName)") }
            return PolicyFile()
        }
        let here = Set((Environment.absolutePath(".") ?? "").lineage)
        if inputs.contains(where: { here.contains(Environment.absolutePath($0) ?? ".") }) {
            warn("\(defaultName) lies inside the app and is not read; name a policy with --config")
            return PolicyFile()
        }
        return try PolicyFile(loading: defaultName)
    }

    /// The baseline that it names, with a relative path starting at the policy's own folder.
    package var baselinePath: String? {
        policy.baselinePath.map { path in
            guard !path.begins(with: "/") else { return path }
            let folder = name.removing(suffix: name.fileName) ?? ""
            // A lone dash would be standard input.
            return folder.isEmpty && path == "-" ? "./-" : folder + path
        }
    }

    /// Of `accept` entries that are expired, ambiguous or unused.
    package func warnings(on day: Timestamp, use: EntryUse = EntryUse(), sawAllApps: Bool = false) -> [String] {
        policy.warnings(on: day, use: use, sawAllApps: sawAllApps).map { "\(name): \($0)" }
    }

    private static func text(at path: String) throws -> String {
        var bytes: [UInt8] = []
        try File(reading: path).forEachChunk { chunk in
            bytes += chunk.buffer
            guard bytes.count <= largestSize else { throw ReadError(.limitExceeded, "it is too large to be a policy") }
        }
        return String(decoding: bytes.withView(\.decodedText), as: UTF8.self)
    }
}
