import Facts
import Text

struct WildcardEntitlement: Rule {
    private static let keys = [
        "application-identifier", "keychain-access-groups", "com.apple.developer.associated-domains",
    ]

    let description = RuleDescription(
        id: "entitlement.wildcard", title: "An entitlement holds a wildcard", severity: .low,
        category: .release,
        why: """
            A wildcard shares keychain items with every app of the team, or trusts every subdomain, including any \
            that someone else takes over.
            """,
        remedy: "Under Signing & Capabilities, use an explicit App ID, and name each keychain group and domain.",
        standards: Standards(.platform1, maswe: 66, cwe: 155, risk: .misconfiguration),
        triggering: [.entitlements(["keychain-access-groups": ["TEAM123456.*"]])],
        nearMiss: [.entitlements(["keychain-access-groups": ["TEAM123456.dev.shop"]])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachEntitlementSet { binary, entitlements in
            .failing(
                Self.keys.flatMap { key in
                    (entitlements[key]?.strings ?? []).filter { $0.includes("*") }.map {
                        binary.fault(entitlement: key, .string($0))
                    }
                })
        }
    }
}
