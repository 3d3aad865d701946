import Facts

struct SharedData: Rule {
    let description = RuleDescription(
        id: "entitlement.shared-data", title: "Data is shared with other apps or extensions", severity: .info,
        why: "Every member of an app group or keychain group can read what the others put there.",
        remedy: "Keep in each group only what all of its members need.",
        standards: Standards(.storage1, maswe: 1, cwe: 668, risk: .dataStorage),
        triggering: [.entitlements(["com.apple.security.application-groups": ["group.dev.shop"]])],
        nearMiss: [
            .entitlements([
                "application-identifier": "TEAM123456.dev.shop", "keychain-access-groups": ["TEAM123456.dev.shop"],
            ])
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachEntitlementSet { binary, entitlements in
            // Every app has a keychain group named after itself.
            let own = entitlements["application-identifier"]?.string
            return .failing(
                ["com.apple.security.application-groups", "keychain-access-groups"].flatMap { key in
                    (entitlements[key]?.strings ?? []).filter { $0 != own && $0 != "com.apple.token" }.map {
                        binary.fault(entitlement: key, .string($0))
                    }
                })
        }
    }
}
