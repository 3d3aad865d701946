import DataFlow
import Facts
import Report

struct ShortKey: Rule {
    static let pairs =
        ["SecKeyCreateRandomKey", "SecKeyGeneratePair"].map {
            API.function($0, Parameter("attributes", 0))
        } + [CryptoAPIs.keyImport]
    private static let size = API.swift(
        "CryptoKit.SymmetricKeySize.init(bitCount:)", as: "SymmetricKeySize(bitCount:)",
        .integer("bitCount", 0, bits: 64))

    let description = RuleDescription(
        id: "crypto.short-key", title: "A key is too short", severity: .medium,
        why: """
            RSA keys under 2048 bits, curves under 224 and symmetric keys under 128 are within reach of a determined \
            attacker.
            """,
        remedy: "Use P-256 or RSA with 3072 bits, and 256 bits for symmetric keys.",
        standards: Standards(.crypto2, maswe: 13, mastg: 209, cwe: 326, risk: .cryptography),
        triggering: [
            .code(
                """
                SecKeyCreateRandomKey((__bridge CFDictionaryRef)@{
                    (__bridge id)kSecAttrKeyType: (__bridge id)kSecAttrKeyTypeRSA,
                    (__bridge id)kSecAttrKeySizeInBits: @1024}, NULL);
                """)
        ],
        nearMiss: [
            .code(
                """
                SecKeyCreateRandomKey((__bridge CFDictionaryRef)@{
                    (__bridge id)kSecAttrKeyType: (__bridge id)kSecAttrKeyTypeRSA,
                    (__bridge id)kSecAttrKeySizeInBits: @3072}, NULL);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.pairs + CryptoAPIs.ciphers + [Self.size]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let ciphers = app.eachCall(to: CryptoAPIs.ciphers) { site in
            site.judging("keyLength") { bytes in
                let isAES128 = bytes == 16 && site["algorithm"].integer == 0
                if isAES128 { return site.fault("AES with 128 bits, which MASTG finds short").rated(.info) }
                return (1..<16).contains(bytes) ? site.fault("\(8 * bytes) bits") : nil
            }
        }
        let sizes = app.eachCall(to: [Self.size]) { site in
            site.judging("bitCount") { $0 < 128 ? site.fault("\($0) bits") : nil }
        }
        return app.eachCall(to: Self.pairs, judge: judgePair) + ciphers + sizes + app.scriptedCode
    }

    private func judgePair(_ site: Site) -> Outcome {
        let sizes = site["attributes"].values(forKey: "kSecAttrKeySizeInBits")
        // An imported key's own bytes decide its size, so none need be stated.
        if sizes.isEmpty, site.call.api == CryptoAPIs.keyImport { return Outcome() }
        let types = site["attributes"].values(forKey: "kSecAttrKeyType").compactMap(\.symbol)
        guard sizes.count == 1, let bits = sizes[0].integer ?? sizes[0].text.flatMap(Int.init), bits > 0 else {
            return site.unknown("the key size")
        }
        let isRSA = types == ["kSecAttrKeyTypeRSA"] || (types.isEmpty && bits > 521)
        return .failing(if: bits < (isRSA ? 2048 : 224), site.fault("\(isRSA ? "RSA" : "a curve") with \(bits) bits"))
    }
}
