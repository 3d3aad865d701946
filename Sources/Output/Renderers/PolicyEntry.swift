import Bytes
import Report
import Time

/// The lines of `.ipascan.yml` that would accept a finding.
struct PolicyEntry {
    private static let mostFingerprints = 100
    private static let suggestedDays = 90

    let finding: Finding
    let report: Report

    static func yaml(for findings: [Finding], in report: Report) -> String {
        (["accept:"] + findings.flatMap { PolicyEntry(finding: $0, report: report).lines }).joined(separator: "\n")
    }

    private var lines: [String] {
        let expiry = "expires: \(report.asOf.adding(days: Self.suggestedDays).day)    # optional"
        // Apps that share code share fingerprints too.
        let app = report.app.bundleId.map { ["bundle-id: " + Self.word($0)] } ?? []
        let fields = app + scope + ["reason: \"\"    # required", expiry]
        return ["  - rule: " + Self.word(finding.rule)] + fields.map { "    " + $0 }
    }

    private var scope: [String] {
        let fingerprints = finding.evidence.compactMap { $0.identity ?? $0.fingerprint }.uniqued().map(Self.word)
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
