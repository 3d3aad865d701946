import Facts

struct ThirdPartyKeyboards: Rule {
    private static let selector = "application:shouldAllowExtensionPointIdentifier:"

    let description = RuleDescription(
        id: "input.third-party-keyboards", title: "Third-party keyboards are allowed", severity: .low,
        isHardenedOnly: true,
        why: """
            A keyboard from another developer sees all that is typed outside secure fields, and with full access can \
            send it away.
            """,
        remedy: "Return false for .keyboard from application(_:shouldAllowExtensionPointIdentifier:).",
        standards: Standards(.platform1, .storage2, maswe: 31, mastg: 389, cwe: 200, risk: .privacy),
        triggering: [
            .declarations(
                """
                @interface Delegate : NSObject @end
                @implementation Delegate
                - (BOOL)application:(id)app shouldAllowExtensionPointIdentifier:(NSString *)point {
                    return YES;
                }
                @end
                """)
        ],
        nearMiss: [
            .declarations(
                """
                @interface Delegate : NSObject @end
                @implementation Delegate
                - (BOOL)application:(id)app shouldAllowExtensionPointIdentifier:(NSString *)point {
                    return ![point isEqualToString:UIApplicationKeyboardExtensionPointIdentifier];
                }
                @end
                """)
        ])

    var watchlist: Watchlist { Watchlist(implementations: [Self.selector]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let refusals = app.implementations(of: [Self.selector]).filter { $0.method.result.integer != 1 }
        return app.defence(refusals.map(\.evidence), else: "the app delegate never refuses an extension point")
    }
}
