import Report
import Text
import Time

/// An entry under `accept:` or `triage:`. A place must meet all of its conditions.
package struct Acceptance: Sendable {
    package let line: Int
    /// Nil for an entry of `triage` that leaves its places standing.
    let reason: String?
    /// Only for an entry of `triage`.
    let triage: Triage?
    /// The last day on which it holds.
    let expires: Timestamp?
    private let rules: [String]?
    let paths: [String]?
    private let components: [String]?
    /// Each is a place's fingerprint or its identity.
    let fingerprints: [String]?
    let bundleIDs: [String]?

    /// `list` is the key that it stands under.
    init(_ node: YAMLNode, under list: String, ruleIDs: [String]) throws {
        let isTriage = list == "triage"
        let conditions = ["rule", "path", "component", "fingerprint"]
        let others = ["bundle-id", "expires"] + (isTriage ? ["state", "note"] : ["reason"])
        let fields = try node.fields(of: "an entry of " + list, known: conditions + others)
        guard conditions.contains(where: fields.keys.contains) else {
            let subject = isTriage ? "is about" : "accepts"
            throw node.error("the entry must say what it \(subject), with \(conditions.joined(separator: ", "))")
        }
        line = node.line
        if isTriage {
            triage = try Self.triage(in: fields, of: node)
            reason = triage?.state?.suppresses == true ? triage?.note ?? "Marked as a false positive." : nil
        } else {
            triage = nil
            reason = try fields["reason"]?.text(for: "reason").trimmed
            guard reason?.isEmpty == false else { throw node.error("the entry needs a reason") }
        }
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

    private static func triage(in fields: [String: YAMLNode], of node: YAMLNode) throws -> Triage {
        let text = try fields["note"]?.text(for: "note").trimmed
        let note = text?.isEmpty == true ? nil : text
        let state: Triage.State? = try fields["state"]?.choice(for: "state")
        if state == nil, note == nil { throw node.error("the entry needs a state or a note") }
        if state == .accepted, note == nil { throw node.error("the entry needs a note that says why it is accepted") }
        return Triage(state: state, note: note)
    }

    func hasExpired(on day: Timestamp) -> Bool { expires.map { $0.day < day.day } ?? false }

    func applies(to app: Report.App) -> Bool {
        bundleIDs.map { app.bundleId?.fits(anyOf: $0, ignoringCase: true) == true } ?? true
    }

    /// A framework is a component of its own until the catalogue learns its SDK, and an entry must outlast that.
    private static func componentNames(of place: Evidence, in finding: Finding) -> [String] {
        guard let component = finding.component else { return [] }
        return [component] + place.path.pathComponents.compactMap { $0.removing(suffix: ".framework") }.suffix(1)
    }

    /// By all conditions but the fingerprints, which `AcceptanceIndex` looks up. A folder's path covers all in it.
    func covers(_ place: Evidence, of finding: Finding) -> Bool {
        rules.map { finding.rule.fits(anyOf: $0) } ?? true
            && components.map { names in
                Self.componentNames(of: place, in: finding).contains { $0.fits(anyOf: names, ignoringCase: true) }
            } ?? true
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
