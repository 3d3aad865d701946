import Bytes
import DataFlow
import Facts
import ScriptFlow

struct HardcodedKey: Rule {
    private static let apis =
        CryptoAPIs.ciphers + CryptoAPIs.authenticators + CryptoAPIs.keyInitialisers + [
            CryptoAPIs.keyImport, CryptoAPIs.derivation,
        ]

    let description = RuleDescription(
        id: "crypto.hardcoded-key", title: "A cryptographic key is hard-coded", severity: .high,
        why: """
            Everyone who downloads the app has the key, and so can read or forge all that it protects, for every user.
            """,
        remedy: """
            Generate the key on the device, with SymmetricKey(size:) or in the Secure Enclave, and keep it in the \
            keychain. Treat the shipped key as compromised.
            """,
        standards: Standards(.crypto2, .storage1, maswe: 3, 4, mastg: 213, cwe: 321, risk: .cryptography),
        triggering: .encryption(key: #""q7Vd2LxR9mKc4TzH""#, keyLength: 16), nearMiss: .encryption())

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        // Optimised code takes a `Data` apart, and then only the flow shows that it was made of a literal.
        let literals = app.flows(from: [.constant], to: [.cryptoKey]).filter { $0.flow.isUnchanged && $0.isOwn }
        let literalsByAddress = Dictionary(grouping: literals, by: \.flow.place.address)
        return app.eachCall(to: Self.apis) { site in
            let parameter = Self.keyParameter(of: site)
            let classes = site["attributes"].values(forKey: "kSecAttrKeyClass").compactMap(\.symbol)
            if classes == ["kSecAttrKeyClassPublic"] { return .pass }
            let isConstant = site[parameter].alternatives.allSatisfy { $0.constantData?.isEmpty == false }
            let hasLiteral = literalsByAddress[site.call.address, default: []].contains {
                $0.file.path == site.binary.path
            }
            guard isConstant || hasLiteral else { return site.passingIfFresh(parameter) }
            guard site.call.api != CryptoAPIs.keyImport || classes == ["kSecAttrKeyClassPrivate"] else {
                return site.unknown("the kind of key")
            }
            return .failing([
                site.fault("the \(parameter) is a constant", following: parameter).rated(
                    nil, isConstant ? nil : .likely)
            ])
        } + scriptKeys(in: app) + app.scriptedCode
    }

    private func scriptKeys(in app: AppFacts) -> Outcome {
        .sum(
            [ScriptUse.Topic.cipher, .mac, .derivation].map { topic in
                app.scriptFaults(in: topic) { site in
                    guard site["key"]?.constantData?.isEmpty == false else { return nil }
                    return site.fault("the \(topic == .derivation ? "password" : "key") is a constant")
                }
            })
    }

    private static func keyParameter(of site: Site) -> String {
        site.call.api == CryptoAPIs.derivation ? "password" : "key"
    }

    /// As they are written among a call's arguments, in this rule's findings or any other's.
    func secrets(in app: AppFacts) -> [String] {
        let native = app.sites(of: Self.apis).map { $0[Self.keyParameter(of: $0)] }
        let scripted = app.scriptSites(of: .cipher, .mac, .derivation).compactMap { $0["key"] }
        return (native + scripted).flatMap(\.alternatives).compactMap(\.constantData).flatMap {
            [$0.hex, $0.withView(\.string)]
        }
    }
}
