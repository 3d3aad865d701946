import Report
import Rules
import Testing

/// The code rules on the Swift compiler's own output, stripped. Each feature of the language is built twice at each
/// level: once so that its rules fire, and once with other values, so that they must not.
@Suite struct SwiftCodeTests {
    typealias Level = ExampleApp.SwiftLevel

    private func expect(
        _ rules: [String], at level: Level, sourceLocation: SourceLocation = #_sourceLocation,
        in source: (_ isWeak: Bool) -> String
    ) throws {
        let weak = try ExampleApp([.swift(source(true))], swiftLevel: level).audit()
        let sound = try ExampleApp([.swift(source(false))], swiftLevel: level).audit()
        let missed = rules.filter { weak.evidence(of: $0).isEmpty }
        let falseAlarms = rules.filter { !sound.evidence(of: $0).isEmpty }
        #expect(missed == [], sourceLocation: sourceLocation)
        #expect(falseAlarms == [], sourceLocation: sourceLocation)
    }

    /// Up to 15 bytes lie in instructions, and nowhere in the binary's text.
    @Test(arguments: Level.allCases) func smallStrings(level: Level) throws {
        try expect(["storage.sensitive-defaults", "network.cleartext-url"], at: level) { isWeak in
            """
            public func remember(_ text: String) {
                UserDefaults.standard.set(text, forKey: "\(isWeak ? "accessToken" : "lastSearch")")
            }
            public func fetch() {
                guard let url = URL(string: "\(isWeak ? "http" : "https")://sho.dev") else { return }
                URLSession.shared.dataTask(with: url).resume()
            }
            """
        }
    }

    @Test(arguments: Level.allCases) func longStrings(level: Level) throws {
        try expect(["webview.file-origin-access", "crypto.hardcoded-key"], at: level) { isWeak in
            """
            public func configure(_ preferences: WKPreferences) {
                preferences.setValue(\(isWeak), forKey: "allowFileAccessFromFileURLs")
            }
            public func sign(_ text: String, with key: String, into code: UnsafeMutableRawPointer) {
                CCHmac(2, \(isWeak ? #""q7Vd2LxR9mKc4TzH8bNw3YfJ""# : "key"), 24, text, text.utf8.count, code)
            }
            """
        }
    }

    @Test(arguments: Level.allCases) func interpolation(level: Level) throws {
        try expect(["logging.sensitive", "webview.script-exposure"], at: level) { isWeak in
            """
            public func report(_ text: String, for user: String) {
                print("Signing in \\(user) with \(isWeak ? "password" : "language"): \\(text)")
            }
            @MainActor public func read(_ view: WKWebView, field: String) {
                view.evaluateJavaScript("document.getElementById('\\(field)').\(isWeak ? "value" : "focus()")")
            }
            """
        }
    }

    @Test(arguments: Level.allCases) func dictionaries(level: Level) throws {
        try expect(["keychain.weak-accessibility", "crypto.short-key"], at: level) { isWeak in
            """
            public func store(_ data: Data) {
                let item: [String: Any] = [
                    kSecClass as String: kSecClassGenericPassword,
                    kSecAttrAccessible as String: kSecAttrAccessible\(isWeak ? "Always" : "WhenUnlockedThisDeviceOnly"),
                    kSecValueData as String: data,
                ]
                SecItemAdd(item as CFDictionary, nil)
            }
            public func makeKey() -> SecKey? {
                let parameters: [String: Any] = [
                    kSecAttrKeyType as String: kSecAttrKeyTypeRSA,
                    kSecAttrKeySizeInBits as String: \(isWeak ? 1024 : 4096),
                ]
                return SecKeyCreateRandomKey(parameters as CFDictionary, nil)
            }
            """
        }
    }

    @Test(arguments: Level.allCases) func cryptoKit(level: Level) throws {
        let rules = ["crypto.weak-hash", "crypto.hardcoded-key", "crypto.static-iv", "crypto.short-key"]
        try expect(rules, at: level) { isWeak in
            """
            public func digest(of data: Data) -> Data { Data(\(isWeak ? "Insecure.MD5" : "SHA256").hash(data: data)) }
            public func makeKey() -> SymmetricKey { SymmetricKey(size: SymmetricKeySize(bitCount: \(isWeak ? 64 : 256))) }
            public func seal(_ data: Data, secret: Data, salt: Data) throws -> Data? {
                let key = SymmetricKey(data: \(isWeak ? #"Data("q7Vd2LxR9mKc4TzH8bNw3YfJ6sGp5AeU".utf8)"# : "secret"))
                let nonce = try AES.GCM.Nonce(data: \(isWeak ? #"Data("Zr4Kq8Wm2Xc7".utf8)"# : "salt"))
                return try AES.GCM.seal(data, using: key, nonce: nonce).combined
            }
            """
        }
    }

    @Test(arguments: Level.allCases) func closures(level: Level) throws {
        try expect(["webview.inspectable", "network.raw-cleartext", "crypto.broken-cipher"], at: level) { isWeak in
            """
            public func show(_ view: WKWebView) {
                DispatchQueue.main.async { view.isInspectable = \(isWeak) }
            }
            public func connect(when ready: (@escaping () -> Void) -> Void) {
                ready { NWConnection(host: "mq.shop.dev", port: 1883, using: .\(isWeak ? "tcp" : "tls")).start(queue: .main) }
            }
            public func seal(_ data: Data, key: Data, into output: UnsafeMutableRawPointer) -> Int32 {
                key.withUnsafeBytes { key in
                    CCCrypt(
                        CCOperation(kCCEncrypt), CCAlgorithm(kCCAlgorithm\(isWeak ? "3DES" : "AES")), 1, key.baseAddress,
                        key.count, output, output, data.count, output, data.count, nil)
                }
            }
            """
        }
    }
}
