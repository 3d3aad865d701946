import Bytes
import Report
import Rules
import Text
import Vectorscan

// Reads an entry under `rules:`.
extension CustomRule {
    private static let prefix = "custom."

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

        let given = Subject.allCases.compactMap { subject in fields[subject.rawValue].map { (subject, $0) } }
        guard given.count == 1, let (subject, patternNode) = given.first else {
            throw node.error("a rule needs exactly one of \(subjects.joined(separator: ", "))")
        }
        let patterns = try patternNode.texts(for: subject.rawValue)
        for (pattern, item) in zip(patterns, patternNode.items) {
            guard let flaw = subject.flaw(of: pattern) else { continue }
            throw item.error("'\(pattern.shortened(to: 80))' can never match: \(flaw)")
        }
        let values = try fields["value"]?.texts(for: "value")
        if let value = fields["value"], subject != .entitlement, subject != .plist {
            throw value.error("value goes only with entitlement or plist")
        }
        let expressions = try subject == .secret ? Self.compile(patterns, at: patternNode) : nil

        let title = try text("title") ?? "Forbidden by policy: \(name)"
        let severity: Severity = try fields["severity"]?.choice(for: "severity") ?? .medium
        let why = try text("why") ?? "Your team's policy forbids it."
        let remedy = try text("remedy") ?? "Remove it from the release build."
        let masvs = try fields["masvs"]?.texts(for: "masvs") ?? [subject.control.id]
        let controls = MASVSControl.all.map(\.id)
        if let unknown = masvs.first(where: { !controls.contains($0) }) {
            throw (fields["masvs"] ?? node).error(unknown: "MASVS control", unknown, among: controls)
        }
        let description = RuleDescription(
            customID: Self.prefix + name, title: title, severity: severity, why: why, remedy: remedy, masvs: masvs)
        self.init(description, subject: subject, patterns: patterns, values: values, expressions: expressions)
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
