import Bytes
import Platform
import Report
import Text

/// A JSON file that an earlier scan wrote. It is trusted no more than an app is. Errors name the file.
package enum StoredResult {
    case report(Report)
    case summary(BatchSummary)

    private struct Header: Decodable {
        let schemaVersion: Int
        let kind: String
    }

    private static let mostBytes = 1 << 30

    /// The path `-` is standard input.
    package init(loading path: String) throws {
        self = try concerning(path) { try StoredResult(decoding: Self.contents(of: path)) }
    }

    /// Whether a file begins as JSON does, and so is no app.
    package static func mayBe(at path: String) -> Bool {
        guard let status = FileStatus(of: path), status.kind == .file else { return false }
        var head = [UInt8](repeating: 0, count: min(status.size, 256))
        try? head.withUnsafeMutableBytes { try File(reading: path).read(into: $0, at: 0) }
        return beginsAsJSON(head)
    }

    private init(decoding bytes: [UInt8]) throws {
        guard let header = try? JSON.decode(Header.self, from: bytes), header.schemaVersion >= 1 else {
            throw ReadError(.malformed, "it is not a JSON report of ipascan, or it is cut short")
        }
        guard header.schemaVersion <= Report.currentSchemaVersion else {
            throw ReadError(
                .unsupported,
                "it has schema_version \(header.schemaVersion), and this ipascan reads up to "
                    + "\(Report.currentSchemaVersion); use a newer ipascan")
        }
        do {
            switch header.kind {
            case "report": self = .report(try JSON.decode(Report.self, from: bytes))
            case "summary": self = .summary(try JSON.decode(BatchSummary.self, from: bytes))
            default:
                throw ReadError(.unsupported, "its kind is '\(header.kind.shortened(to: 40))', not report or summary")
            }
        } catch let error as DecodingError {
            throw ReadError(.malformed, "the \(header.kind) is damaged: \(error.problem.shortened(to: 200))")
        }
    }

    private static func contents(of path: String) throws -> [UInt8] {
        var contents: [UInt8] = []
        try (path == "-" ? File.standardInput : File(reading: path)).forEachChunk { chunk in
            guard !contents.isEmpty || beginsAsJSON(chunk.array) else {
                throw ReadError(.malformed, "it is not a JSON report of ipascan; make one with scan --format json")
            }
            guard contents.count < mostBytes else { throw ReadError(.limitExceeded, "it is too large to be a report") }
            contents += chunk.buffer
        }
        return contents
    }

    /// Looks past a byte order mark and the zeros of UTF-16, which a shell on Windows writes.
    private static func beginsAsJSON(_ head: [UInt8]) -> Bool {
        head.prefix(256).first { !$0.isWhitespace && ![0, 0xef, 0xbb, 0xbf, 0xfe, 0xff].contains($0) }?.is("{") == true
    }
}

extension Report {
    package init(loading path: String) throws {
        guard case .report(let report) = try StoredResult(loading: path) else {
            throw ReadError(.unsupported, "\(path): it is the summary of a batch, not the report of one app")
        }
        self = report
    }
}

extension BatchSummary {
    package init(loading path: String) throws {
        guard case .summary(let summary) = try StoredResult(loading: path) else {
            throw ReadError(.unsupported, "\(path): it is the report of one app, not the summary of a batch")
        }
        self = summary
    }

    package func reportPaths(whenStoredAt path: String) -> [String] {
        apps.compactMap(\.report).map { Self.folder(of: path) + "/" + $0 }
    }

    fileprivate static func folder(of path: String) -> String { path.includes("/") ? path.parentPath : "." }
}

extension Batch {
    /// The reports are files in or below the summary's folder. It cannot name any other.
    package init(summary: BatchSummary, storedAt summaryPath: String) {
        let folder = BatchSummary.folder(of: summaryPath)
        self.init(summary: summary) { index in
            guard let name = summary.apps[index].report else { return nil }
            guard !name.begins(with: "/"), let relative = name.resolvedPath else {
                throw ReadError(.malformed, "the summary names a report outside its folder: \(name)")
            }
            let path = folder + "/" + relative
            guard FileStatus(of: path)?.kind == .file else {
                throw ReadError(.system, "\(path): the summary names this report, but there is no such file")
            }
            return try Report(loading: path)
        }
    }
}

extension DecodingError {
    fileprivate var problem: String {
        func route(_ keys: [any CodingKey]) -> String {
            keys.map { $0.intValue.map(String.init) ?? $0.stringValue }.joined(separator: ".")
        }
        switch self {
        case .keyNotFound(let key, let context): return "\(route(context.codingPath + [key])) is missing"
        case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
            return "\(context.codingPath.isEmpty ? "a value" : route(context.codingPath)) is not valid"
        @unknown default: return "a value is not valid"
        }
    }
}
