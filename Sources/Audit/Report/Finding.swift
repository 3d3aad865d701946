import Time

/// All the places of one kind, owner, component and severity.
package struct Finding: Codable, Sendable, Equatable {
    package var rule: String
    package var title: String
    package var severity: Severity
    /// Nil in a report of version 0.1.
    package var category: RuleCategory?
    package var confidence = Confidence.certain
    package var owner: Owner
    @Nullable package var component: String?
    package var masvs: [String] = []
    /// Those of `masvs` that it bears on. Nil in a report of version 0.1, where it bears on them all.
    package var controls: [String]?
    package var maswe: [String] = []
    package var mastg: [String] = []
    package var cwe: [String] = []
    package var mobileTop10: [String] = []
    /// The clauses that it bears on, such as "GDPR Art. 32(1)(a)".
    package var regulations: [String] = []
    package var why = ""
    package var remedy = ""
    package var evidence: [Evidence] = []
    /// The points that it takes from the overall score.
    package var cost = 0
    /// Only a suppressed finding has these: why the configuration accepts it, and until when.
    package var reason: String?
    package var acceptedUntil: Timestamp?

    package init(rule: String, title: String, severity: Severity, owner: Owner) {
        (self.rule, self.title, self.severity, self.owner) = (rule, title, severity, owner)
    }

    package var decidedControls: [String] { controls ?? masvs }

    package static func worstFirst(_ left: Finding, _ right: Finding) -> Bool {
        (right.severity, right.confidence, left.rule, left.owner.rawValue, left.component ?? "")
            < (left.severity, left.confidence, right.rule, right.owner.rawValue, right.component ?? "")
    }
}

/// One offending place. Only the fields that apply to it are written.
package struct Evidence: Codable, Sendable, Equatable {
    package struct Argument: Codable, Sendable, Equatable {
        package var name: String
        package var value: String

        package init(_ name: String, _ value: String) { (self.name, self.value) = (name, value) }
    }

    package var path: String
    /// Places in a trace have none.
    package var fingerprint: String?
    /// Only where the fingerprint is too coarse or too fine: it tells secrets apart, and outlasts a bundler's hash in
    /// the path and a new position in an array.
    package var identity: String?
    package var arch: String?
    package var keyPath: String?
    package var line: Int?
    package var offset: Int?
    package var address: String?
    package var function: String?
    /// From a dSYM. The file is named from the project's root where that is known.
    package var sourceFile: String?
    package var sourceLine: Int?
    /// The instructions around `address`.
    package var code: CodeExcerpt?
    package var api: String?
    package var arguments: [Argument]?
    package var excerpt: String?
    /// What is wrong here, in words.
    package var detail: String?
    /// For a flow, the kinds of its two ends. Its trace then runs from the one to the other.
    package var source: String?
    package var sink: String?
    package var trace: [Evidence]?
    /// Only for a step of a flow's trace.
    package var role: Role?
    /// Set when there is a baseline: whether the place is missing from it.
    package var new: Bool?
    package var triage: Triage?

    package init(
        path: String, arch: String? = nil, keyPath: String? = nil, line: Int? = nil, api: String? = nil,
        excerpt: String? = nil, detail: String? = nil
    ) {
        (self.path, self.arch, self.keyPath, self.line) = (path, arch, keyPath, line)
        (self.api, self.excerpt, self.detail) = (api, excerpt, detail)
    }
}

package struct Check: Codable, Sendable, Equatable {
    package enum Status: String, Codable, Sendable {
        case pass
        case fail
        case notApplicable = "not-applicable"
        case notAssessed = "not-assessed"
    }

    package var rule: String
    package var title: String
    package var status: Status
    @Nullable package var reason: String?
    package var masvs: [String] = []
    package var mastg: [String] = []
    /// The defence that was found.
    package var evidence: [Evidence] = []
    /// These two are as for a finding.
    package var category: RuleCategory?
    package var controls: [String]?
    /// Only a check that was not assessed has these: the risks and the clauses that it leaves open.
    package var mobileTop10: [String]?
    package var regulations: [String]?

    package var decidedControls: [String] { controls ?? masvs }

    package init(rule: String, title: String, status: Status) {
        (self.rule, self.title, self.status) = (rule, title, status)
    }
}

/// An enumeration that is ordered as its cases are written.
package protocol Ranked: CaseIterable, Comparable, Codable, Sendable {}

extension Ranked {
    package static func < (left: Self, right: Self) -> Bool {
        left != right && allCases.first { $0 == left || $0 == right } == left
    }
}

package enum Severity: String, Ranked {
    case info, low, medium, high, critical
}

/// Which of the two scores a rule counts towards.
package enum RuleCategory: String, Codable, CaseIterable, Sendable {
    /// What an attacker can do with the app.
    case security
    /// How the build was made, signed and declared to Apple.
    case release
}

package enum Confidence: String, Ranked {
    case review, likely, certain
}

package enum Owner: String, Codable, CaseIterable, Sendable {
    case app
    case thirdParty = "third-party"
    case apple
    case unknown
}
