import Facts
import Signing

struct EnterpriseProfile: Rule {
    let description = RuleDescription(
        id: "signing.enterprise-profile", title: "The app is signed for in-house distribution", severity: .info,
        category: .release,
        why: "It installs on any device, without App Review, so anyone who gets the file can run it.",
        remedy: "Hand it out through device management, and make the app useless without signing in.",
        standards: Standards(.resilience2, maswe: 56, cwe: 668, risk: .misconfiguration).decidingNoControl,
        triggering: [.profile(["ProvisionsAllDevices": true])],
        nearMiss: [.profile(["ProvisionsAllDevices": false])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachProfile { bundle, profile in
            .failing(
                if: profile.distribution == .enterprise,
                bundle.profileFault("it provisions all devices", key: "ProvisionsAllDevices"))
        }
    }
}
