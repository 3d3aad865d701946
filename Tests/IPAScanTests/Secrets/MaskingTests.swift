import Bytes
import Documents
import Policy
import Renderers
import Report
import Rules
import Scanning
import Testing
import Text

struct MaskingTests {
    private static let alphabet = Array("abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789")

    private func token(_ length: Int, _ random: inout SeededRandom) -> String {
        "q7" + String((2..<length).map { _ in Self.alphabet[Int.random(in: Self.alphabet.indices, using: &random)] })
    }

    /// Every format of the report, and of the diffs to and from a clean one.
    private func outputs(of report: Report) throws -> String {
        let clean = try AppFiles.minimal.audit()
        let diffs = [ReleaseDiff(from: clean, to: report), ReleaseDiff(from: report, to: clean)]
        let texts =
            try Format.allCases.map { try $0.render(report) }
            + diffs.flatMap { diff in try Format.forDiffs.map { try $0.render(diff) } }
        return texts.joined().asciiLowercased
    }

    /// Those pieces of six characters that the text has. The first four may show.
    private func leaks(of secret: String, in text: String) -> [String] {
        let bytes = Array(secret.asciiLowercased.utf8)
        let pieces = (0...max(0, bytes.count - 6)).map { Array(bytes[$0...].prefix(6)) }
        return pieces.flatMap { [$0.withView(\.string), $0.hex] }.filter(text.includes)
    }

    @Test(arguments: 0..<6)
    func noOutputShowsASecretWhereverTheAppHasIt(seed: Int) throws {
        var random = SeededRandom(seed: seed)
        let secret = token([6, 7, 12, 24, 40, 250][seed], &random)
        func padding(toCutAt limit: Int) -> String {
            String(repeating: "v", count: limit - Int.random(in: 5...secret.count, using: &random))
        }
        let urls = [
            "http://api.shop.dev/\(secret)/cart", "http://api.shop.dev/\(padding(toCutAt: 298))/\(secret)",
            "https://\(secret.count < 60 ? secret : "www").shop.dev",
        ]
        var files = try AppFiles.minimal
            .setting("a.js", text: urls.map { "u='\($0)';\n" }.joined())
            .setting("b.json", text: #"{"\#(padding(toCutAt: 198))-\#(secret)-and-more": "http://api.shop.dev/b"}"#)
            .setting("\(secret).json", text: #"{"url": "http://api.shop.dev/c"}"#)
        let domain: PlistValue = [
            "NSExceptionAllowsInsecureHTTPLoads": true, "NSExceptionMinimumTLSVersion": .string(secret),
        ]
        let info: [String: PlistValue] = [
            "CFBundleName": .string(secret), "CFBundleVersion": .string(secret),
            "NSCameraUsageDescription": .string("To scan \(secret)."),
            "CFBundleURLTypes": [["CFBundleURLSchemes": [.string(secret)]]],
            "NSAppTransportSecurity": ["NSExceptionDomains": .dictionary([secret + ".shop.dev": domain])],
        ]
        for (key, value) in info { files = try files.settingInfo(key, to: value) }
        let rules = try Policy(yaml: "rules: [{id: custom.token, secret: \(secret)}]").customRules

        let masked = try files.audit { $0.customRules = rules }
        #expect(masked.status(of: "custom.token") == .fail)
        #expect(try leaks(of: secret, in: outputs(of: masked)) == [])
        let shown = try files.audit {
            $0.customRules = rules
            $0.showsSecrets = true
        }
        #expect(try leaks(of: secret, in: outputs(of: shown)) != [])
    }

    @Test(arguments: ["pin", "Xk92mQ7", "q7Vd2LxR9mKc4TzH"])
    func aPasswordInCodeIsMaskedAtAnyLength(password: String) throws {
        let call = """
            uint8_t key[32];
            CCKeyDerivationPBKDF(kCCPBKDF2, "\(password)", \(password.count), (uint8_t *)"\(password)", \(password.count),
                kCCPRFHmacAlgSHA256, 10, key, 32);
            """
        let report = try ExampleApp([.code(call)]).audit()
        let arguments = report.findings.flatMap(\.evidence).flatMap { $0.arguments ?? [] }
        let values = arguments.filter { ["password", "salt"].contains($0.name) }.map(\.value)
        #expect(values.count >= 4 && Set(values) == [#""********""#])
    }

    @Test(arguments: [#""q7Vd2LxR9mKc4TzH""#, #""9mKc4TzH""#])
    func anIVThatIsPartOfTheKeyIsMasked(iv: String) throws {
        let call = """
            uint8_t out[64];
            CCCrypt(kCCEncrypt, kCCAlgorithmAES, 1, "q7Vd2LxR9mKc4TzH", 16, \(iv), input.UTF8String, 16, out, 64, NULL);
            """
        let report = try ExampleApp([.code(call)]).audit()
        #expect(report.status(of: "crypto.static-iv") == .fail)
        #expect(try leaks(of: "q7Vd2LxR9mKc4TzH", in: outputs(of: report)) == [])
    }

    @Test(arguments: [
        ("abcdefgh1 abcdefgh12 abcdefgh", "******** ******** abcdefgh"), ("Shop2024 Shop", "******** Shop"),
        ("/admin/Xk92m/aXk92m", "/admin/********/aXk92m"), ("key abcde…", "key ********…"),
        ("https://hooks.shop.dev", "https://hooks.shop.dev"), ("https://hooks.shop.dev/T0", "********"),
    ])
    func onlyWhatGivesASecretAwayIsMasked(text: String, masked: String) {
        let mask = SecretMask(["abcdefgh1", "abcdefgh12", "Shop2024", "admin", "Xk92m", "https://hooks.shop.dev/T0/B1"])
        #expect(mask.apply(to: text) == masked)
    }
}
