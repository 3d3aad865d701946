import Renderers
import Report
import Time

extension JSONValue {
    static func nullable(_ text: String?) -> JSONValue { text.map(JSONValue.string) ?? .null }

    static func strings(_ texts: [String]) -> JSONValue { .array(texts.map(JSONValue.string)) }

    /// MobSF writes an absent text as an empty one.
    static func object(texts: [String: String?], _ others: [String: JSONValue] = [:]) -> JSONValue {
        .object(texts.mapValues { .string($0 ?? "") }.merging(others) { _, other in other })
    }
}

extension Timestamp {
    var withMilliseconds: String { description.dropLast() + ".000Z" }
}

/// MobSF's severities.
enum MobSFLevel: String, CaseIterable {
    case high, warning, info, secure

    init(_ severity: Severity) { self = severity >= .high ? .high : severity >= .low ? .warning : .info }

    static func counts(of levels: [MobSFLevel]) -> [String: JSONValue] {
        Dictionary(
            uniqueKeysWithValues: allCases.map { level in
                (level.rawValue, .integer(levels.count { $0 == level }))
            })
    }
}

extension Finding {
    private static let mostPlaces = 20

    var level: String { MobSFLevel(severity).rawValue }

    /// Findings of one rule differ in their owner, and MobSF has no field for that.
    var heading: String { title + (attribution.map { " (\($0))" } ?? "") }

    /// MobSF has no fields for the rule, the places or the remedy either.
    var account: String {
        var places = evidence.prefix(Self.mostPlaces).map { evidence in
            [evidence.place, evidence.detail, evidence.quotation].compactMap { $0 }.joined(separator: ": ")
        }
        if evidence.count > places.count { places.append("and \(evidence.count - places.count) more") }
        return [why, places.joined(separator: "\n"), remedy, "Rule \(rule), severity \(severity.rawValue)."]
            .joined(separator: "\n\n")
    }
}
