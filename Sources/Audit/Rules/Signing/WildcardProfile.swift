import Facts
import Signing
import Text

struct WildcardProfile: Rule {
    private static let key = "application-identifier"

    let description = RuleDescription(
        id: "signing.wildcard-profile", title: "The provisioning profile has a wildcard App ID", severity: .info,
        category: .release,
        why:
            "Whoever has this profile and its certificate's key can sign other apps with it, under any of the team's ids.",
        remedy: "Register an explicit App ID, and sign release builds with a profile for it.",
        standards: Standards(.resilience2, cwe: 269, risk: .misconfiguration).decidingNoControl,
        triggering: [.profile(["Entitlements": ["application-identifier": "TEAM123456.*"]])],
        nearMiss: [.profile(["Entitlements": ["application-identifier": "TEAM123456.dev.shop"]])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachProfile { bundle, profile in
            let identifier = profile.entitlements[Self.key]?.string ?? ""
            return .failing(
                if: identifier.ends(with: "*"), bundle.profileFault("its app id is \(identifier)", key: Self.key))
        }
    }
}
