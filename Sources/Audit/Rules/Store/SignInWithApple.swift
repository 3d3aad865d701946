import Components
import Facts
import Report

struct SignInWithApple: Rule {
    private static let entitlement = "com.apple.developer.applesignin"
    private static let googleSignIn = Example.Part.declarations(
        "@interface GIDSignIn : NSObject @end\n@implementation GIDSignIn @end")

    let description = RuleDescription(
        id: "store.sign-in-with-apple", title: "Social sign-in without Sign in with Apple", severity: .info,
        category: .release,
        why: """
            App Review guideline 4.8 asks an app that signs users in through a social service to offer an equally \
            private alternative. The SDK may also be there for something else, such as sharing.
            """,
        remedy: "Add the Sign in with Apple capability, or be ready to show App Review which exemption applies.",
        standards: Standards(.privacy4, cwe: 359, risk: .privacy).decidingNoControl,
        triggering: [googleSignIn],
        nearMiss: [googleSignIn, .entitlements(["com.apple.developer.applesignin": ["Default"]])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.forAppStore { _ in
            let social = app.components.filter { $0.sdk?.category == "social-sign-in" }
            guard !social.isEmpty else { return app.eachBinary(reading: .contents) { _ in Outcome() } }
            return app.eachEntitlementSet { binary, entitlements in
                guard binary.role == .main else { return Outcome() }
                let faults = social.map {
                    Fault($0.evidence("\($0.name) is in the app"), origin: .app, identity: $0.name).rated(nil, .review)
                }
                return .failing(entitlements[Self.entitlement] == nil ? faults : [])
            }
        }
    }
}
