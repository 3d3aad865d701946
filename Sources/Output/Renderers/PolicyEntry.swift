import Bytes
import Report
import Time

/// The lines of `.ipascan.yml` that would accept a finding.
struct PolicyEntry {
    private static let mostFingerprints = 100
    private static let suggestedDays = 90

    let finding: Finding
    let asOf: Timestamp

    var yaml: String {
        let expiry = "expires: \(asOf.adding(days: Self.suggestedDays).day)    # optional"
        let fields = scope + ["reason: \"\"    # required", expiry]
        return (["accept:", "  - rule: " + Self.word(finding.rule)] + fields.map { "    " + $0 }).joined(
            separator: "\n")
    }

    private var scope: [String] {
        let fingerprints = finding.evidence.compactMap(\.fingerprint).uniqued().map(Self.word)
        if fingerprints.count == 1 { return ["fingerprint: " + fingerprints[0]] }
        if (2...Self.mostFingerprints).contains(fingerprints.count) {
            return ["fingerprint:"] + fingerprints.map { "  - " + $0 }
        }
        guard let component = finding.component else {
            return ["# This accepts the rule everywhere, later places too. Add path: to narrow it."]
        }
        return ["component: \(Self.quoted(component))    # later places in it too"]
    }

    private static func word(_ text: String) -> String {
        let isPlain =
            text.utf8.first?.isAlphanumeric == true && text.utf8.allSatisfy { $0.isAlphanumeric || $0.isOne(of: ".-_") }
        return isPlain ? text : quoted(text)
    }

    private static func quoted(_ text: String) -> String {
        let escaped = text.unicodeScalars.map { scalar in
            if scalar == "\"" || scalar == "\\" { return "\\\(scalar)" }
            guard scalar.isControlOrReordering || scalar == "\u{feff}" else { return String(scalar) }
            return scalar.jsonEscape
        }
        return "\"" + escaped.joined() + "\""
    }
}
