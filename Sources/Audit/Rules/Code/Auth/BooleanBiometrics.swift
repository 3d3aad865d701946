import Facts
import Report

struct BooleanBiometrics: Rule {
    let description = RuleDescription(
        id: "auth.boolean-biometrics", title: "Face ID or Touch ID is not tied to a keychain item", severity: .medium,
        why: """
            On a device that an attacker controls, the answer can be changed to yes. The app then acts as if its \
            user had been recognised.
            """,
        remedy: """
            Store the protected secret in the keychain with SecAccessControl and biometryCurrentSet, and let reading \
            it be the check.
            """,
        standards: Standards(.auth2, maswe: 20, mastg: 266, cwe: 287, risk: .authentication),
        triggering: [
            .code(
                """
                [[LAContext new] evaluatePolicy:LAPolicyDeviceOwnerAuthenticationWithBiometrics
                    localizedReason:@"Unlock" reply:^(BOOL success, NSError *error) {}];
                """)
        ],
        nearMiss: [
            .code(
                """
                [[LAContext new] evaluatePolicy:LAPolicyDeviceOwnerAuthenticationWithBiometrics
                    localizedReason:@"Unlock" reply:^(BOOL success, NSError *error) {}];
                SecAccessControlCreateWithFlags(NULL, kSecAttrAccessibleWhenUnlockedThisDeviceOnly,
                    kSecAccessControlBiometryCurrentSet, NULL);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: [AuthAPIs.evaluation, AuthAPIs.accessControl]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        guard app.names(anyOf: [AuthAPIs.evaluation]) else {
            return app.eachMention(of: [AuthAPIs.evaluation]) { _ in nil }
        }
        let controls = app.sites(of: [AuthAPIs.accessControl])
        let binding = controls.filter { site in
            site["flags"].alternatives.contains { ($0.integer ?? 0) & AuthAPIs.demandsUser != 0 }
        }
        if !binding.isEmpty { return .defended(by: binding.map { $0.evidence("a keychain item needs the user") }) }
        let unread = app.eachCall(to: [AuthAPIs.accessControl]) { $0.judging("flags") { _ in nil } }
        guard unread.gap == nil else { return unread }
        let detail = "no keychain item depends on it"
        return app.eachCall(to: [AuthAPIs.evaluation]) {
            $0.fault(detail)
        } judge: {
            .failing([$0.fault(detail).rated(nil, .likely)])
        }
    }
}
