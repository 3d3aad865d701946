import Bytes
import Compression
import Container
import Cryptography
import Testing
import Text

/// The streams come from Apple's reference encoder.
@Suite struct LZFSETests {
    private static let folder = Project.root + "/Tests/Fixtures/LZFSE/"

    private func decode(_ packed: [UInt8]) throws -> [UInt8] {
        var content: [UInt8] = []
        try packed.withView { packed in
            try LZFSE.decode(packed) { chunk in
                content += chunk.buffer
                try Limits().require(content.count, within: .documentSize, "the content")
            }
        }
        return content
    }

    @Test(arguments: ["stored", "lzvn", "entropy", "long"]) func eachKindOfBlockDecodes(name: String) throws {
        let content = try decode(contents(of: Self.folder + name + ".lzfse"))
        #expect(try text(of: Self.folder + "sha256.txt").includes("\(Digest.sha256.hash(content).hex) \(name)\n"))
    }

    @Test(arguments: ["lzvn", "entropy"]) func aCutStreamIsAnErrorAndAGarbledOneKeepsItsLength(name: String) throws {
        let packed = try contents(of: Self.folder + name + ".lzfse")
        let length = try decode(packed).count
        var random = SeededRandom(seed: 1)
        for _ in 0..<60 {
            let position = Int.random(in: packed.indices, using: &random)
            #expect(readError { try decode(Array(packed[..<position])) } != nil)
            var garbled = packed
            garbled[position] ^= .random(in: 1...255, using: &random)
            #expect([nil, length].contains(try? decode(garbled).count))
        }
    }

    @Test func aThinnedIPAHasTheSameReport() throws {
        let streams = ["entropy", "lzvn"].map { Self.folder + $0 + ".lzfse" }
        let packed = try Dictionary(uniqueKeysWithValues: streams.map(contents).map { (try decode($0), $0) })
        let app = try packed.keys.reduce(AppFiles.minimal) { $0.setting("\($1.count).bin", to: $1) }
        let thinned = ArchiveBuilder(app).editing { entry in
            var stored = Array("bvx-".utf8)
            stored.appendFields((entry.bytes.count, 4))
            entry.method = 99
            entry.declaredSize = entry.bytes.count
            entry.checksum = Checksum.crc32(entry.bytes)
            entry.bytes = packed[entry.bytes] ?? stored + entry.bytes + "bvx$".utf8
        }
        #expect(try audit(bytes: thinned.bytes).withoutInput == app.audit().withoutInput)
        #expect(try !audit(bytes: thinned.editing(".bin") { $0.bytes[40] ^= 1 }.bytes).complete)
    }
}
