import Report
import Rules
import Testing

@Suite struct RuleExampleTests {
    /// One build of one example.
    struct Build: CustomTestStringConvertible {
        let rule: RuleDescription
        let example: Example
        let number: Int
        let level: ExampleApp.SwiftLevel

        var testDescription: String {
            "\(rule.id), example \(number)" + (example.hasSwift ? ", \(level.rawValue)" : "")
        }

        func audit() throws -> Report {
            try ExampleApp(example, swiftLevel: level).audit {
                $0.profile = rule.isHardenedOnly ? .hardened : .standard
            }
        }
    }

    private static func builds(of examples: (RuleDescription) -> [Example]) -> [Build] {
        Catalogue.descriptions.flatMap { rule in
            zip(examples(rule), 1...).flatMap { example, number in
                let levels = example.hasSwift ? ExampleApp.SwiftLevel.allCases : [.speed]
                return levels.map { Build(rule: rule, example: example, number: number, level: $0) }
            }
        }
    }

    @Test(arguments: builds(of: \.triggering)) func firesOnItsExample(build: Build) throws {
        let id = build.rule.id
        let report = try build.audit()
        #expect(!report.evidence(of: id).isEmpty)
        #expect(report.checks.contains { $0.rule == id && $0.status == .fail })
    }

    @Test(arguments: builds(of: \.nearMisses)) func staysQuietOnItsNearMiss(build: Build) throws {
        let id = build.rule.id
        let report = try build.audit()
        #expect(report.complete)
        #expect(report.evidence(of: id).isEmpty)
        #expect(report.checks.filter { $0.rule == id }.allSatisfy { [.pass, .notApplicable].contains($0.status) })
    }

    @Test func everyRuleHasExamplesOfBothKinds() {
        let lacking = Catalogue.descriptions.filter { $0.triggering.isEmpty || $0.nearMisses.isEmpty }
        #expect(lacking.map(\.id) == [])
    }

    @Test func idsAreUnique() {
        let ids = Catalogue.descriptions.map(\.id)
        #expect(Set(ids).count == ids.count)
    }
}
