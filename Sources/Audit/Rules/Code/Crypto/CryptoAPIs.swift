import DataFlow

/// CommonCrypto, Security and CryptoKit, as the cryptography rules read them.
enum CryptoAPIs {
    static let algorithms = [0: "AES", 1: "DES", 2: "3DES", 3: "CAST", 4: "RC4", 5: "RC2", 6: "Blowfish"]
    private static let operation = Parameter.integer("op", 0, names: [0: "encrypt", 1: "decrypt"])

    static let ciphers: [API] =
        ["CCCrypt", "CCCryptorCreate", "CCCryptorCreateFromData"].map {
            .function(
                $0, operation, .integer("algorithm", 1, names: algorithms),
                .flags("options", 2, names: [1: "PKCS7", 2: "ECB"]),
                Parameter("key", 3, .bytes(lengthArgument: 4)), .integer("keyLength", 4, bits: 64),
                Parameter("iv", 5, .bytes(lengthArgument: nil, length: 8))
            )
        } + [cipherWithMode]

    static let cipherWithMode = API.function(
        "CCCryptorCreateWithMode", operation,
        .integer("mode", 1, names: [1: "ECB", 2: "CBC", 3: "CFB", 4: "CTR", 7: "OFB", 9: "RC4", 10: "CFB8"]),
        .integer("algorithm", 2, names: algorithms), .integer("padding", 3, names: [0: "none", 1: "PKCS7"]),
        Parameter("iv", 4, .bytes(lengthArgument: nil, length: 8)),
        Parameter("key", 5, .bytes(lengthArgument: 6)), .integer("keyLength", 6, bits: 64)
    )

    static let derivation = API.function(
        "CCKeyDerivationPBKDF", Parameter("password", 1, .bytes(lengthArgument: 2)),
        Parameter("salt", 3, .bytes(lengthArgument: 4)),
        .integer("prf", 5, names: [1: "SHA-1", 2: "SHA-224", 3: "SHA-256", 4: "SHA-384", 5: "SHA-512"]),
        .integer("rounds", 6)
    )

    private static let digests = [0: "SHA-1", 1: "MD5", 2: "SHA-256", 3: "SHA-384", 4: "SHA-512", 5: "SHA-224"]
    static let authenticators: [API] = [
        API.function(
            "CCHmac", .integer("algorithm", 0, names: digests), Parameter("key", 1, .bytes(lengthArgument: 2))),
        .function(
            "CCHmacInit", .integer("algorithm", 1, names: digests), Parameter("key", 2, .bytes(lengthArgument: 3))),
    ]

    static let keyImport = API.function("SecKeyCreateWithData", Parameter("key", 0), Parameter("attributes", 1))

    static let keyInitialisers: [API] =
        [.swift("CryptoKit.SymmetricKey.init(data:)", as: "SymmetricKey(data:)", Parameter("key", 0))]
        + ["P256", "P384", "P521", "Curve25519"].flatMap { curve in
            ["Signing", "KeyAgreement"].flatMap { use -> [API] in
                let title = "\(curve).\(use).PrivateKey.init"
                let pem = "(pemRepresentation:)"
                return [
                    .swift("CryptoKit.\(title)(*Representation:)", as: title, Parameter("key", 0)),
                    .swift("CryptoKit." + title + pem, as: title + pem, Parameter("key", 0)),
                ]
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
