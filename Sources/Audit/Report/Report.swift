import Time

/// The result of one audit. Its JSON form is the stored format, so a field that is added later must be optional.
package struct Report: Codable, Sendable, Equatable {
    package struct Tool: Codable, Sendable, Equatable {
        package static let current = Tool(name: "ipascan", version: "0.2.0")

        package let name: String
        package let version: String
    }

    package struct Input: Codable, Sendable, Equatable {
        package var name: String
        package var bytes: Int
        package var sha256: String

        package init(name: String, bytes: Int, sha256: String) {
            (self.name, self.bytes, self.sha256) = (name, bytes, sha256)
        }
    }

    package struct Limitation: Codable, Sendable, Equatable {
        package var path: String
        package var reason: String

        package init(path: String, reason: String) { (self.path, self.reason) = (path, reason) }
    }

    package static let currentSchemaVersion = 1

    package var schemaVersion = currentSchemaVersion
    package var kind = "report"
    package var tool = Tool.current
    package var asOf: Timestamp
    package var profile: Profile
    package var showsSecrets = false
    package var input: Input
    package var complete = true
    /// Those that make the audit incomplete come first.
    package var limitations: [Limitation] = []
    package var app = App()
    /// A PNG in Base64.
    @Nullable package var icon: String?
    package var bundles: [Bundle] = []
    package var binaries: [Binary] = []
    @Nullable package var entitlements: JSONValue?
    @Nullable package var provisioning: Provisioning?
    package var signature = Signature(status: .notAssessed)
    @Nullable package var ats: TransportSecurity?
    package var hosts: [Host] = []
    package var components: [Component] = []
    package var privacy = Privacy()
    package var files: [File] = []
    /// Nil in a report of version 0.1.
    package var surface: Surface?
    /// Worst first.
    package var findings: [Finding] = []
    package var suppressed: [Finding] = []
    package var checks: [Check] = []
    package var score = Score()
    /// Only where a gate is set.
    package var gate: GateResult?
    package var manualResults: [ManualResult]?

    package init(asOf: Timestamp, profile: Profile, input: Input) {
        (self.asOf, self.profile, self.input) = (asOf, profile, input)
    }

    /// What to call the app in a heading.
    package var displayName: String { app.name ?? app.executable ?? input.name }
}

package enum Profile: String, Codable, CaseIterable, Sendable {
    case standard
    case hardened
}
