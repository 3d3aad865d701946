import Facts

struct WeakDataProtection: Rule {
    private static let key = "com.apple.developer.default-data-protection"

    let description = RuleDescription(
        id: "entitlement.weak-data-protection", title: "Files are weakly protected by default", severity: .medium,
        why: "Files of a weak class can be read from a locked device by anyone who can run code on it.",
        remedy: """
            Add the Data Protection capability, and set com.apple.developer.default-data-protection to \
            NSFileProtectionComplete.
            """,
        standards: Standards(.storage1, maswe: 1, cwe: 311, risk: .dataStorage),
        triggering: [.entitlements(["com.apple.developer.default-data-protection": "NSFileProtectionNone"])],
        nearMiss: [.entitlements(["com.apple.developer.default-data-protection": "NSFileProtectionComplete"])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachEntitlementSet { binary, entitlements in
            let level = entitlements[Self.key]
            if level == "NSFileProtectionNone" { return .failing([binary.fault(entitlement: Self.key, level)]) }
            // Extensions often must run while the device is locked, so only the app is held to the strongest class.
            let detail = level == nil ? "it is absent, so files are readable from the first unlock on" : nil
            return .failing(
                if: context.isHardened && binary.role == .main && level != "NSFileProtectionComplete",
                binary.fault(entitlement: Self.key, level, detail))
        }
    }
}
