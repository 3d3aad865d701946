import Bytes
import Report
import Text
import Vectorscan

/// An entry under `rules:`: something that a team forbids.
package struct CustomRule: Sendable {
    enum Subject: String, CaseIterable {
        case secret
        case `import`
        case sdk
        case host
        case entitlement
        case plist

        var control: MASVSControl {
            switch self {
            case .secret: .storage1
            case .import: .code4
            case .sdk: .code3
            case .host: .network1
            case .entitlement, .plist: .platform1
            }
        }
    }

    private static let prefix = "custom."

    package let id: String
    package let title: String
    let severity: Severity
    let why: String
    let remedy: String
    package let masvs: [String]
    let subject: Subject
    let patterns: [String]
    /// For an entitlement or a plist key; nil forbids every value but false.
    let values: [String]?
    let secretPatterns: PatternSet?

    init(_ node: YAMLNode) throws {
        let subjects = Subject.allCases.map(\.rawValue)
        let fields = try node.fields(
            of: "an entry of rules", known: ["id", "title", "severity", "why", "remedy", "masvs", "value"] + subjects)
        func text(_ key: String) throws -> String? { try fields[key]?.text(for: key).trimmed }

        let name = try text("id")?.removing(prefix: Self.prefix) ?? ""
        guard (1...80).contains(name.utf8.count), name.utf8.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: "-._") })
        else {
            throw (fields["id"] ?? node).error("a rule needs an id such as custom.staging-host, with that prefix")
        }
        id = Self.prefix + name

        let given = Subject.allCases.compactMap { subject in fields[subject.rawValue].map { (subject, $0) } }
        guard given.count == 1, let (subject, patternNode) = given.first else {
            throw node.error("a rule needs exactly one of \(subjects.joined(separator: ", "))")
        }
        self.subject = subject
        patterns = try patternNode.texts(for: subject.rawValue)
        if subject == .host, let url = patterns.first(where: { $0.includes("/") }) {
            throw patternNode.error("host takes a host's name, not a URL such as '\(url.shortened(to: 80))'")
        }
        values = try fields["value"]?.texts(for: "value")
        if let value = fields["value"], subject != .entitlement, subject != .plist {
            throw value.error("value goes only with entitlement or plist")
        }
        secretPatterns = try subject == .secret ? Self.compile(patterns, at: patternNode) : nil

        title = try text("title") ?? "Forbidden by policy: \(name)"
        severity = try fields["severity"]?.choice(for: "severity") ?? .medium
        why = try text("why") ?? "Your team's policy forbids it."
        remedy = try text("remedy") ?? "Remove it from the release build."
        masvs = try fields["masvs"]?.texts(for: "masvs") ?? [subject.control.id]
        let controls = MASVSControl.all.map(\.id)
        if let unknown = masvs.first(where: { !controls.contains($0) }) {
            throw (fields["masvs"] ?? node).error(unknown: "MASVS control", unknown, among: controls)
        }
    }

    private static func compile(_ patterns: [String], at node: YAMLNode) throws -> PatternSet {
        guard !patterns.contains(where: { $0.utf8.contains(0) }) else {
            throw node.error("write a NUL in a pattern as \\x00, in single quotes")
        }
        do {
            return try PatternSet(compiling: patterns.map { PatternSet.Expression($0, reportsStart: true) })
        } catch {
            let reason = ReadError(error).reason
            throw node.error(reason.includes("ALLOWEMPTY") ? "a pattern must not match the empty text" : reason)
        }
    }
}
