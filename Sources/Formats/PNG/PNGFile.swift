import Bytes
import Compression

/// The chunks of a PNG that make its picture. Text and other metadata are dropped.
package struct PNGFile {
    enum ColorType: UInt8 {
        case gray = 0
        case rgb = 2
        case palette = 3
        case grayAlpha = 4
        case rgba = 6
    }

    private static let signature = [0x89] + "PNG\r\n\u{1a}\n".utf8
    private static let longestSide = 1024

    package let width: Int
    package let height: Int
    private(set) var bitDepth: UInt8 = 8
    private(set) var colorType = ColorType.rgba
    private(set) var isInterlaced = false
    /// Xcode's variant, which no browser but Safari shows: blue before red, premultiplied, and no zlib wrapper.
    package private(set) var isCgBI = false
    private(set) var packedRows: [UInt8] = []
    private var palette: [UInt8] = []
    private var transparency: [UInt8] = []

    /// From 8-bit RGBA rows in a zlib stream.
    init(width: Int, height: Int, packedRows: [UInt8]) {
        (self.width, self.height, self.packedRows) = (width, height, packedRows)
    }

    package init(parsing bytes: ByteView) throws {
        let chunks = try Self.chunks(in: bytes)
        var header = ByteReader(chunks["IHDR", default: []].first ?? ByteView())
        width = Int(try header.read(UInt32.self).byteSwapped)
        height = Int(try header.read(UInt32.self).byteSwapped)
        guard [width, height].allSatisfy((1...Self.longestSide).contains) else {
            throw ReadError(.limitExceeded, "it is \(width) by \(height) pixels")
        }
        bitDepth = try header.byte()
        guard let type = ColorType(rawValue: try header.byte()), try header.uint16() == 0, chunks["IDAT"] != nil else {
            throw ReadError(.malformed, "it holds no picture of a known kind")
        }
        (colorType, isInterlaced, isCgBI) = (type, try header.byte() == 1, chunks["CgBI"] != nil)
        for part in chunks["IDAT", default: []] { packedRows += part.buffer }
        palette = chunks["PLTE"]?.first?.array ?? []
        transparency = chunks["tRNS"]?.first?.array ?? []
    }

    /// A standard PNG, unless the rows are CgBI's.
    package var bytes: [UInt8] {
        let header = width.bigEndianBytes + height.bigEndianBytes + [bitDepth, colorType.rawValue, 0, 0]
        let chunks = [
            ("IHDR", header + [isInterlaced ? 1 : 0]), ("PLTE", palette), ("tRNS", transparency), ("IDAT", packedRows),
        ]
        var file = Self.signature
        for (type, body) in chunks.filter({ !$0.1.isEmpty }) + [("IEND", [])] {
            let content = Array(type.utf8) + body
            file += body.count.bigEndianBytes + content + Int(Checksum.crc32(content)).bigEndianBytes
        }
        return file
    }

    private static func chunks(in bytes: ByteView) throws -> [String: [ByteView]] {
        guard bytes.starts(with: signature) else { throw ReadError(.malformed, "it is not a PNG") }
        var reader = ByteReader(bytes, at: signature.count)
        var chunks: [String: [ByteView]] = [:]
        while chunks["IEND"] == nil {
            let length = Int(try reader.read(UInt32.self).byteSwapped)
            let content = try reader.slice(count: 4 + length)
            guard try reader.read(UInt32.self).byteSwapped == Checksum.crc32(content) else {
                throw ReadError(.malformed, "a chunk has a wrong CRC")
            }
            chunks[content.clamped(from: 0, to: 4).string, default: []].append(content.clamped(from: 4))
        }
        return chunks
    }
}

extension Int {
    fileprivate var bigEndianBytes: [UInt8] { [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: self >> $0) } }
}
