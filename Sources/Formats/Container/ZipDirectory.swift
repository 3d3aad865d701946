import Bytes
import Compression
import Text

/// Our own walk of a zip's central directory. It finds what libzip does not tell (offsets, raw names, overlaps).
/// Where libzip is needed, it gets each record in its plainest form, since it refuses a whole archive for an odd one.
struct ZipDirectory {
    struct Record {
        var name: [UInt8]
        /// From Info-ZIP's Unicode path field.
        var unicodeName: [UInt8]?
        var headerOffset: Int
        var packedSize: Int
        var size: Int
        let unixMode: Int
        let checksum: UInt32
        let method: Int
        fileprivate let flags: Int
        /// Those of the writer, and those that a reader needs.
        fileprivate let versions: Int

        var isEncrypted: Bool { flags & 1 != 0 }
    }

    static let localSignature: UInt32 = 0x0403_4b50
    static let recordSignature: UInt32 = 0x0201_4b50
    static let recordSize = 46
    static let localHeaderSize = 30
    /// Apple's LZFSE shares its number with AES, which libzip expects to find described.
    static let lzfseMethod = 99
    private static let lzfseStandIn = 0xfff0
    /// In a 32-bit field, this says that the value is in the ZIP64 field.
    private static let seeZip64 = 0xffff_ffff

    /// Bytes before the archive that its offsets do not count.
    let prefixLength: Int
    /// Where the entries' data ends and the directory begins, in the file.
    let dataEnd: Int
    private(set) var records: [Record] = []

    /// Nil when the file has no end record, or its directory is damaged.
    init?(locatingIn source: ByteSource, limits: Limits) throws {
        guard let end = try ZipEndRecord(searching: source) else { return nil }
        try limits.require(end.entryCount, within: .entries, "the number of entries")
        let bytes = try source.bytes(at: end.directoryStart, upTo: end.directorySize)
        do {
            try self.init(
                bytes, prefixLength: end.prefixLength, dataEnd: end.directoryStart,
                hasWrappedOffsets: end.hasWrappedOffsets, limits: limits)
        } catch let error as ReadError where error.code == .malformed || error.code == .truncated {
            return nil
        }
    }

    init(_ bytes: [UInt8], prefixLength: Int, dataEnd: Int, hasWrappedOffsets: Bool = false, limits: Limits) throws {
        self.prefixLength = prefixLength
        self.dataEnd = dataEnd
        try bytes.withView { directory in
            var reader = ByteReader(directory)
            while !reader.isAtEnd {
                let fixed = try reader.slice(count: Self.recordSize)
                var record = try Self.record(fixed, rest: &reader)
                if hasWrappedOffsets, let previous = records.last?.headerOffset {
                    record.headerOffset = previous &+ ((record.headerOffset &- previous) & 0xffff_ffff)
                }
                records.append(record)
                try limits.require(records.count, within: .entries, "the number of entries")
            }
        }
        try refuseOverlaps()
    }

    private static func record(_ fixed: ByteView, rest reader: inout ByteReader) throws -> Record {
        guard try fixed.load(UInt32.self, at: 0) == recordSignature else {
            throw ReadError(.malformed, "the zip directory is damaged")
        }
        let name = try reader.slice(count: fixed.uint16(at: 28))
        var fields = ByteReader(try reader.slice(count: fixed.uint16(at: 30)))
        _ = try reader.slice(count: fixed.uint16(at: 32))
        var record = try Record(
            name: name.array, headerOffset: fixed.uint32(at: 42), packedSize: fixed.uint32(at: 20),
            size: fixed.uint32(at: 24), unixMode: fixed.uint16(at: 40),
            checksum: fixed.load(UInt32.self, at: 16), method: fixed.uint16(at: 10), flags: fixed.uint16(at: 8),
            versions: fixed.uint32(at: 4))
        while !fields.isAtEnd, let id = try? fields.uint16(), let body = try? fields.slice(count: fields.uint16()) {
            if id == 0x0001 {
                var values = ByteReader(body)
                for field in [\Record.size, \.packedSize, \.headerOffset] where record[keyPath: field] == seeZip64 {
                    guard let value = try? values.read(UInt64.self) else { break }
                    record[keyPath: field] = min(Int(clamping: value), Limits.Name.unpackedSize.maximum)
                }
            } else if id == 0x7075, body.peek(UInt32.self, at: 1) == Checksum.crc32(name) {
                record.unicodeName = body.clamped(from: 5).array
            }
        }
        return record
    }

    /// Names are decoded here, so libzip gets neither the UTF-8 flag to judge them by nor any field but ZIP64.
    private static func append(_ record: Record, to repaired: inout [UInt8]) {
        let isWide = max(record.size, record.packedSize, record.headerOffset) >= seeZip64
        func narrow(_ value: Int) -> (Int, Int) { (isWide ? seeZip64 : value, 4) }
        repaired.appendFields(
            (Int(recordSignature), 4), (record.versions, 4), (record.flags & ~0x800, 2),
            (record.method == lzfseMethod ? lzfseStandIn : record.method, 2), (0, 4), (Int(record.checksum), 4),
            narrow(record.packedSize), narrow(record.size), (record.name.count, 2), (isWide ? 28 : 0, 2), (0, 2),
            (0, 8), narrow(record.headerOffset))
        repaired += record.name
        if isWide {
            repaired.appendFields((1, 2), (24, 2), (record.size, 8), (record.packedSize, 8), (record.headerOffset, 8))
        }
    }

    private func refuseOverlaps() throws {
        var next = dataEnd - prefixLength
        for record in records.sorted(by: { $0.headerOffset > $1.headerOffset }) {
            guard record.headerOffset < next, record.packedSize <= next - record.headerOffset - Self.localHeaderSize
            else {
                let name = String(decoding: record.name, as: UTF8.self).shortened(to: 200)
                throw ReadError(.ambiguous, "the entry \(name) overlaps another part of the archive")
            }
            next = record.headerOffset
        }
    }

    /// The repaired directory with fresh end records: what libzip sees after the entries' data.
    var tail: [UInt8] {
        let start = dataEnd - prefixLength
        var tail: [UInt8] = []
        for record in records { Self.append(record, to: &tail) }
        let size = tail.count
        tail.appendFields((0x0606_4b50, 4), (44, 8), (45, 2), (45, 2), (0, 8), (records.count, 8), (records.count, 8))
        tail.appendFields((size, 8), (start, 8))
        tail.appendFields((0x0706_4b50, 4), (0, 4), (start + size, 8), (1, 4))
        tail.appendFields((0x0605_4b50, 4), (0, 4), (-1, 4), (-1, 8), (0, 2))
        return tail
    }
}

extension Array where Element == UInt8 {
    /// Appends little-endian integers of the given widths.
    package mutating func appendFields(_ fields: (value: Int, width: Int)...) {
        for (value, width) in fields {
            for index in 0..<width { append(UInt8(truncatingIfNeeded: value >> (8 * index))) }
        }
    }
}
