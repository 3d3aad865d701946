import Bytes
import Compression
import Platform
import Text

/// An open zip whose entries any thread can read.
final class ZipArchive: Sendable {
    private static let stored = 0
    private static let deflated = 8
    /// No deflate stream expands further.
    private static let greatestDeflateRatio = 1032

    private let source: ByteSource
    private let directory: ZipDirectory
    /// Only old names and rare methods need it, and it is slow to open a long directory.
    private let libzip = Monitor<Result<LibZip, any Error>?>(nil)

    init(_ source: ByteSource, directory: ZipDirectory) {
        self.source = source
        self.directory = directory
    }

    private func withLibZip<R>(_ body: (LibZip) throws -> R) throws -> R {
        try libzip.update { opened in
            let handle = opened ?? Result { try LibZip(source, directory: directory) }
            opened = handle
            return try body(handle.get())
        }
    }

    func listing() throws -> Listing {
        var listing = Listing()
        listing.entries.reserveCapacity(directory.records.count)
        var seen = [String: Int](minimumCapacity: directory.records.count)
        for (index, record) in directory.records.enumerated() {
            let unicodeName = record.name.withView(\.utf8Text) ?? record.unicodeName?.withView(\.utf8Text)
            let name = try unicodeName ?? withLibZip { $0.legacyName(ofEntry: index) } ?? ""
            let kind = record.unixMode & 0o170000
            let isFolder = name.ends(with: "/") || name.ends(with: "\\") || kind == 0o040000
            if isFolder && record.size == 0 { continue }
            let path = Self.path(named: name)
            guard path.utf8.count(where: { $0.is("/") }) < Listing.deepestPath, path.utf8.count <= 4096, !path.isEmpty
            else {
                let reason = "the entry's name is empty or too long for it to be read"
                listing.limitations.append(Limitation(path.shortened(to: 200), reason, isFatal: true))
                continue
            }
            if path.includes(".."), path.pathComponents.contains("..") {
                listing.limitations.append(Limitation(path, "the entry's name leads out of its folder"))
            }
            if let earlier = seen.updateValue(index, forKey: path).map({ directory.records[$0] }) {
                let differs = (earlier.size, earlier.checksum) != (record.size, record.checksum)
                let reason =
                    differs
                    ? "two different entries have this name, so what would be installed is not known"
                    : "two entries have this name, with the same size and checksum"
                listing.limitations.append(Limitation(path, reason, isFatal: differs))
            }
            listing.entries.append(
                FileEntry(
                    path: path, size: record.size, isLink: kind == 0o120000, hasLegacyName: unicodeName == nil,
                    storage: .zip(self, index: index)))
        }
        return listing
    }

    private static func path(named name: String) -> String {
        let isPlain = name.withView { bytes in
            var previous = UInt8(ascii: "/")
            for byte in bytes.buffer {
                if byte.is("\\") || (previous.is("/") && byte.isOne(of: "/.")) { return false }
                previous = byte
            }
            return !previous.is("/")
        }
        guard !isPlain else { return name.precomposed }
        return name.substituting("\\", with: "/").pathComponents.filter { $0 != "." }.joined(separator: "/").precomposed
    }

    /// How much room `read` needs for the packed bytes.
    func scratchSize(ofEntry index: Int) -> Int {
        directory.records[index].method == Self.deflated ? directory.records[index].packedSize : 0
    }

    func read(
        entry index: Int, into output: UnsafeMutableRawBufferPointer, scratch: UnsafeMutableRawBufferPointer,
        using inflater: Inflater
    ) throws {
        let record = directory.records[index]
        let range = try dataRange(of: record)
        if record.method == Self.deflated, !range.isEmpty {
            try source.read(into: scratch, at: range.lowerBound)
            try inflater.inflate(ByteView(scratch), into: output)
        } else if record.method == Self.stored {
            try source.read(into: output, at: range.lowerBound)
        } else {
            var filled = 0
            return try stream(entry: index) { chunk in
                UnsafeMutableRawBufferPointer(rebasing: output[filled...]).copyMemory(from: chunk.buffer)
                filled += chunk.count
            }
        }
        guard Checksum.crc32(ByteView(output)) == record.checksum else { throw ReadError.wrongChecksum }
    }

    /// Never hands over more than the declared size.
    func stream(entry index: Int, _ body: (ByteView) throws -> Void) throws {
        let record = directory.records[index]
        let range = try dataRange(of: record)
        let buffer = try Buffer(capacity: 2 * ByteSource.chunkSize)
        defer { withExtendedLifetime(buffer) {} }
        let input = buffer.region(count: ByteSource.chunkSize)
        let output = buffer.region(at: ByteSource.chunkSize, count: ByteSource.chunkSize)
        var length = 0
        var checksum: UInt32 = 0
        func emit(_ chunk: ByteView) throws {
            length += chunk.count
            guard length <= record.size else { throw ReadError.longerThanDeclared }
            checksum = Checksum.crc32(chunk, continuing: checksum)
            try body(chunk)
        }
        switch record.method {
        case Self.stored: try source.forEachChunk(in: range, through: input, emit)
        case Self.deflated:
            let inflater = StreamInflater()
            try source.forEachChunk(in: range, through: input) { try inflater.feed($0, window: output, emit) }
        case ZipDirectory.lzfseMethod:
            var position = range.lowerBound
            func next(_ count: Int) throws -> [UInt8] {
                let bytes = try source.bytes(at: position, upTo: min(count, range.upperBound - position))
                position += bytes.count
                return bytes
            }
            // An empty file needs no stream.
            if !range.isEmpty { try LZFSE.decode(from: next, emit) }
        default: try withLibZip { try $0.decode(entry: index, through: output, emit) }
        }
        guard length == record.size else { throw ReadError.shorterThanDeclared }
        guard checksum == record.checksum else { throw ReadError.wrongChecksum }
    }

    /// Throws for an entry that cannot be decoded, or whose sizes cannot both be true.
    func requireReadable(entry index: Int) throws {
        let record = directory.records[index]
        if record.isEncrypted {
            throw ReadError(.unsupported, "it is protected by a password; unpack the archive and scan the folder")
        }
        switch record.method {
        case Self.stored where record.size < record.packedSize: throw ReadError.longerThanDeclared
        case Self.stored where record.size > record.packedSize: throw ReadError.shorterThanDeclared
        case Self.deflated where record.size / Self.greatestDeflateRatio > record.packedSize:
            throw ReadError.shorterThanDeclared
        case Self.stored, Self.deflated, ZipDirectory.lzfseMethod: return
        case let method where !LibZip.canDecode(method: method):
            let name = [9: "Deflate64", 14: "LZMA", 93: "Zstandard", 95: "XZ"][method] ?? "method \(method)"
            throw ReadError(.unsupported, "it is compressed with \(name); unpack it with 7-Zip and scan the folder")
        default: return
        }
    }

    private func dataRange(of record: ZipDirectory.Record) throws -> Range<Int> {
        let start = directory.prefixLength + record.headerOffset
        let name = record.name
        return try source.bytes(at: start, upTo: ZipDirectory.localHeaderSize + name.count).withView { header in
            guard try header.load(UInt32.self, at: 0) == ZipDirectory.localSignature else {
                throw ReadError(.malformed, "its header in the archive is damaged")
            }
            let nameLength = try header.uint16(at: 26)
            // Some writers spell separators and non-ASCII names differently in the two places.
            let isSameName =
                nameLength == name.count
                && zip(header.clamped(from: ZipDirectory.localHeaderSize), name).allSatisfy {
                    $0 == $1 || ($0.isOne(of: "/\\") && $1.isOne(of: "/\\"))
                }
            func areBothNonASCII() throws -> Bool {
                try [name, source.bytes(at: start + ZipDirectory.localHeaderSize, upTo: nameLength)]
                    .allSatisfy { $0.contains { $0 >= 0x80 } }
            }
            guard try isSameName || areBothNonASCII() else {
                throw ReadError(.ambiguous, "its header and the archive's directory give it different names")
            }
            let dataStart = try start + ZipDirectory.localHeaderSize + nameLength + header.uint16(at: 28)
            return dataStart..<dataStart + record.packedSize
        }
    }
}

extension ReadError {
    static let wrongChecksum = ReadError(.malformed, "its data is damaged (wrong CRC)")
}
