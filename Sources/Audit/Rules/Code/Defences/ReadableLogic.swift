import DataFlow
import Facts
import Report

struct ReadableLogic: Rule {
    private static let apis = [
        "CCCrypt", "CCHmac", "SecItemAdd", "SecItemCopyMatching", "SecTrustEvaluateWithError", "SecKeyCreateSignature",
        "ptrace", "_dyld_get_image_name",
    ].map(API.passive)

    let description = RuleDescription(
        id: "resilience.readable-logic", title: "Function names reveal the security checks", severity: .low,
        isHardenedOnly: true,
        why: "A function whose name says what it does is found and hooked in minutes.",
        remedy: """
            Strip all symbols, and write security code in Swift or C rather than as Objective-C methods, whose names \
            always ship.
            """,
        standards: Standards(.resilience3, maswe: 59, mastg: 391, cwe: 656, risk: .binaryProtection),
        triggering: [
            .declarations(
                """
                @interface Vault : NSObject @end
                @implementation Vault
                + (void)storePassword:(NSDictionary *)item { SecItemAdd((__bridge CFDictionaryRef)item, NULL); }
                @end
                """)
        ],
        nearMiss: [.declarations("void a(NSDictionary *item) { SecItemAdd((__bridge CFDictionaryRef)item, NULL); }")])

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let places = app.mentions(of: Self.apis).filter { $0.isOwn && $0.place != nil }
        guard !places.isEmpty else {
            return app.undecodedCode + .notApplicable("the app's own code makes no security calls")
        }
        let named = places.filter { $0.place?.function.name?.words.contains { $0.count > 3 } == true }
        guard named.isEmpty else {
            return .failing(named.map { $0.fault("the function has a readable name", nil, .review) })
        }
        return .defended(by: places.prefix(10).map { $0.evidence("the function has no readable name") })
            + app.undecodedCode
    }
}
