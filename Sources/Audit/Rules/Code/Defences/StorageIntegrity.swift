import Bytes
import DataFlow
import Facts
import Report

struct StorageIntegrity: Rule {
    private static let reads: [API] =
        ([
            .swift("Foundation.Data.init(contentsOf:options:)", as: "Data(contentsOf:)", Parameter("path", 0))
        ]
        + [
            "dataWithContentsOfURL:", "dataWithContentsOfFile:", "dataWithContentsOfURL:options:error:",
            "dataWithContentsOfFile:options:error:", "contentsAtPath:",
        ].map { API.method($0, Parameter("path", 0)) }).map { $0.trackingUses.inOwnCode() }
    private static let checks: [API] =
        ["CCHmac", "CCHmacFinal", "SecKeyVerifySignature"].map(API.passive)
        + [
            ("CryptoKit.HMAC.isValid*", "HMAC.isValidAuthenticationCode"),
            ("CryptoKit.HMAC.authenticationCode(*", "HMAC.authenticationCode"),
            ("CryptoKit.AES.GCM.open(*", "AES.GCM.open"), ("CryptoKit.ChaChaPoly.open(*", "ChaChaPoly.open"),
            ("CryptoKit.P256.Signing.PublicKey.isValidSignature(*", "P256.isValidSignature"),
        ].map { API.swift($0, as: $1).passive }

    let description = RuleDescription(
        id: "resilience.no-storage-integrity", title: "Stored data is trusted without an integrity check",
        severity: .low, isHardenedOnly: true,
        why: """
            Someone who edits the app's files, in a backup or on a jailbroken device, can change balances, roles or \
            settings.
            """,
        remedy: "Seal stored data with AES.GCM, or keep an HMAC of it, under a key in the keychain.",
        standards: Standards(.resilience2, .code4, maswe: 57, mastg: 387, cwe: 353, risk: .binaryProtection),
        triggering: [
            .code(
                """
                NSData *saved = [NSData dataWithContentsOfURL:[NSURL fileURLWithPath:input]];
                NSLog(@"%@", saved);
                """)
        ],
        nearMiss: [
            .code(
                """
                NSData *saved = [NSData dataWithContentsOfURL:[NSURL fileURLWithPath:input]];
                uint8_t mac[32];
                CCHmac(kCCHmacAlgSHA256, input.UTF8String, 32, saved.bytes, saved.length, mac);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.reads + Self.checks) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let checks = app.mentions(of: Self.checks)
        let outcome = app.eachCall(to: Self.reads) { site in
            guard site.isOwn, !site["path"].isInBundle else { return Outcome() }
            let functions = Set(
                site.call.uses.compactMap(\.target) + ([site.call.place] + site.call.callers).map(\.function.address))
            let check = checks.first {
                $0.binary.path == site.binary.path && $0.place.map { functions.contains($0.function.address) } == true
            }
            if let check {
                return .defended(by: [check.evidence("it checks what is read at \(site.call.address.hexAddress)")])
            }
            return .failing([
                site.fault("no MAC or signature check follows the read", following: "path").rated(nil, .review)
            ])
        }
        return outcome + app.scriptedCode
    }
}
