import Bytes
import Report
import Text

extension Gate {
    static let keys = ["fail-on", "min-score", "min-security-score", "allow-provisional"]

    /// This gate, with `other`'s value for whatever it does not set.
    package func falling(backOn other: Gate) -> Gate {
        var gate = self
        gate.failOn = failOn ?? other.failOn
        gate.minScore = minScore ?? other.minScore
        gate.minSecurityScore = minSecurityScore ?? other.minSecurityScore
        gate.allowProvisional = allowProvisional || other.allowProvisional
        return gate
    }

    /// Why the report fails; empty if it holds. Places that a baseline has marked as known do not count.
    package func failures(of report: Report) -> [String] {
        let overall = Score.Part(score: report.score.overall, provisional: report.score.provisional)
        return [
            failOn.flatMap { failure(of: report, from: $0) },
            minScore.flatMap { failure(of: overall, named: "score", below: $0) },
            minSecurityScore.flatMap { failure(of: report.score.security, named: "security score", below: $0) },
        ].compactMap { $0 }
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

    private func failure(of part: Score.Part?, named name: String, below minimum: Int) -> String? {
        guard let part, let score = part.score else {
            return "there is no \(name) to hold against the minimum of \(minimum)"
        }
        if score < minimum { return "the \(name) of \(score) is below the minimum of \(minimum)" }
        guard part.provisional, !allowProvisional else { return nil }
        return "the \(name) of \(score) is provisional, since some code could not be read "
            + "(allow-provisional in the policy accepts that)"
    }

    init(_ node: YAMLNode) throws {
        self.init()
        let fields = try node.fields(of: "gate", known: Self.keys)
        failOn = try fields["fail-on"]?.choice(for: "fail-on")
        func minimum(_ key: String) throws -> Int? {
            guard let node = fields[key] else { return nil }
            guard let number = Int(try node.text(for: key)), (0...100).contains(number) else {
                throw node.error("\(key) takes a whole number from 0 to 100")
            }
            return number
        }
        minScore = try minimum("min-score")
        minSecurityScore = try minimum("min-security-score")
        if let node = fields["allow-provisional"] {
            let word = try node.text(for: "allow-provisional").asciiLowercased
            guard ["true", "false", "yes", "no"].contains(word) else {
                throw node.error("allow-provisional takes true or false")
            }
            allowProvisional = word == "true" || word == "yes"
        }
    }
}
