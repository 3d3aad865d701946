import DataFlow
import Facts
import Report
import ScriptFlow

struct ECBMode: Rule {
    let description = RuleDescription(
        id: "crypto.ecb-mode", title: "Data is encrypted in ECB mode", severity: .high,
        why: """
            Equal blocks of data give equal blocks of ciphertext, so patterns show through, and blocks can be swapped \
            unnoticed.
            """,
        remedy: """
            Use AES.GCM from CryptoKit. With CommonCrypto, drop kCCOptionECBMode, pass a random IV and add a MAC.
            """,
        standards: Standards(.crypto1, maswe: 7, mastg: 317, cwe: 327, risk: .cryptography),
        triggering: .encryption(options: "ECBMode"), nearMiss: .encryption())

    var watchlist: Watchlist { Watchlist(apis: CryptoAPIs.ciphers) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripted = app.scriptFaults(in: .cipher) { $0["mode"]?.symbol == "ECB" ? $0.fault("ECB") : nil }
        return app.eachCall(to: CryptoAPIs.ciphers) { site in
            // A stream cipher ignores the option.
            if site["algorithm"].integer == 4 { return .pass }
            guard site.call.api == CryptoAPIs.cipherWithMode else {
                let makesCryptor = site.call.api.name != "CCCrypt"
                return site.judging("options") {
                    $0 & 2 == 0 ? nil : $0 == 2 && makesCryptor ? bareBlocks(site) : site.fault("ECB")
                }
            }
            return site.judging("mode") {
                $0 != 1 ? nil : site["padding"].integer == 0 ? bareBlocks(site) : site.fault("ECB")
            }
        } + scripted + app.scriptedCode
    }

    private func bareBlocks(_ site: Site) -> Fault {
        site.fault("ECB without padding, on which other modes are also built").rated(.low, .review)
    }
}
