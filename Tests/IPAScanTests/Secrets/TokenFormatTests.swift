import Bytes
import SecretPatterns
import Secrets
import Testing
import Text

func secrets(in text: String) throws -> [Secret] {
    try text.withView { try TextScanner().scan($0, limit: 100) }.compactMap(\.secret)
}

@Suite struct TokenFormatTests {
    @Test func everyFormatHasASample() {
        let formats = TokenFormat.all.map { "\($0.provider) \($0.name)" }
        #expect(Set(formats) == Set(tokenSamples.map { "\($0.provider) \($0.name)" }))
        #expect(Set(TokenFormat.all.map(\.provider)).count >= 80)
    }

    @Test(arguments: [("", ""), ("\0", "\0"), ("x(\"", "\")"), ("A=", "\r\n"), ("<b>", "</b>"), ("a\\n", "\\n")])
    func eachTokenIsFoundWhole(before: String, after: String) throws {
        for sample in tokenSamples {
            let found = try secrets(in: before + sample.valid + after)
            #expect(found.map(\.label) == ["\(sample.provider) \(sample.name)"])
            #expect(found.map(\.value) == [sample.valid])
        }
    }

    @Test func whatLiesAmongOtherBytesIsFoundAtAnyOffset() throws {
        let scratch = try Scratch()
        try run(
            ["sh", "-c", "openssl ecparam -name prime256v1 -genkey -noout -outform DER -out key"], in: scratch.path
        ).checked()
        let texts =
            try [Array("ws://a.io".utf8), contents(of: scratch["key"])]
            + tokenSamples.prefix(12).map { Array($0.valid.utf8) }
        for gap in Array(1...130) + [500, 520, 540, 560, 5000] {
            let filler = [UInt8](repeating: 0xff, count: 700 + gap)
            let bytes = texts.flatMap { filler + [0] + $0 + [0] } + filler.prefix(gap)
            #expect(try bytes.withView { try TextScanner().scan($0, limit: 100) }.count == texts.count, "\(gap)")
        }
    }

    @Test func noNearMissIsTakenForAToken() throws {
        for sample in tokenSamples {
            let found = try secrets(in: "\0\(sample.nearMiss)\0").filter { !$0.isGuessable }
            #expect(found.map(\.label) == [], "\(sample.provider) \(sample.name)")
        }
    }

    @Test func thePatternsAreCompiledWithTheProgram() { #expect(TextScanner.embeddedPatterns != nil) }

    @Test func randomDataAndItsEncodingsHoldNoSecret() throws {
        var random = SeededRandom(seed: 1)
        let bytes = (0..<40_000).flatMap { _ in withUnsafeBytes(of: random.next(), Array.init) }
        #expect(try bytes.withView { try TextScanner().scan($0, limit: 10) }.isEmpty)
        #expect(try secrets(in: Base64.encode(bytes)) == [])
        #expect(try secrets(in: bytes.hex) == [])
    }
}
