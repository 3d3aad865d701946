import Policy
import Report
import Testing
import Text

@Suite struct CompressedResourceTests {
    private static let secret = Array("// settings\nconst db = 'postgres://shop:Vq7rT2mKx9@db.shop.dev/orders';\n".utf8)

    private func gzip(_ bytes: [UInt8]) throws -> [UInt8] {
        let scratch = try Scratch()
        try run(["gzip", scratch.write("file", bytes)]).checked()
        return try contents(of: scratch["file.gz"])
    }

    private func zip(_ name: String, _ bytes: [UInt8]) -> [UInt8] { ArchiveBuilder([.init(name, bytes)]).bytes }

    private func report(with bytes: [UInt8]) throws -> Report { try AppFiles.minimal.setting("a.z", to: bytes).audit() }

    @Test func aSecretIsFoundInEachMemberOfAGzipFileAndInAZip() throws {
        let gzipped = try report(with: gzip(Array("// header\n".utf8)) + gzip(Self.secret))
        #expect(gzipped.evidence(of: "secret.credential").map(\.line) == [3] && gzipped.limitations.isEmpty)
        let place = try report(with: zip("www/a.js.gz", gzip(Self.secret))).evidence(of: "secret.credential").first
        #expect(place?.path == "a.z" && place?.keyPath == "www/a.js.gz" && place?.line == 2)
    }

    @Test func aCustomPatternIsFoundThereToo() throws {
        let rules = try Policy(yaml: "rules: [{id: custom.test, secret: 'const db'}]").customRules
        let report = try AppFiles.minimal.setting("a.z", to: zip("a.js", Self.secret)).audit { $0.customRules = rules }
        #expect(report.evidence(of: "custom.test").map(\.keyPath) == ["a.js"])
    }

    @Test func harmlessContentPasses() throws {
        let report = try report(with: gzip(Array("Anyone may use this.".utf8)))
        #expect(report.status(of: "secret.credential") == .pass && report.limitations.isEmpty)
    }

    @Test func whatCannotBeUnpackedIsALimitation() throws {
        let cases: [(bytes: [UInt8], cause: String)] = try [
            (Array(gzip(Self.secret).dropLast(12)), "damaged"),
            (Array(zip("a", Self.secret).dropLast(30)), "damaged"),
            (ArchiveBuilder([.init("a", Self.secret)]).editing { $0.flags = 1 }.bytes, "password"),
            ([0x28, 0xb5, 0x2f, 0xfd, 0, 0], "Zstandard"),
            ((0..<4).reduce(Self.secret) { bytes, _ in try gzip(bytes) }, "archive-depth"),
        ]
        for (bytes, cause) in cases {
            let report = try report(with: bytes)
            #expect(report.complete && report.limitation(at: "a.z").includes(cause))
            #expect(report.status(of: "secret.credential") == .notAssessed)
        }
    }

    @Test func aBombIsNotUnpacked() throws {
        let zeros = [UInt8](repeating: 0, count: 2 << 20)
        for bomb in [try gzip(zeros), zip("zeros", zeros)] {
            let report = try AppFiles.minimal.setting("a.z", to: bomb).audit { $0.limits[.documentSize] = 1 << 20 }
            #expect(report.limitation(at: "a.z").includes("document-size"))
        }
    }

    @Test func compressedCodeMakesTheScoreProvisional() throws {
        let report = try report(with: zip("plugin", AppFiles.minimal["Shop"]))
        #expect(report.score.provisional && report.limitation(at: "a.z").includes("not analysed"))
    }
}
