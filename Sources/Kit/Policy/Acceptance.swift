import Report
import Text
import Time

/// An entry under `accept:`. A place must meet all of its conditions.
package struct Acceptance: Sendable {
    package let line: Int
    let reason: String
    /// The last day on which it holds.
    let expires: Timestamp?
    private let rules: [String]?
    let paths: [String]?
    private let components: [String]?
    /// Each is a place's fingerprint or its identity.
    let fingerprints: [String]?
    let bundleIDs: [String]?

    init(_ node: YAMLNode, ruleIDs: [String]) throws {
        let conditions = ["rule", "path", "component", "fingerprint"]
        let fields = try node.fields(of: "an entry of accept", known: conditions + ["bundle-id", "reason", "expires"])
        guard conditions.contains(where: fields.keys.contains) else {
            throw node.error("the entry must say what it accepts, with \(conditions.joined(separator: ", "))")
        }
        guard let reason = try fields["reason"]?.text(for: "reason").trimmed, !reason.isEmpty else {
            throw node.error("the entry needs a reason")
        }
        (line, self.reason) = (node.line, reason)
        rules = try fields["rule"]?.rulePatterns(among: ruleIDs)
        paths = try fields["path"]?.texts(for: "path").map {
            $0.pathComponents.filter { $0 != "." }.joined(separator: "/").precomposed
        }
        components = try fields["component"]?.texts(for: "component")
        fingerprints = try fields["fingerprint"]?.texts(for: "fingerprint")
        bundleIDs = try fields["bundle-id"]?.texts(for: "bundle-id")
        expires = try fields["expires"].map { node in
            let text = try node.text(for: "expires")
            guard let day = Timestamp(text) else {
                throw node.error("expires takes a date such as 2026-01-31, not '\(text.shortened(to: 80))'")
            }
            return day
        }
    }

    func hasExpired(on day: Timestamp) -> Bool { expires.map { $0.day < day.day } ?? false }

    func applies(to app: Report.App) -> Bool {
        bundleIDs.map { app.bundleId?.fits(anyOf: $0, ignoringCase: true) == true } ?? true
    }

    /// By all conditions but the fingerprints, which `AcceptanceIndex` looks up. A folder's path covers all in it.
    func covers(_ place: Evidence, of finding: Finding) -> Bool {
        rules.map { finding.rule.fits(anyOf: $0) } ?? true
            && components.map { finding.component?.fits(anyOf: $0, ignoringCase: true) == true } ?? true
            && paths.map { paths in place.path.lineage.contains { !$0.isEmpty && $0.fits(anyOf: paths) } } ?? true
    }
}

extension YAMLNode {
    /// Rule ids, which may hold `*`. Each must name some rule.
    func rulePatterns(among ruleIDs: [String]) throws -> [String] {
        let patterns = try texts(for: "rule")
        for (pattern, node) in zip(patterns, items) where !ruleIDs.contains(where: { $0.fits(pattern) }) {
            throw node.error(unknown: "rule", pattern, among: ruleIDs)
        }
        return patterns
    }
}
