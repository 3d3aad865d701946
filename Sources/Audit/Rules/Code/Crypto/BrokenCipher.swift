import DataFlow
import Facts
import ScriptFlow

struct BrokenCipher: Rule {
    let description = RuleDescription(
        id: "crypto.broken-cipher", title: "A broken cipher is used", severity: .high,
        why: """
            DES and RC2 have keys that can be guessed, RC4 leaks what it encrypts, and 3DES, CAST and Blowfish have \
            blocks so small that they repeat.
            """,
        remedy: "Use AES.GCM or ChaChaPoly from CryptoKit, and re-encrypt stored data as it is read.",
        standards: Standards(.crypto1, maswe: 7, mastg: 210, cwe: 327, risk: .cryptography),
        triggering: .encryption(algorithm: "3DES", keyLength: 24), nearMiss: .encryption())

    var watchlist: Watchlist { Watchlist(apis: CryptoAPIs.ciphers) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripted = app.scriptFaults(in: .cipher) { site in
            ["AES", "Rabbit"].contains(site.algorithm) ? nil : site.fault(site.algorithm)
        }
        return app.eachCall(to: CryptoAPIs.ciphers) { site in
            site.judging("algorithm") { $0 == 0 ? nil : CryptoAPIs.algorithms[$0].map { site.fault($0) } }
        } + scripted + app.scriptedCode
    }
}
