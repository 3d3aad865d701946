import Facts
import Report
import Time

/// A pure function of an app's facts.
package protocol Rule: Sendable {
    var description: RuleDescription { get }
    /// What the pass must collect for it.
    var watchlist: Watchlist { get }
    /// For a costly rule of the hardened profile that has no defence to cite in the standard one.
    var restsUnlessHardened: Bool { get }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome
}

extension Rule {
    package var watchlist: Watchlist { Watchlist() }
    package var restsUnlessHardened: Bool { false }
}

package struct AuditContext: Sendable {
    package let profile: Profile
    package let asOf: Timestamp
    package var advisories: Advisories?

    package init(profile: Profile, asOf: Timestamp, advisories: Advisories? = nil) {
        (self.profile, self.asOf, self.advisories) = (profile, asOf, advisories)
    }

    var isHardened: Bool { profile == .hardened }
}

package struct RuleDescription: Sendable {
    package let id: String
    package let title: String
    /// The default, which a place's context may move.
    package let severity: Severity
    package var category = RuleCategory.security
    package var isHardenedOnly = false
    package let why: String
    package let remedy: String
    package let standards: Standards
    /// These two lists are the rule's tests and its documentation.
    package let triggering: [Example]
    package let nearMisses: [Example]
}

extension RuleDescription {
    /// For a rule with one example of each kind.
    package init(
        id: String, title: String, severity: Severity, category: RuleCategory = .security, isHardenedOnly: Bool = false,
        why: String, remedy: String,
        standards: Standards, triggering: Example, nearMiss: Example
    ) {
        self.init(
            id: id, title: title, severity: severity, category: category, isHardenedOnly: isHardenedOnly, why: why,
            remedy: remedy,
            standards: standards, triggering: [triggering], nearMisses: [nearMiss])
    }
}

package struct Standards: Sendable {
    package let masvs: [String]
    package let maswe: [String]
    package let mastg: [String]
    package let cwe: [String]
    package let mobileTop10: [String]
    /// Those of `masvs` that the rule can pass or fail. It is only filed under the others.
    package private(set) var controls: [String]
    /// A team's own choice of controls is no ground for citing a law.
    private(set) var bearsOnRegulations = true

    init(_ controls: MASVSControl..., maswe: Int..., mastg: Int..., cwe: Int..., risk: MobileRisk) {
        masvs = controls.map(\.id)
        self.controls = masvs
        self.maswe = maswe.map { "MASWE-" + Self.padded($0) }
        self.mastg = mastg.map(Self.testID)
        self.cwe = cwe.map { "CWE-\($0)" }
        mobileTop10 = [risk.id]
    }

    /// For a custom rule.
    init(chosen controls: [String]) {
        masvs = controls
        self.controls = controls
        maswe = []
        mastg = []
        cwe = []
        mobileTop10 = []
        bearsOnRegulations = false
    }

    /// For a rule that says nothing about its control's goal: an expired profile does not let tampering go unnoticed.
    var decidingNoControl: Standards {
        var standards = self
        standards.controls = []
        return standards
    }

    func deciding(only control: MASVSControl) -> Standards {
        var standards = self
        standards.controls = [control.id]
        return standards
    }

    package var all: [String] { masvs + maswe + mastg + cwe + mobileTop10.map { "Mobile Top 10 " + $0 } }

    package static func testID(_ number: Int) -> String { "MASTG-TEST-" + padded(number) }

    private static func padded(_ number: Int) -> String { String(("000" + String(number)).suffix(4)) }
}
