import Bytes
import Compression
import Text

/// A compressed file among an app's resources.
package enum CompressedFile: Sendable, Equatable {
    case zip
    case gzip
    case lzfse
    case undecodable(name: String)

    /// What a file holds. That of a gzip or LZFSE file is one entry, named as the file without its extension.
    package struct Contents {
        package let entries: [FileEntry]
        package let limitations: [Limitation]
    }

    private static let otherMagics: [(name: String, magic: [UInt8])] = [
        ("7-Zip", [0x37, 0x7a, 0xbc, 0xaf]), ("XZ", [0xfd, 0x37, 0x7a, 0x58, 0x5a, 0]),
        ("Zstandard", [0x28, 0xb5, 0x2f, 0xfd]), ("LZ4", [0x04, 0x22, 0x4d, 0x18]),
        ("RAR", [0x52, 0x61, 0x72, 0x21, 0x1a, 0x07]),
    ]
    /// No deflate stream expands further.
    private static let greatestRatio = 1032

    package init?(sniffing head: ByteView) {
        if FileSignature.isZip(head) {
            self = .zip
        } else if head.starts(with: [0x1f, 0x8b, 8]) {
            self = .gzip
        } else if LZFSE.isAnnounced(by: head) {
            self = .lzfse
        } else if head.matches("BZh"), head.matches("1AY&SY", at: 4) {
            self = .undecodable(name: "bzip2")
        } else if let other = Self.otherMagics.first(where: { head.starts(with: $0.magic) }) {
            self = .undecodable(name: other.name)
        } else {
            return nil
        }
    }

    /// `spend` hears of the bytes that are unpacked or about to be, and refuses them by throwing.
    package func open(_ bytes: ByteView, named name: String, limits: Limits, spend: (Int) throws -> Void) throws
        -> Contents
    {
        let tooLarge = limits.exceeded(.documentSize, by: "its unpacked size")
        var content: [UInt8] = []
        switch self {
        case .undecodable(let format):
            throw ReadError(.unsupported, "it is compressed with \(format), so its content is not searched")
        case .zip:
            let source = ByteSource.memory(bytes.array)
            guard let directory = try ZipDirectory(locatingIn: source, limits: limits) else {
                throw ReadError(.malformed, "it is a zip whose directory is damaged")
            }
            let listing = try ZipArchive(source, directory: directory).listing()
            let size = listing.entries.reduce(0) { min($0 + min($1.size, 1 << 44), 1 << 60) }
            guard size <= limits[.documentSize] else { throw tooLarge }
            try spend(size)
            return Contents(entries: listing.entries, limitations: listing.limitations)
        case .gzip:
            let room = min(limits[.documentSize], bytes.count * Self.greatestRatio)
            let inflated = Result { try Inflater().inflate(gzip: bytes, limit: room) }
            // A failure may have cost as much as the room allowed.
            try spend((try? inflated.get())?.count ?? room)
            guard let whole = try inflated.get() else { throw room < limits[.documentSize] ? .damagedData : tooLarge }
            content = whole
        case .lzfse:
            try LZFSE.decode(bytes) { chunk in
                try spend(chunk.count)
                guard content.count + chunk.count <= limits[.documentSize] else { throw tooLarge }
                content += chunk.buffer
            }
        }
        let entry = FileEntry(path: name.fileStem, size: content.count, storage: .whole(.memory(content)))
        return Contents(entries: [entry], limitations: [])
    }
}
