import Facts
import Report
import Signing
import Text

struct DevelopmentProfile: Rule {
    private static let environmentKeys = ["aps-environment", "com.apple.developer.devicecheck.appattest-environment"]

    let description = RuleDescription(
        id: "signing.development-profile", title: "The app is signed for development", severity: .medium,
        category: .release,
        why: """
            A development profile lists the team's test devices, allows debugging, and points push and App Attest at \
            Apple's sandboxes.
            """,
        remedy: """
            In the Organizer, choose Distribute App with a distribution method, or set method in ExportOptions.plist \
            to one.
            """,
        standards: Standards(.resilience4, maswe: 63, cwe: 489, risk: .misconfiguration).decidingNoControl,
        triggering: [.profile(["Entitlements": ["get-task-allow": true], "ProvisionedDevices": ["00008030-0011"]])],
        nearMiss: [.profile(["Entitlements": ["get-task-allow": false], "ProvisionedDevices": ["00008030-0011"]])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let profiles = app.eachProfile { bundle, profile in
            let detail = "a development profile for \((profile.deviceCount ?? 0).counting("device"))"
            return .failing(
                if: profile.distribution == .development, bundle.profileFault(detail).rated(app.signingSeverity))
        }
        return profiles
            + app.eachEntitlementSet { binary, entitlements in
                if binary.preferredSlice.isSimulator {
                    return .notApplicable("a simulator build is always for development")
                }
                let keys = Self.environmentKeys.filter { entitlements[$0] == "development" }
                return .failing(keys.map { binary.fault(entitlement: $0, entitlements[$0]).rated(app.signingSeverity) })
            }
    }
}
