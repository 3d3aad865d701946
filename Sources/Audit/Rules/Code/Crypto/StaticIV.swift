import DataFlow
import Facts
import Report
import ScriptFlow
import Text

struct StaticIV: Rule {
    private static let nonces: [API] = [
        .swift("CryptoKit.AES.GCM.Nonce.init(data:)", as: "AES.GCM.Nonce(data:)", Parameter("data", 0)),
        .swift("CryptoKit.ChaChaPoly.Nonce.init(data:)", as: "ChaChaPoly.Nonce(data:)", Parameter("data", 0)),
    ]

    let description = RuleDescription(
        id: "crypto.static-iv", title: "Data is encrypted with a fixed IV or nonce", severity: .medium,
        why: """
            With a fixed IV, equal messages look equal. In CTR or GCM, one repeat reveals the data and allows forgery.
            """,
        remedy: """
            Draw a new IV from SecRandomCopyBytes for each message and store it beside the ciphertext. In CryptoKit, \
            leave the nonce out.
            """,
        standards: Standards(.crypto1, maswe: 7, cwe: 329, 1204, risk: .cryptography),
        triggering: .encryption(iv: "NULL"), nearMiss: .encryption())

    var watchlist: Watchlist { Watchlist(apis: CryptoAPIs.ciphers + Self.nonces) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripted = app.scriptFaults(in: .cipher) { site in
            let needsFreshIV = site.use.api.ends(with: "encrypt") && site["mode"]?.symbol != "ECB"
            // Given a passphrase in place of a key, CryptoJS derives an IV and ignores this one.
            let isFixed = site["iv"]?.constantData != nil && site["key"]?.text == nil
            return needsFreshIV && isFixed ? site.fault("the IV is a constant") : nil
        }
        let ciphers = app.eachCall(to: CryptoAPIs.ciphers) { site in
            if site["op"].integer == 1 || site.usesECB == true || site["algorithm"].integer == 4 { return .pass }
            guard site["iv"].integer == 0 || site["iv"].constantData != nil else { return site.passingIfFresh("iv") }
            guard site["op"].integers?.contains(0) == true, site.usesECB == false else {
                return site.unknown("the operation or mode")
            }
            // Modes with higher numbers are given their IV by a later call.
            if site["mode"].integer ?? 0 > 10 { return site.unknown("the IV") }
            return .failing([
                site.fault(site["iv"].integer == 0 ? "the IV is all zeros" : "the IV is a constant", following: "iv")
            ])
        }
        let nonces = app.eachCall(to: Self.nonces) { site in
            site["data"].constantData == nil
                ? site.passingIfFresh("data")
                : .failing([site.fault("the nonce is a constant", following: "data").rated(nil, .likely)])
        }
        return ciphers + nonces + scripted + app.scriptedCode
    }
}
