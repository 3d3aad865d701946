import Bytes
import Compression
import Container
import Platform

/// Small inputs in the forms that the sample apps lack.
enum Seeds {
    static let documents: [[UInt8]] = texts.flatMap { text -> [[UInt8]] in
        let narrow = Array(text.utf8)
        return [narrow, [0xff, 0xfe] + narrow.flatMap { [$0, 0] }]
    }

    private static let texts = [
        #"{ a = (1, "b\U00e9\012", <00ff>); /* c */ d = { e = f; }; } // g"#, #""key" = "value"; other;"#,
        #"{"a": [1, -2.5e3, true, null, "\ud83d\ude00\/"], "b": {}}"#,
        #"<?xml version="1.0"?><!DOCTYPE a [<!ELEMENT a ANY>]><widget xmlns:a="b"><access a:origin="*&amp;"/></widget>"#,
        """
        <plist><dict><key/><array><real>1.5</real><integer>-0x1</integer><date>2026-01-31T09:00:00Z</date><true/>
        <data>AAEC</data><string><![CDATA[<&]]>&#233;&lt;</string><!-- a --></array></dict></plist>
        """,
    ]

    static let secrets = [
        "https://jo:Vq7rT2mKx9@db.shop.dev:8443/a?api_key=q8Zr2LmX7vTn4Kd9Wb3Hs6Yc&b=1 /Users/jo/shop/a.m",
        "export DB_PASSWORD=Vq7rT2m!x9\nconst a={clientSecret:\"q8Zr2LmX7vTn4Kd9Wb3Hs6Yc\"};'api_secret_8fK2mQ7xZp4Lw9Rt3V'",
        "eyJhbGciOiJub25lIn0.eyJyb2xlIjoiYW5vbiIsImV4cCI6MX0.q8Zr2LmX7vTn4Kd9Wb3Hs6Ycq8Zr2LmX7vTn4Kd9Wb3",
        "-----BEGIN RSA PRIVATE KEY-----\\nDEK-Info: A\\n" + String(repeating: "q8Zr2LmX", count: 12) + "\\n-----",
    ].map { Array($0.utf8) }

    static let policies = [
        """
        version: 1
        profile: hardened
        gate: {fail-on: high, min-score: 80, allow-provisional: true}
        severity: {ats.*: low}
        accept:
          - &first {rule: [secret.*], path: "Frameworks/**/*.plist", reason: 'Known', expires: 2026-01-31}
          - component: ParcelTrack
            fingerprint: 0123456789abcdef0123456789abcdef
            reason: >
              Reported
        """,
        """
        rules:
          - {id: custom.a, title: A, severity: low, masvs: [MASVS-CODE-4], secret: 'shop_[0-9a-f]{8}'}
          - {id: custom.b, title: B, plist: UIFileSharingEnabled, value: [true]}
          - {id: custom.c, title: C, host: "*.shop.dev"}
        """,
    ]

    static let advisory = """
        {"id": "A-1", "modified": "2026-01-31T09:00:00Z", "aliases": ["B-2"], "summary": "1.0.0-rc.1+2",
        "severity": [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:L/A:N"}], "affected": [
        {"package": {"ecosystem": "npm", "name": "cart"}, "versions": ["v1.2"], "ranges": [{"type": "SEMVER",
        "events": [{"introduced": "0"}, {"fixed": "1.3.0-b.2"}, {"introduced": "2"}, {"last_affected": "2.1"}]}]},
        {"package": {"ecosystem": "SwiftURL", "name": "https://shop.dev/a/b.git"}},
        {"ranges": [{"type": "GIT", "repo": "https://shop.dev/a"}], "database_specific": {"severity": "MODERATE"}}]}
        """

    static func lzfseStreams() throws -> [[UInt8]] {
        try ["lzvn", "entropy", "stored"].map { try File(reading: "Tests/Fixtures/LZFSE/\($0).lzfse").readToEnd() }
    }

    static var gzip: [UInt8] {
        let text = secrets[0]
        var file: [UInt8] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 1]
        file.appendFields((text.count, 2), (~text.count, 2))
        file += text
        file.appendFields((Int(Checksum.crc32(text)), 4), (text.count, 4))
        return file
    }

    static var packedStrings: [[UInt8]] {
        let text = Array("https://api.shop.dev/v1".utf8)
        func zeros(_ count: Int) -> [UInt8] { Array(repeating: 0, count: count) }

        var hermes: [UInt8] = []
        hermes.appendFields((0x1f19_03c1_03bc_1fc6, 8), (96, 4))
        hermes += zeros(40)
        hermes.appendFields((2, 4), (1, 4), (text.count, 4))
        hermes += zeros(64)
        hermes.appendFields((8 << 24 | 1, 4), (0xff << 24, 4), (0, 4), (text.count, 4))

        var unity: [UInt8] = []
        unity.appendFields(
            (0xfab1_1baf, 4), (29, 4), (24, 4), (8, 4), (32, 4), (text.count, 4), (text.count, 4), (0, 4))

        var newUnity: [UInt8] = []
        newUnity.appendFields((0xfab1_1baf, 4), (39, 4), (32, 4), (8, 4), (2, 4), (40, 4), (text.count, 4), (1, 4))
        newUnity.appendFields((0, 4), (text.count, 4))

        var sqlite = Array("SQLite format 3\0".utf8) + [2, 0] + zeros(82)
        sqlite += [0x0d, 0, 0, 0, 1, 0, 110, 0, 0, 110, 27, 1, 3, 1, UInt8(13 + 2 * text.count), 7]

        let assembly = Array("MZ".utf8) + zeros(58) + [64, 0, 0, 0] + Array("PE\0\0".utf8)
        return [hermes + text, unity + text, newUnity + text, sqlite + text, assembly + text.flatMap { [$0, 0] }]
    }
}
