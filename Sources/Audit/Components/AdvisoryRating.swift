import Documents
import Text

/// How grave an OSV record says that its flaw is.
package enum AdvisoryRating {
    private static let words = [
        "low": "low", "moderate": "medium", "medium": "medium", "high": "high", "critical": "critical",
    ]

    static func rating(of record: PlistValue) -> String? {
        for field in ["database_specific", "ecosystem_specific"] {
            if let word = record[field]?["severity"]?.string.flatMap({ words[$0.trimmed.asciiLowercased] }) {
                return word
            }
        }
        let scores = (record["severity"]?.array ?? []).compactMap {
            $0["score"]?.string.flatMap { baseScore(of: $0.trimmed) }
        }
        return scores.max().map { $0 >= 9 ? "critical" : $0 >= 7 ? "high" : $0 >= 4 ? "medium" : "low" }
    }

    /// The base score of a CVSS 3 vector.
    package static func baseScore(of vector: String) -> Double? {
        guard vector.begins(with: "CVSS:3") else { return nil }
        let metrics = Set(vector.pieces(separatedBy: "/"))
        func weight(_ metric: String, _ weights: KeyValuePairs<String, Double>) -> Double? {
            weights.first { metrics.contains(metric + ":" + $0.key) }?.value
        }
        let changesScope = metrics.contains("S:C")
        let losses = ["C", "I", "A"].compactMap { weight($0, ["H": 0.56, "L": 0.22, "N": 0]) }
        let ease = [
            weight("AV", ["N": 0.85, "A": 0.62, "L": 0.55, "P": 0.2]), weight("AC", ["L": 0.77, "H": 0.44]),
            weight("PR", ["N": 0.85, "L": changesScope ? 0.68 : 0.62, "H": changesScope ? 0.5 : 0.27]),
            weight("UI", ["N": 0.85, "R": 0.62]),
        ].compactMap { $0 }
        guard losses.count == 3, ease.count == 4 else { return nil }
        let loss = 1 - losses.reduce(1.0) { $0 * (1 - $1) }
        let power = repeatElement(loss - 0.02, count: 15).reduce(1.0, *)
        let impact = changesScope ? 7.52 * (loss - 0.029) - 3.25 * power : 6.42 * loss
        guard impact > 0 else { return 0 }
        let score = min(10, (changesScope ? 1.08 : 1) * (impact + ease.reduce(8.22, *)))
        return ((score * 100_000).rounded() / 10_000).rounded(.up) / 10
    }
}
