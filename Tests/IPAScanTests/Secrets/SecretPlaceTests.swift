import Container
import Documents
import Foundation
import Renderers
import Report
import Testing
import Text

/// The same secret, in each kind of file that can hold one.
@Suite final class SecretPlaceTests {
    private let token = tokenSamples[0].valid
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func place(in bytes: [UInt8], named name: String) throws -> Evidence {
        let report = try AppFiles.minimal.setting(name, to: bytes).audit { $0.showsSecrets = true }
        let places = report.evidence(of: "secret.credential")
        #expect(places.map { [$0.path, $0.excerpt] } == [[name, token]])
        return try #require(places.first)
    }

    @Test func textGivesItsLineInAnyEncoding() throws {
        for encoding in [String.Encoding.utf8, .utf16, .utf16BigEndian, .utf32LittleEndian] {
            for name in ["main.jsbundle", ".env", "en.lproj/Localizable.strings"] {
                #expect(try place(in: "/* é */ \na = \"\(token)\";".encoded(as: encoding), named: name).line == 2)
            }
        }
    }

    @Test func aDocumentGivesItsKeyPath() throws {
        let value = ["services": [["id": token]]]
        let documents = try [
            "a.plist": PropertyListSerialization.data(fromPropertyList: value, format: .xml, options: 0),
            "renamed.dat": PropertyListSerialization.data(fromPropertyList: value, format: .binary, options: 0),
            "a.json": JSONSerialization.data(withJSONObject: value),
        ]
        for (name, data) in documents { #expect(try place(in: Array(data), named: name).keyPath == "services[0].id") }
    }

    @Test func aDatabaseIsReadByItsRows() throws {
        let rows = "create table t(a, b, c); insert into t values('before', '\(token)', 'after')"
        for encoding in ["UTF-8", "UTF-16le"] {
            try run(["sqlite3", scratch[encoding], "pragma encoding = '\(encoding)'; " + rows]).checked()
            #expect(try place(in: contents(of: scratch[encoding]), named: "seed.db").offset != nil)
        }
    }

    @Test func stringsThatLieBackToBackAreToldApart() throws {
        let text = Array("before\(token)after".utf8)
        func zeros(_ count: Int) -> [UInt8] { Array(repeating: 0, count: count) }
        var hermes: [UInt8] = []
        hermes.appendFields((0x1f19_03c1_03bc_1fc6, 8), (96, 4))
        hermes += zeros(40)
        hermes.appendFields((1, 4), (0, 4), (text.count, 4))
        hermes += zeros(64)
        hermes.appendFields((token.utf8.count << 24 | 6 << 1, 4))
        #expect(try place(in: hermes + text, named: "main.jsbundle").offset == hermes.count + 6)

        var unity: [UInt8] = []
        unity.appendFields((0xfab1_1baf, 4), (29, 4), (24, 4), (8, 4), (32, 4), (text.count, 4))
        unity.appendFields((token.utf8.count, 4), (6, 4))
        #expect(try place(in: unity + text, named: "global-metadata.dat").offset == unity.count + 6)

        let assembly = Array("MZ".utf8) + zeros(58) + [64, 0, 0, 0, 0x50, 0x45, 0, 0, 41]
        #expect(try place(in: assembly + token.encoded(as: .utf16LittleEndian), named: "Shop.dll").offset == 69)
    }

    @Test(arguments: [-16_394, -10, 0]) func aStreamLosesNothingAtTheEdgeOfItsWindow(shift: Int) throws {
        var bytes = [UInt8](repeating: 0, count: 9 << 20)
        let offset = 1 << 20 + shift
        bytes.replaceSubrange(offset..<offset + token.utf8.count, with: token.utf8)
        #expect(try place(in: bytes, named: "assets.pak").offset == offset)
    }

    @Test func aBinaryIsSearchedInItsLiteralsAndNotItsNames() throws {
        for (code, count) in [
            ("puts(\"\(token)\");", 1), ("NSLog(@\"é \(token)\");", 1), ("(void)@selector(\(token));", 0),
        ] {
            #expect(try ExampleApp([.code(code)]).audit().evidence(of: "secret.credential").count == count)
        }
        let named = try ExampleApp([.declarations(#"NSString *const kAPISecret = @"q8Zr2LmX7vTn4Kd9Wb3Hs6Yc";"#)])
            .audit()
        #expect(named.evidence(of: "secret.generic").first?.detail?.includes("kAPISecret") == true)
    }

    @Test func aPrivateKeyIsFoundInEachWrappingAndAPublicOneIsNot() throws {
        let script = """
            openssl genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048 -out pkcs8
            openssl rsa -in pkcs8 -traditional -out pkcs1
            openssl rsa -in pkcs8 -traditional -aes128 -passout pass:a -out locked1
            openssl pkcs8 -topk8 -in pkcs8 -passout pass:a -out locked8
            openssl pkey -in pkcs8 -outform DER -out der
            openssl ecparam -name prime256v1 -genkey -noout -out sec1
            openssl genpkey -algorithm ED25519 -out edwards
            openssl req -x509 -key pkcs8 -subj /CN=a -out public-certificate
            openssl pkey -in pkcs8 -pubout -out public-key
            openssl pkcs12 -export -inkey pkcs8 -in public-certificate -passout pass:a -out pkcs12
            openssl pkcs12 -export -nokeys -in public-certificate -passout pass:a -out public-store
            """
        let folder = try AppFiles.minimal.write(to: "Shop.app", in: scratch)
        try run(["sh", "-ec", script], in: folder).checked()
        let (pem, der) = try (text(of: folder + "/pkcs8"), contents(of: folder + "/der"))
        try scratch.write("Shop.app/a.json", text: "{\"private_key\": \"\(pem.substituting("\n", with: "\\n"))\"}")
        try scratch.write("Shop.app/a.js", text: "k = '\(pem.substituting("\n", with: "\\n' +\n'"))'")
        try scratch.write("Shop.app/bare.js", text: "k = '\(Base64.encode(der))'")
        try scratch.write("Shop.app/a.plist", text: (["a": .data(der)] as PlistValue).xmlDocument)
        try scratch.write("Shop.app/inside.bin", [1, 2, 3] + der + [4, 5, 6])
        let report = try audit(folder)
        let expected = report.files.map(\.path).filter {
            !["Info.plist", "Shop"].contains($0) && !$0.begins(with: "public")
        }
        #expect(report.evidence(of: "secret.private-key").map(\.path) == expected)
    }

    @Test(arguments: Format.allCases) func noFormatShowsASecret(format: Format) throws {
        let files = try AppFiles.minimal.settingInfo("CFBundleName", to: "Shop \(token)")
            .setting("a.js", text: "get('http://api.shop.dev/\(token)/a')")
        #expect(try !format.render(files.audit()).includes(token))
        #expect(try format.render(files.audit { $0.showsSecrets = true }).includes(token))
    }
}
