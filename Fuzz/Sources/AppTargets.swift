import Bytes
import Compression
import Container
import Cryptography
import DataFlow
import Documents
import Inspection
import MachO
import PNG
import Rules
import Signing

@testable import Scanning

// The analyses that lie too deep in an app for mutations of a whole file to reach them often.
extension FuzzTarget {
    private static let watch = WatchTables(Catalogue.watchlist(for: .hardened)).code
    private static let host = Result {
        try Sample(at: "Samples/WeakShop.ipa").binaries.max { $0.count < $1.count } ?? []
    }

    static func analyseCode(of image: Image) throws {
        _ = try CodeAnalysis.run(
            on: image, imports: image.imports().names, phrases: Set(Catalogue.watchlist(for: .hardened).phrases),
            watch: watch, ownership: .own)
        for start in image.functionStarts.prefix(2) {
            _ = AnnotatedCode.function(around: start, in: image, watch: watch)
        }
    }

    /// The input replaces the instructions of a real executable, whose stubs and literals stay in place.
    static let lifter = FuzzTarget(name: "lifter") { sample in
        try sample.binaries.map {
            try $0.withView { try MachOFile.slices(of: $0)[0].contents(ofSection: "__text").array }
        }
    } run: { bytes in
        var binary = try host.get()
        guard let text = try binary.withView({ try MachOFile.slices(of: $0)[0].section(named: "__text") }) else {
            return
        }
        let code = bytes.clamped(from: 0, to: text.size)
        binary.replaceSubrange(text.fileOffset..<text.fileOffset + code.count, with: code)
        try binary.withView { try analyseCode(of: MachOFile.slices(of: $0)[0]) }
    }

    /// The input is a signature, after as much blank code as its first four bytes say.
    static let verification = FuzzTarget(name: "verification") { sample in
        try sample.binaries.map { binary in
            try binary.withView { view in
                let image = try MachOFile.slices(of: view)[0]
                var seed: [UInt8] = []
                seed.appendFields((image.signature.map(image.offset) ?? 0, 4))
                return seed + (image.signature?.array ?? [])
            }
        }
    } run: { bytes in
        let start = try bytes.uint32(at: 0) % (1 << 18)
        try (Array(repeating: 0, count: start) + bytes.clamped(from: 4).array).withView { slice in
            _ = SliceSignature(
                verifying: slice, at: start..<slice.count, store: CertificateStore(), limits: limits)
            _ = try CodeSignature(slice.clamped(from: start)).listing(limits: limits)
        }
    }

    static let seal = FuzzTarget(name: "seal") { sample in
        sample.files(endingIn: "CodeResources") + [Array(#"{files = {}; rules = {"^(a|.*\\.b/)+[^/]?$" = 1;};}"#.utf8)]
    } run: { bytes in
        let seal = try ResourceSeal(PlistValue(parsing: bytes, limits: limits))
        var steps = 1_000_000
        for path in seal.entries.keys.sorted() + ["en.lproj/locversion.plist", String(repeating: "a", count: 4096)] {
            _ = try seal.covers(path, steps: &steps)
        }
    }

    /// The input is taken as a PNG, and as the parts of one, so that no checksum stops a mutation.
    static let icon = FuzzTarget(name: "icon") { sample in
        let kinds: [[UInt8]] = [[1, 4, 4, 8, 6, 0], [1, 3, 3, 8, 6, 1], [0, 4, 4, 8, 2, 0], [0, 4, 4, 8, 3, 0]]
        return sample.files(endingIn: ".png")
            + zip(kinds, [68, 42, 52, 20]).map { $0 + Array(repeating: 1, count: $1) }
    } run: { bytes in
        _ = try? AppIcon.standardPNG(from: bytes)
        try png(ofParts: bytes).withView {
            _ = try Bitmap(decoding: PNGFile(parsing: $0)).shrunk(toFit: 3).encoded().bytes
        }
    }

    /// A byte each for CgBI, width, height, depth, colour type and interlacing, and then the rows.
    private static func png(ofParts parts: ByteView) throws -> [UInt8] {
        func bigEndian(_ value: Int) -> [UInt8] { [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) } }
        let (fields, rows) = (try parts.slice(at: 0, count: 6), parts.clamped(from: 6, to: 0xffff).array)
        var stored: [UInt8] = [1]
        stored.appendFields((rows.count, 2), (~rows.count, 2))
        let adler = rows.reduce((1, 0)) { (($0.0 + Int($1)) % 65521, ($0.1 + $0.0 + Int($1)) % 65521) }
        let isCgBI = fields[0] & 1 == 1
        let size = bigEndian(Int(fields[1])) + bigEndian(Int(fields[2]))
        let packed: [UInt8] = isCgBI ? stored + rows : [0x78, 1] + stored + rows + bigEndian(adler.1 << 16 | adler.0)
        let chunks: [(String, [UInt8])] = [
            (isCgBI ? "CgBI" : "tEXt", []), ("IHDR", size + [fields[3], fields[4], 0, 0, fields[5]]),
            ("PLTE", Array(rows.prefix(7))), ("tRNS", Array(rows.prefix(1))), ("IDAT", packed), ("IEND", []),
        ]
        return chunks.reduce([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10]) { file, chunk in
            let content = Array(chunk.0.utf8) + chunk.1
            return file + bigEndian(chunk.1.count) + content + bigEndian(Int(Checksum.crc32(content)))
        }
    }
}
