import DataFlow
import Facts
import Report

struct WeakHash: Rule {
    static let apis: [API] =
        ["MD2", "MD4", "MD5", "SHA1"].flatMap { [.passive("CC_" + $0), .passive("CC_\($0)_Init")] } + [
            .swift("CryptoKit.Insecure.MD5.self", as: "Insecure.MD5").passive,
            .swift("CryptoKit.Insecure.SHA1.self", as: "Insecure.SHA1").passive,
        ]

    let description = RuleDescription(
        id: "crypto.weak-hash", title: "A broken hash function is used", severity: .low,
        why: """
            Collisions can be made for MD2, MD4, MD5 and SHA-1. That is harmless in a cache key, but not in a \
            signature, a password or an integrity check.
            """,
        remedy: """
            Use SHA256 from CryptoKit, and PBKDF2 for passwords. Accept the finding where the hash guards nothing.
            """,
        standards: Standards(.crypto1, maswe: 8, mastg: 211, cwe: 328, risk: .cryptography),
        triggering: [.code("uint8_t sum[16]; CC_MD5(input.UTF8String, 8, sum);")],
        nearMiss: [.code("uint8_t sum[32]; CC_SHA256(input.UTF8String, 8, sum);")])

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripted = app.scriptFaults(in: .sink(.hash)) { site in
            ["MD5", "SHA1"].contains(site.algorithm) ? site.fault(nil).ratedInSDK(.info) : nil
        }
        return app.eachMention(of: Self.apis) { $0.fault().ratedInSDK(.info) } + scripted + app.scriptedCode
    }
}
