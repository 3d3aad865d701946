import Facts
import Report
import Vectorscan

/// Something that a team forbids in its policy.
package struct CustomRule: Rule {
    package enum Subject: String, CaseIterable, Sendable {
        case secret
        case `import`
        case sdk
        case host
        case entitlement
        case plist

        package var control: MASVSControl {
            switch self {
            case .secret: .storage1
            case .import: .code4
            case .sdk: .code3
            case .host: .network1
            case .entitlement, .plist: .platform1
            }
        }
    }

    package let description: RuleDescription
    package let watchlist: Watchlist
    let subject: Subject
    let patterns: [String]
    /// For an entitlement or a plist key; nil forbids every value but false.
    let values: [String]?

    /// `expressions` are the compiled patterns of a rule about secrets.
    package init(
        _ description: RuleDescription, subject: Subject, patterns: [String], values: [String]?,
        expressions: PatternSet?
    ) {
        self.description = description
        self.subject = subject
        self.patterns = patterns
        self.values = values
        watchlist = Watchlist(
            patterns: expressions.map { [CustomPattern(rule: description.id, expressions: $0)] } ?? [])
    }

    package var id: String { description.id }
}

extension RuleDescription {
    package init(customID id: String, title: String, severity: Severity, why: String, remedy: String, masvs: [String]) {
        self.init(
            id: id, title: title, severity: severity, why: why, remedy: remedy, standards: Standards(chosen: masvs),
            triggering: [], nearMiss: [])
    }
}
