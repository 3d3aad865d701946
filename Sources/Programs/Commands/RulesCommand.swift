import CommandSupport
import Renderers
import Report
import Rules
import Scanning
import Text

struct RulesCommand: Command {
    static let usage = Usage(
        name: "rules", operands: "[ID]", operandCount: 0...1, summary: "List the rules, or explain one",
        options: [.format(["terminal", "json"])],
        examples: ["ipascan rules ats.arbitrary-loads", "ipascan rules --format json"])

    private let rule: RuleDescription?
    private let printsJSON: Bool

    init(_ arguments: Arguments) throws {
        printsJSON = arguments[.format] == "json"
        rule = try arguments.operands.first.map { id in
            let all = Catalogue.descriptions
            guard let rule = all.first(where: { $0.id == id }) else {
                throw UsageError(unknown: "rule", id, among: all.map(\.id))
            }
            return rule
        }
    }

    func run() throws -> ExitStatus {
        if printsJSON {
            try Console.print(JSON.text(of: rule.map(Self.json) ?? .array(Catalogue.descriptions.map(Self.json))))
        } else {
            try Console.print(lines: rule.map(Self.explanation) ?? Catalogue.descriptions.map(Self.row))
        }
        return .success
    }

    private static func row(_ rule: RuleDescription) -> String {
        rule.id.padded(to: 36) + rule.severity.rawValue.padded(to: 10) + rule.title
            + (rule.isHardenedOnly ? " (hardened)" : "")
    }

    private static func explanation(_ rule: RuleDescription) -> [String] {
        func listing(_ example: Example) -> [String] {
            example.listings.flatMap { caption, text in
                ["  \(caption):"] + text.pieces(separatedBy: "\n").map { "    " + $0 }
            }
        }
        let style = Console.style
        let severity = "Severity: \(rule.severity)" + (rule.isHardenedOnly ? ", in the hardened profile only" : "")
        let sections = [
            ["\(rule.id): \(rule.title)", severity, "Category: \(rule.category)"],
            ["Why it matters"] + style.wrap(rule.why, indent: 2),
            ["How to fix it"] + style.wrap(rule.remedy, indent: 2),
            ["Standards"] + style.wrap(rule.standards.all.joined(separator: ", "), indent: 2),
        ]
        let triggering = rule.triggering.map { ["It fires on"] + listing($0) }
        let nearMisses = rule.nearMisses.map { ["It does not fire on"] + listing($0) }
        return Array((sections + triggering + nearMisses).joined(separator: [""]))
    }

    private static func json(_ rule: RuleDescription) -> JSONValue {
        func list(_ ids: [String]) -> JSONValue { .array(ids.map(JSONValue.string)) }
        func text(_ examples: [Example]) -> JSONValue {
            let texts = examples.map { example in example.listings.map { "\($0):\n\($1)" }.joined(separator: "\n") }
            return .string(texts.joined(separator: "\n\n"))
        }
        let standards = rule.standards
        return [
            "id": .string(rule.id), "title": .string(rule.title), "severity": .string(rule.severity.rawValue),
            "category": .string(rule.category.rawValue), "controls": list(standards.controls),
            "profile": rule.isHardenedOnly ? "hardened" : "standard", "why": .string(rule.why),
            "remedy": .string(rule.remedy),
            "masvs": list(standards.masvs), "maswe": list(standards.maswe), "mastg": list(standards.mastg),
            "cwe": list(standards.cwe), "mobile_top10": list(standards.mobileTop10), "example": text(rule.triggering),
            "near_miss": text(rule.nearMisses),
        ]
    }
}
