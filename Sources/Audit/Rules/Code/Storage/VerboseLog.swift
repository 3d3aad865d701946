import Facts
import Report
import Text

struct VerboseLog: Rule {
    private static let telling: Set = [
        "debug", "trace", "backtrace", "endpoint", "database", "sql", "algorithm", "auth", "authentication",
        "credentials", "keychain", "decrypt", "encrypt", "pinning", "jailbreak", "jailbroken",
    ]

    let description = RuleDescription(
        id: "logging.verbose", title: "Logs reveal how the app works inside", severity: .low, isHardenedOnly: true,
        why: """
            Messages about endpoints, storage and sign-in are a ready map for someone who wants to attack the app.
            """,
        remedy: "Put such messages under #if DEBUG.",
        standards: Standards(.resilience3, maswe: 61, mastg: 358, cwe: 215, risk: .binaryProtection),
        triggering: [.code(#"NSLog(@"GET https://orders.shop.dev/v1/basket failed: %@", input);"#)],
        nearMiss: [.code(#"NSLog(@"Basket refreshed");"#)])

    var restsUnlessHardened: Bool { true }
    var watchlist: Watchlist { Watchlist(apis: LogAPIs.all) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachCall(to: LogAPIs.all) { site in
            guard let messages = LogAPIs.messages(of: site) else { return .pass }
            guard !messages.isEmpty else { return site.unknown("the text") }
            return .failing(
                if: messages.contains(where: Self.reveals),
                site.fault("the message describes internals").rated(nil, .review).ratedInSDK(.info))
        } + app.scriptedCode
    }

    private static func reveals(_ message: String) -> Bool {
        message.includes("://") || message.includes(".swift") || message.words.contains(where: telling.contains)
    }
}
