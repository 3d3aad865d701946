import Rules
import Testing
import Text

@Suite struct RuleReferenceDriftTests {
    private static let introduction = """
        # Rules

        `make docs` generates this page from the rules; `ipascan rules ID` prints the same for one rule.

        The severity is a default, which the context of a place can raise or lower. A rule marked *hardened* runs only
        with `--profile hardened`. One marked *release* counts towards [release readiness](score.md), and all others
        towards security. Each example says how an app differs from a minimal sound one. The tests compile
        and link every example, and check that the rule fires on it, or does not.
        """

    @Test func theRuleReferenceIsCurrent() throws {
        let rules = Catalogue.descriptions.sorted { $0.id < $1.id }
        let rows = rules.map { rule in
            "| [`\(rule.id)`](#\(rule.id.substituting(".", with: ""))) | \(severity(of: rule)) | \(prose(rule.title)) |"
        }
        let table = (["| Rule | Severity | Finding |", "|---|---|---|"] + rows).joined(separator: "\n")
        let blocks = [Self.introduction, table] + rules.flatMap(section)
        try expectNoDrift(in: "docs/rules.md", from: blocks.joined(separator: "\n\n") + "\n")
    }

    private func severity(of rule: RuleDescription) -> String {
        rule.severity.rawValue + (rule.category == .release ? ", release" : "")
            + (rule.isHardenedOnly ? ", hardened" : "")
    }

    private func prose(_ text: String) -> String {
        ["\\", "*", "_", "<", "|"].reduce(text) { $0.substituting($1, with: "\\" + $1) }
    }

    private func section(_ rule: RuleDescription) -> [String] {
        func listing(_ lead: String, _ example: Example) -> [String] {
            guard !example.listings.isEmpty else { return ["\(lead) the minimal app."] }
            return ["\(lead):"] + example.listings.map { "*\(prose($0))*\n```\n\($1)\n```" }
        }
        let summary = [
            "## \(rule.id)", "**\(prose(rule.title))** (\(severity(of: rule)))", prose(rule.why),
            "**Fix:** \(prose(rule.remedy))", "**Standards:** \(rule.standards.all.joined(separator: ", "))",
        ]
        let triggering = rule.triggering.flatMap { listing("It fires on", $0) }
        let nearMisses = rule.nearMisses.flatMap { listing("It does not fire on", $0) }
        return summary + ["<details><summary>Examples</summary>"] + triggering + nearMisses + ["</details>"]
    }
}
