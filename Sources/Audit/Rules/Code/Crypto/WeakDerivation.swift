import DataFlow
import Facts
import ScriptFlow
import Text

struct WeakDerivation: Rule {
    private static let fewestRounds = 100_000

    let description = RuleDescription(
        id: "crypto.weak-derivation", title: "A key is derived from a password with weak settings", severity: .medium,
        why: """
            Few rounds let an attacker try passwords quickly, and a fixed salt lets one table of guesses serve against \
            every user.
            """,
        remedy: "Give CCKeyDerivationPBKDF SHA-256, 600,000 rounds and a random salt of 16 bytes for each user.",
        standards: Standards(.crypto2, maswe: 14, cwe: 916, 760, risk: .cryptography),
        triggering: [
            .code(
                """
                uint8_t salt[16], key[32];
                SecRandomCopyBytes(NULL, 16, salt);
                CCKeyDerivationPBKDF(kCCPBKDF2, input.UTF8String, input.length, salt, 16,
                    kCCPRFHmacAlgSHA256, 1000, key, 32);
                """)
        ],
        nearMiss: [
            .code(
                """
                uint8_t salt[16], key[32];
                SecRandomCopyBytes(NULL, 16, salt);
                CCKeyDerivationPBKDF(kCCPBKDF2, input.UTF8String, input.length, salt, 16,
                    kCCPRFHmacAlgSHA256, 600000, key, 32);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: [CryptoAPIs.derivation]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripted = app.scriptFaults(in: .derivation) { site in
            if let rounds = site["rounds"]?.integer, rounds < Self.fewestRounds {
                return site.fault("only \(rounds.counting("round"))")
            }
            return site["salt"]?.constantData == nil ? nil : site.fault("the salt is fixed")
        }
        return app.eachCall(to: [CryptoAPIs.derivation]) { site in
            let rounds = site.judging("rounds") {
                $0 < Self.fewestRounds ? site.fault("only \($0.counting("round"))").ratedLowInTracker : nil
            }
            let isFixed = site["salt"].constantData != nil || site["salt"].integer == 0
            return rounds
                + (isFixed
                    ? .failing([site.fault("the salt is fixed", following: "salt").ratedLowInTracker])
                    : site.passingIfFresh("salt"))
        } + scripted + app.scriptedCode
    }
}
