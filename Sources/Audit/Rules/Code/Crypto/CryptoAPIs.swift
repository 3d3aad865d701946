import CallSites

/// CommonCrypto, Security and CryptoKit, as the cryptography rules read them.
enum CryptoAPIs {
    static let algorithms = [0: "AES", 1: "DES", 2: "3DES", 3: "CAST", 4: "RC4", 5: "RC2", 6: "Blowfish"]
    private static let operation = Parameter.integer("op", 0, names: [0: "encrypt", 1: "decrypt"])

    static let ciphers: [API] =
        ["CCCrypt", "CCCryptorCreate", "CCCryptorCreateFromData"].map {
            .function(
                $0, operation, .integer("algorithm", 1, names: algorithms),
                .flags("options", 2, names: [1: "PKCS7", 2: "ECB"]),
                Parameter("key", 3, .bytes(lengthRegister: 4)), .integer("keyLength", 4, bits: 64),
                Parameter("iv", 5, .bytes(lengthRegister: nil, length: 8))
            ).followingCallers
        } + [cipherWithMode]

    static let cipherWithMode = API.function(
        "CCCryptorCreateWithMode", operation,
        .integer("mode", 1, names: [1: "ECB", 2: "CBC", 3: "CFB", 4: "CTR", 7: "OFB", 9: "RC4", 10: "CFB8"]),
        .integer("algorithm", 2, names: algorithms), .integer("padding", 3, names: [0: "none", 1: "PKCS7"]),
        Parameter("iv", 4, .bytes(lengthRegister: nil, length: 8)),
        Parameter("key", 5, .bytes(lengthRegister: 6)), .integer("keyLength", 6, bits: 64)
    ).followingCallers

    static let derivation = API.function(
        "CCKeyDerivationPBKDF", Parameter("password", 1, .bytes(lengthRegister: 2)),
        Parameter("salt", 3, .bytes(lengthRegister: 4)),
        .integer("prf", 5, names: [1: "SHA-1", 2: "SHA-224", 3: "SHA-256", 4: "SHA-384", 5: "SHA-512"]),
        .integer("rounds", 6)
    ).followingCallers

    private static let digests = [0: "SHA-1", 1: "MD5", 2: "SHA-256", 3: "SHA-384", 4: "SHA-512", 5: "SHA-224"]
    static let authenticators: [API] = [
        API.function(
            "CCHmac", .integer("algorithm", 0, names: digests), Parameter("key", 1, .bytes(lengthRegister: 2))),
        .function(
            "CCHmacInit", .integer("algorithm", 1, names: digests), Parameter("key", 2, .bytes(lengthRegister: 3))),
    ].map(\.followingCallers)

    static let keyImport = API.function("SecKeyCreateWithData", Parameter("key", 0), Parameter("attributes", 1))
        .followingCallers

    static let keyInitialisers: [API] =
        [
            .function("$s9CryptoKit12SymmetricKeyV4data*", as: "SymmetricKey(data:)", Parameter("key", 0, .indirect))
                .followingCallers
        ]
        + ["4P256", "4P384", "4P521", "10Curve25519"].flatMap { curve in
            let name = curve.drop(while: \.isNumber)
            // The mangled name of a key-agreement key refers back to the word "Key".
            return [("O7SigningO10PrivateKeyV", "Signing"), ("O12KeyAgreementO07Private*", "KeyAgreement")].flatMap {
                type, use in
                let stem = "$s9CryptoKit" + curve + (type.hasSuffix("*") ? type : type + "*")
                let title = "\(name).\(use).PrivateKey.init"
                return [
                    API.function(stem + "RzlufC", as: title, Parameter("key", 0, .indirect)),
                    API.function(
                        stem + "SS_tKcfC", as: title + "(pemRepresentation:)", Parameter("key", 0, .swiftPair)),
                ].map(\.followingCallers)
            }
        }

    /// Calls whose results differ from run to run, or from device to device.
    static let freshSources = [
        "SecRandomCopyBytes", "arc4random", "CCRandomGenerateBytes", "getentropy", "SecItemCopyMatching",
        "CCKeyDerivationPBKDF",
        "swift_stdlib_random", "SharedSecret", "deriveKey",
    ]
}

extension Site {
    /// Nil when it depends on an unknown value.
    var usesECB: Bool? {
        let answers =
            call.api == CryptoAPIs.cipherWithMode
            ? call["mode"].integers?.map { $0 == 1 } : call["options"].integers?.map { $0 & 2 != 0 }
        return answers.flatMap { Set($0).count == 1 ? $0.first : nil }
    }

    /// For an argument that is not a literal: it passes only if it is seen to be fresh.
    func passingIfFresh(_ parameter: String) -> Outcome {
        call[parameter].source(naming: CryptoAPIs.freshSources) != nil
            ? .pass : unknown("the origin of the " + parameter)
    }
}

extension Example {
    /// A call of `CCCrypt` that is sound in all that is not given.
    static func encryption(
        algorithm: String = "AES", options: String = "PKCS7Padding", key: String = "key", keyLength: Int = 32,
        iv: String = "iv"
    ) -> Example {
        [
            .code(
                """
                uint8_t key[32], iv[16], out[64];
                SecRandomCopyBytes(NULL, 32, key);
                SecRandomCopyBytes(NULL, 16, iv);
                CCCrypt(kCCEncrypt, kCCAlgorithm\(algorithm), kCCOption\(options), \(key), \(keyLength), \(iv),
                    input.UTF8String, 16, out, 64, NULL);
                """)
        ]
    }
}
