import Bytes
import DataFlow
import Facts
import Report
import Text

enum CryptoSurface {
    /// An API whose name says all that there is to say.
    private struct Named {
        let api: API
        let kind: String
        let name: String
    }

    private static let named: [Named] =
        hashes + curves + [
            cryptoKit("AES.GCM.seal(*", "cipher", "AES-GCM"), cryptoKit("AES.GCM.open(*", "cipher", "AES-GCM"),
            cryptoKit("ChaChaPoly.seal(*", "cipher", "ChaCha20-Poly1305"),
            cryptoKit("ChaChaPoly.open(*", "cipher", "ChaCha20-Poly1305"),
            cryptoKit("HMAC.authenticationCode(*", "mac", "HMAC"), cryptoKit("HKDF.deriveKey(*", "derivation", "HKDF"),
            cryptoKit("SharedSecret.hkdfDerivedSymmetricKey(*", "derivation", "HKDF"),
        ]
    private static let hashes = ["MD2", "MD4", "MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512"].flatMap { hash in
        let name = hash.substituting("SHA", with: "SHA-")
        let type = ["MD5", "SHA1"].contains(hash) ? "Insecure." + hash : hash
        return ["", "_Init"].map { Named(api: .passive("CC_" + hash + $0), kind: "hash", name: name) }
            + [cryptoKit(type + ".self", "hash", name)]
    }
    private static let curves = ["P256", "P384", "P521", "Curve25519", "SecureEnclave.P256"].flatMap { curve in
        [
            cryptoKit(curve + ".Signing.PrivateKey.signature(*", "signature", curve),
            cryptoKit(curve + ".Signing.PublicKey.isValidSignature(*", "signature", curve),
            cryptoKit(curve + ".KeyAgreement.PrivateKey.sharedSecretFromKeyAgreement(*", "agreement", curve),
        ]
    }
    private static let keyOperations = [
        "SecKeyCreateEncryptedData": "cipher", "SecKeyCreateDecryptedData": "cipher",
        "SecKeyCreateSignature": "signature", "SecKeyVerifySignature": "signature",
        "SecKeyCopyKeyExchangeResult": "agreement",
    ]
    private static let withKeys = keyOperations.keys.sorted().map { API.function($0, Parameter("algorithm", 1)) }
    private static let withParameters =
        CryptoAPIs.ciphers + CryptoAPIs.authenticators + [CryptoAPIs.derivation] + ShortKey.pairs + withKeys

    static let apis = named.map(\.api) + withParameters

    private static func cryptoKit(_ api: String, _ kind: String, _ name: String) -> Named {
        let title = api.removing(suffix: "(*") ?? api.removing(suffix: ".self") ?? api
        return Named(api: API.swift("CryptoKit." + api, as: title).passive, kind: kind, name: name)
    }

    static func entries(in app: AppFacts) -> [Surface.Algorithm] {
        let mentions = Dictionary(grouping: app.mentions(of: named.map(\.api)), by: \.api)
        let mentioned = named.flatMap { known in
            mentions[known.api, default: []].map { mention in
                var algorithm = Surface.Algorithm(kind: known.kind, name: known.name, owner: Owner(mention.origin))
                algorithm.places = [mention.evidence()]
                return algorithm
            }
        }
        return mentioned + app.sites(of: withParameters).map(algorithm)
    }

    private static func algorithm(at site: Site) -> Surface.Algorithm {
        func spelled(_ parameter: String) -> String? {
            site[parameter].integers.flatMap { _ in site.call.arguments.first { $0.name == parameter }?.value }
        }
        func entry(_ kind: String, _ name: String?, _ parameters: String?...) -> Surface.Algorithm {
            var algorithm = Surface.Algorithm(kind: kind, name: name ?? "…", owner: Owner(site.origin))
            algorithm.parameters = parameters.compactMap { $0 }
            algorithm.places = [site.place]
            return algorithm
        }
        let api = site.call.api
        if CryptoAPIs.ciphers.contains(api) {
            let bits = site["keyLength"].integer.flatMap { (1...512).contains($0) ? "\(8 * $0)-bit key" : nil }
            let mode = spelled("mode") ?? site.usesECB.map { $0 ? "ECB" : "CBC" }
            return entry("cipher", spelled("algorithm"), spelled("algorithm") == "RC4" ? nil : mode, bits)
        }
        if CryptoAPIs.authenticators.contains(api) { return entry("mac", "HMAC", spelled("algorithm")) }
        if api == CryptoAPIs.derivation {
            return entry("derivation", "PBKDF2", spelled("prf"), spelled("rounds").map { $0 + " rounds" })
        }
        if let kind = keyOperations[api.name] {
            return entry(kind, site["algorithm"].symbol?.removing(prefix: "kSecKeyAlgorithm"))
        }
        let attributes = site["attributes"]
        let type = attributes.values(forKey: "kSecAttrKeyType").first?.symbol?.removing(prefix: "kSecAttrKeyType")
        let bits = attributes.values(forKey: "kSecAttrKeySizeInBits").first?.integer
        let isInEnclave = attributes.symbols.contains("kSecAttrTokenIDSecureEnclave")
        return entry("key", type, bits.map { "\($0)-bit key" }, isInEnclave ? "Secure Enclave" : nil)
    }
}
