import Bytes
import Report
import Text

extension Gate {
    static let keys = ["fail-on", "min-score", "allow-provisional"]

    /// This gate, with `other`'s value for whatever it does not set.
    package func falling(backOn other: Gate) -> Gate {
        var gate = self
        gate.failOn = failOn ?? other.failOn
        gate.minScore = minScore ?? other.minScore
        gate.allowProvisional = allowProvisional || other.allowProvisional
        return gate
    }

    /// Why the report fails; empty if it holds. Places that a baseline has marked as known do not count.
    package func failures(of report: Report) -> [String] {
        [failOn.flatMap { failure(of: report, from: $0) }, minScore.flatMap { failure(of: report.score, below: $0) }]
            .compactMap { $0 }
    }

    private func failure(of report: Report, from severity: Severity) -> String? {
        let offending = report.findings.filter { $0.severity >= severity && $0.evidence.contains { $0.new != false } }
        guard !offending.isEmpty else { return nil }
        let places = offending.flatMap(\.evidence).filter { $0.new != false }
        let rules = offending.map(\.rule).uniqued()
        let count = places.count.counting(places.allSatisfy { $0.new == true } ? "new place" : "place")
        let names = rules.prefix(3).joined(separator: ", ") + (rules.count > 3 ? " and \(rules.count - 3) more" : "")
        return "\(count) of severity \(severity)\(severity == .critical ? "" : " or above") (\(names))"
    }

    private func failure(of score: Score, below minimum: Int) -> String? {
        guard let overall = score.overall else { return "there is no score to hold against the minimum of \(minimum)" }
        if overall < minimum { return "the score of \(overall) is below the minimum of \(minimum)" }
        guard score.provisional, !allowProvisional else { return nil }
        return "the score of \(overall) is provisional, since some code could not be read "
            + "(allow-provisional in the policy accepts that)"
    }

    init(_ node: YAMLNode) throws {
        self.init()
        let fields = try node.fields(of: "gate", known: Self.keys)
        failOn = try fields["fail-on"]?.choice(for: "fail-on")
        if let node = fields["min-score"] {
            guard let number = Int(try node.text(for: "min-score")), (0...100).contains(number) else {
                throw node.error("min-score takes a whole number from 0 to 100")
            }
            minScore = number
        }
        if let node = fields["allow-provisional"] {
            let word = try node.text(for: "allow-provisional").asciiLowercased
            guard ["true", "false", "yes", "no"].contains(word) else {
                throw node.error("allow-provisional takes true or false")
            }
            allowProvisional = word == "true" || word == "yes"
        }
    }
}
