import CDeflate
import Compression
import Container
import Text

/// Writes zips in each of the ways that real tools do, and in ways that none should.
struct ArchiveBuilder: Sendable {
    struct Entry: Sendable {
        var name: [UInt8]
        var bytes: [UInt8]
        /// Any other than 8 leaves the bytes as they are.
        var method = 8
        var flags = 0
        var mode = 0o100644
        var extraFields: [UInt8] = []
        /// Each of these replaces the truth.
        var declaredSize: Int?
        var checksum: UInt32?
        var localName: [UInt8]?
        var headerOffset: Int?

        init(_ name: String, _ bytes: some Sequence<UInt8> = []) {
            (self.name, self.bytes) = (Array(name.utf8), Array(bytes))
        }

        static func link(_ name: String, to target: String) -> Entry {
            var entry = Entry(name, target.utf8)
            entry.mode = 0o120777
            return entry
        }
    }

    var entries: [Entry]
    var usesZip64 = false
    var usesDescriptors = false
    var prefix: [UInt8] = []
    var offsetsCountPrefix = false
    var comment: [UInt8] = []

    init(_ entries: [Entry]) { self.entries = entries }

    init(_ files: AppFiles, under folder: String = "Payload/Shop.app") {
        entries = files.byPath.sorted { $0.key < $1.key }.map { Entry(folder.appending(path: $0), $1) }
    }

    func with(_ change: (inout ArchiveBuilder) -> Void) -> ArchiveBuilder {
        var copy = self
        change(&copy)
        return copy
    }

    func adding(_ more: Entry...) -> ArchiveBuilder { with { $0.entries += more } }

    /// Changes the entries whose names end so; by default, all.
    func editing(_ ending: String = "", _ change: (inout Entry) -> Void) -> ArchiveBuilder {
        with { archive in
            for index in entries.indices where entries[index].name.suffix(ending.utf8.count).elementsEqual(ending.utf8)
            {
                change(&archive.entries[index])
            }
        }
    }

    var bytes: [UInt8] {
        var (archive, directory): ([UInt8], [UInt8]) = (prefix, [])
        let origin = offsetsCountPrefix ? 0 : prefix.count
        func narrow(_ value: Int) -> (Int, Int) { (usesZip64 ? -1 : value, 4) }
        for entry in entries {
            let packed = entry.method == 8 ? Self.deflate(entry.bytes) : entry.bytes
            let (size, offset) = (entry.declaredSize ?? entry.bytes.count, entry.headerOffset ?? archive.count - origin)
            let checksum = Int(entry.checksum ?? Checksum.crc32(entry.bytes))
            var (kind, sizes, wide): ([UInt8], [UInt8], [UInt8]) = ([], [], [])
            kind.appendFields((45, 2), (entry.flags | (usesDescriptors ? 8 : 0), 2), (entry.method, 2), (0x21_0000, 4))
            sizes.appendFields((checksum, 4), (packed.count, 4), (size, 4))
            if usesZip64 { wide.appendFields((1, 2), (24, 2), (size, 8), (packed.count, 8), (offset, 8)) }

            let localName = entry.localName ?? entry.name
            archive += Array("PK\u{3}\u{4}".utf8) + kind + (usesDescriptors ? sizes.map { _ in 0 } : sizes)
            archive.appendFields((localName.count, 2), (0, 2))
            archive += localName + packed
            if usesDescriptors { archive += Array("PK\u{7}\u{8}".utf8) + sizes }

            directory += Array("PK\u{1}\u{2}\u{14}\u{3}".utf8) + kind
            directory.appendFields((checksum, 4), narrow(packed.count), narrow(size), (entry.name.count, 2))
            directory.appendFields((wide.count + entry.extraFields.count, 2), (0, 8), (entry.mode, 2), narrow(offset))
            directory += entry.name + wide + entry.extraFields
        }
        let (start, count) = (archive.count - origin, entries.count)
        archive += directory
        if usesZip64 {
            archive.appendFields((0x0606_4b50, 4), (44, 8), (45, 2), (45, 2), (0, 8), (count, 8), (count, 8))
            archive.appendFields((directory.count, 8), (start, 8))
            archive.appendFields((0x0706_4b50, 4), (0, 4), (start + directory.count, 8), (1, 4))
        }
        archive.appendFields((0x0605_4b50, 4), (0, 4), (count, 2), (count, 2), narrow(directory.count), narrow(start))
        archive.appendFields((comment.count, 2))
        return archive + comment
    }

    private static func deflate(_ bytes: [UInt8]) -> [UInt8] {
        let compressor = libdeflate_alloc_compressor(1)
        defer { libdeflate_free_compressor(compressor) }
        let room = libdeflate_deflate_compress_bound(compressor, bytes.count)
        return [UInt8](unsafeUninitializedCapacity: room) { packed, count in
            count = libdeflate_deflate_compress(compressor, bytes, bytes.count, packed.baseAddress, room)
        }
    }
}
