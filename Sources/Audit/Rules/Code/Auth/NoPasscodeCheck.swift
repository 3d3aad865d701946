import DataFlow
import Facts

struct NoPasscodeCheck: Rule {
    private static let accessibility = API.symbol("kSecAttrAccessibleWhenPasscodeSetThisDeviceOnly")

    let description = RuleDescription(
        id: "auth.no-passcode-check", title: "The app does not check that a passcode is set", severity: .low,
        isHardenedOnly: true,
        why: "Without a passcode, data protection and most of the keychain guard nothing on a lost device.",
        remedy: """
            Ask LAContext whether it can evaluate deviceOwnerAuthentication, or store secrets with \
            kSecAttrAccessibleWhenPasscodeSetThisDeviceOnly.
            """,
        standards: Standards(.crypto2, .storage1, maswe: 17, mastg: 248, cwe: 693, risk: .dataStorage),
        triggering: [
            .code(
                """
                [[LAContext new] canEvaluatePolicy:LAPolicyDeviceOwnerAuthenticationWithBiometrics error:NULL];
                """)
        ],
        nearMiss: [.code("[[LAContext new] canEvaluatePolicy:LAPolicyDeviceOwnerAuthentication error:NULL];")])

    var watchlist: Watchlist { Watchlist(apis: [AuthAPIs.availability, Self.accessibility]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let checks = app.sites(of: [AuthAPIs.availability]).filter {
            $0["policy"].alternatives.contains { $0.integer == 2 }
        }
        // An SDK names every keychain class, used or not.
        let items = app.mentions(of: [Self.accessibility]).filter(\.isOwn)
        return app.defence(
            checks.map { $0.evidence(nil) } + items.map { $0.evidence() }, else: "no check for a passcode was found")
    }
}
