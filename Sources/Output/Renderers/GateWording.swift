import Report
import Text

extension GateResult {
    var title: String { passed ? "The gate passed." : "The gate failed." }

    var reasons: String { failures.map { $0.capitalizedFirst + "." }.joined(separator: " ") }

    /// Whether the place is one of those that `fail-on` counted.
    func counts(_ place: Evidence, of finding: Finding) -> Bool {
        failOn.map { finding.severity >= $0 && place.new != false } ?? false
    }
}

extension Report {
    var hasBaseline: Bool { findings.contains { $0.evidence.contains { $0.new != nil } } }

    /// With only the places that the baseline lacks.
    var newFindings: [Finding] {
        findings.compactMap { finding in
            var part = finding
            part.evidence.removeAll { $0.new == false }
            return part.evidence.isEmpty ? nil : part
        }
    }

    /// Such as "2 places are new since the baseline, and 305 are known." Nil without a baseline.
    var baselineTally: String? {
        guard hasBaseline else { return nil }
        let new = newFindings.placeCount
        let known = findings.placeCount - new
        let opening = new == 0 ? "Nothing is" : new.counting("place is", "places are")
        return "\(opening) new since the baseline, and \(known.counting("place is", "places are")) known."
    }
}
