import Bytes
import Compression
import Container
import Text

/// Files written one after another, each under a line with its name. Unlike a zip, this has no checksum that a
/// mutation would break, so the mutated files reach their parsers.
enum FileList {
    private static let separator: StaticString = "\n--FILE "

    static func encode(_ files: [(path: String, bytes: [UInt8])]) -> [UInt8] {
        files.flatMap { Array("\(separator)\($0.path)\n".utf8) + $0.bytes }
    }

    static func decode(_ list: ByteView) -> [(path: String, bytes: [UInt8])] {
        var files: [(path: String, bytes: [UInt8])] = []
        var next = list.offset(ofText: separator)
        while let start = next.map({ $0 + separator.utf8CodeUnitCount }) {
            let nameEnd = list.endOfRun(from: start, limit: 500) { !$0.is("\n") }
            next = list.offset(ofText: separator, from: nameEnd)
            let bytes = list.clamped(from: nameEnd + 1, to: next ?? list.count)
            files.append((list.clamped(from: start, to: nameEnd).string, bytes.array))
        }
        return files
    }

    /// A zip of stored entries.
    static func zip(_ files: [(path: String, bytes: [UInt8])], under folder: String = "Payload/A.app") -> [UInt8] {
        var (archive, directory): ([UInt8], [UInt8]) = ([], [])
        for (path, bytes) in files {
            let name = Array(folder.appending(path: path).utf8)
            var fields: [UInt8] = []
            fields.appendFields((20, 2), (0, 8), (Int(Checksum.crc32(bytes)), 4), (bytes.count, 4), (bytes.count, 4))
            fields.appendFields((name.count, 2), (0, 2))
            directory += Array("PK\u{1}\u{2}\u{14}\u{3}".utf8) + fields
            let mode = path.ends(with: "link") ? 0o120777 : 0o100644
            directory.appendFields((0, 8), (mode, 2), (archive.count, 4))
            directory += name
            archive += Array("PK\u{3}\u{4}".utf8) + fields + name + bytes
        }
        var end = Array("PK\u{5}\u{6}".utf8)
        end.appendFields((0, 4), (files.count, 2), (files.count, 2), (directory.count, 4), (archive.count, 4), (0, 2))
        return archive + directory + end
    }
}
