import DataFlow
import Facts
import Report

struct WeakRandom: Rule {
    private static let apis = [
        "rand", "rand_r", "random", "drand48", "erand48", "lrand48", "nrand48", "mrand48", "jrand48",
    ].map(API.passive)

    let description = RuleDescription(
        id: "crypto.weak-random", title: "Predictable random numbers are used", severity: .low,
        why: """
            A few outputs of these generators give away all the rest. That matters where they make tokens, keys or \
            IVs.
            """,
        remedy: "Use SecRandomCopyBytes, arc4random_uniform or Swift's random methods.",
        standards: Standards(.crypto1, maswe: 12, mastg: 311, cwe: 338, risk: .cryptography),
        triggering: [.code(#"NSLog(@"%d", rand());"#)],
        nearMiss: [.code(#"NSLog(@"%d", arc4random());"#)])

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachMention(of: Self.apis) { $0.fault(nil, nil, .review).ratedInSDK(.info) } + app.scriptedCode
    }
}
