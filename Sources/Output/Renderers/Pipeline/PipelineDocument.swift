import Bytes
import Cryptography
import Report
import Text

/// A document for another program, which has one shape for one app and for many.
protocol PipelineDocument {
    init(tool: Report.Tool)
    mutating func add(_ app: ScannedApp)
    func text() throws -> String
}

extension PipelineDocument {
    static func text(of report: Report) throws -> String {
        var document = Self(tool: report.tool)
        document.add(ScannedApp(report: report, entry: nil))
        return try document.text()
    }

    static func text(of batch: Batch) throws -> String {
        var document = Self(tool: batch.summary.tool)
        for (index, entry) in batch.summary.apps.enumerated() {
            document.add(ScannedApp(report: try batch.report(index), entry: entry))
        }
        return try document.text()
    }
}

struct ScannedApp {
    /// One offending place, with an identity that no other place in the document has.
    struct Place {
        let finding: Finding
        let evidence: Evidence
        /// Its position among the places of its finding.
        let rank: Int
        let identity: String
    }

    let report: Report?
    /// Nil outside a batch.
    let entry: BatchSummary.App?

    var name: String { entry?.input ?? report?.displayName ?? "" }

    /// Why the absence of a finding means nothing for this app.
    var problem: String? {
        entry?.error ?? (report == nil ? "its report was not stored" : report?.incompleteness)
    }

    var places: [Place] {
        var seen: [String: Int] = [:]
        return (report?.findings ?? []).flatMap { finding in
            finding.newestFirst.enumerated().map { rank, evidence in
                let fingerprint = evidence.fingerprint ?? [finding.rule, evidence.path].digest
                let key = entry.map { [$0.input, fingerprint].digest } ?? fingerprint
                seen[key, default: 0] += 1
                return Place(finding: finding, evidence: evidence, rank: rank, identity: "\(key):\(seen[key] ?? 1)")
            }
        }
    }

    /// All that a reader should know was left out, short of `problem`.
    var gaps: [String] {
        guard let report else { return [] }
        return report.limitations.map { "Not read: " + $0.sentence }
            + report.unassessedRules.map { "Not assessed: \($1.joined(separator: ", ")): \($0)" }
    }

    var acceptances: [String] {
        (report?.suppressed ?? []).map {
            "Accepted: \($0.rule), \($0.evidence.count.counting("place")): \($0.acceptance)"
        }
    }

    /// The source line, where a pull request can show it. Else the file in the app, which in a batch starts with the
    /// input's path, since apps share file names.
    func location(of evidence: Evidence) -> (file: String, line: Int) {
        let source = evidence.sourceFile.flatMap { $0.begins(with: "/") ? nil : $0 }
        let steps = (source ?? [entry?.input, evidence.path].joinedIfPresent(by: "/")).pathComponents
        let path = steps.filter { $0 != "." && $0 != ".." }.joined(separator: "/")
        let line = source == nil ? evidence.line : evidence.sourceLine
        return (path.isEmpty ? "." : path.shortened(to: 1000), max(1, line ?? 1))
    }

    /// A message that says which app it is about, where there are several.
    func attributed(_ message: String) -> String { [entry?.input, message].joinedIfPresent(by: ": ") }
}

extension [String] {
    private var hash: [UInt8] { [UInt8](joined(separator: "\0").withView(Digest.sha256.hash).prefix(16)) }

    var digest: String { hash.hex }

    /// A UUID of version 8, which depends on these texts alone.
    var uuid: String {
        var bytes = hash
        (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x80, bytes[8] & 0x3f | 0x80)
        return [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { bytes[$0].hex }.joined(separator: "-")
    }
}

extension JSONValue {
    static func strings(_ texts: some Sequence<String>) -> JSONValue { .array(texts.map(JSONValue.string)) }

    /// Nil for no items, so that the member is left out.
    static func unlessEmpty(_ items: [JSONValue]) -> JSONValue? { items.isEmpty ? nil : .array(items) }

    /// Shortened, and with nothing left that a log would act on.
    static func text(_ text: String, limit: Int = 1000) -> JSONValue {
        .string(text.shortened(to: limit).inert.shortened(to: limit))
    }
}

extension String {
    /// The number of an identifier such as "CWE-327".
    var cweNumber: UInt? { removing(prefix: "CWE-").flatMap { UInt($0) } }
}
