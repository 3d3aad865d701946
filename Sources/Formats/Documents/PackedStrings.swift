import Bytes
import Text

/// Formats that store strings back to back, where no pattern could tell where one ends.
package enum PackedStrings {
    case hermes
    case unityMetadata
    case sqlite
    case dotNetAssembly
    /// UTF-16 among other data. No file announces it.
    case wideText

    package init?(sniffing head: ByteView) {
        if head.peek(UInt64.self, at: 0) == 0x1f19_03c1_03bc_1fc6 {
            self = .hermes
        } else if head.peek(UInt32.self, at: 0) == 0xfab1_1baf {
            self = .unityMetadata
        } else if head.matches("SQLite format 3\0") {
            self = .sqlite
        } else if head.matches("MZ"), let header = try? head.uint32(at: 60), head.matches("PE\0\0", at: header) {
            self = .dotNetAssembly
        } else {
            return nil
        }
    }

    /// Hands over each string as UTF-8, with its offset in the file.
    package func forEachString(in bytes: ByteView, _ body: (ByteView, Int) -> Void) throws {
        // Strings may share storage, but not without end.
        var remaining = 8 * bytes.count
        func emit(at offset: Int, count: Int, encoding: TextEncoding = .utf8) throws {
            remaining -= count
            guard remaining >= 0 else { throw ReadError(.malformed, "its strings overlap too much") }
            let text = try bytes.slice(at: offset, count: count)
            if encoding.isWide { encoding.decode(text).withView { body($0, offset) } } else { body(text, offset) }
        }
        switch self {
        case .hermes: try Self.readHermes(bytes, emit)
        case .unityMetadata: try Self.readUnity(bytes, emit)
        case .sqlite: _ = try SQLiteFile(bytes).visitRows(text: emit)
        case .dotNetAssembly, .wideText: try Self.readWideRuns(bytes, emit)
        }
    }

    typealias Emit = (_ offset: Int, _ count: Int, TextEncoding) throws -> Void

    private static func readHermes(_ bytes: ByteView, _ emit: Emit) throws {
        let (functions, kinds, identifiers) = try (bytes.uint32(at: 40), bytes.uint32(at: 44), bytes.uint32(at: 48))
        let (count, overflowCount, storageSize) = try (bytes.uint32(at: 52), bytes.uint32(at: 56), bytes.uint32(at: 60))
        // The size of a function header depends on the version; the right one makes the table fit its storage.
        for functionSize in [16, 12] {
            let table = 128 + functions * functionSize + 4 * (kinds + identifiers)
            let storage = table + 4 * count + 8 * overflowCount
            guard bytes.holds(storageSize, at: storage) else { continue }
            let strings = try (0..<count).map { index in
                let entry = try bytes.uint32(at: table + 4 * index)
                var (offset, length) = (entry >> 1 & 0x7f_ffff, entry >> 24)
                if length == 0xff {
                    let overflow = table + 4 * count + 8 * offset
                    (offset, length) =
                        try offset < overflowCount
                        ? (bytes.uint32(at: overflow), bytes.uint32(at: overflow + 4)) : (storageSize, 1)
                }
                return (offset: offset, size: length << (entry & 1), isWide: entry & 1 == 1)
            }
            guard strings.allSatisfy({ $0.offset + $0.size <= storageSize }) else { continue }
            for string in strings {
                try emit(storage + string.offset, string.size, string.isWide ? .utf16(bigEndian: false) : .utf8)
            }
            return
        }
        throw ReadError(.unsupported, "its Hermes string table is damaged or of an unknown version")
    }

    /// Version 35 took the lengths out of the table of literals, and 38 gave each table a count after its size.
    private static func readUnity(_ bytes: ByteView, _ emit: Emit) throws {
        let version = try bytes.uint32(at: 4)
        let unknown = ReadError(.unsupported, "its IL2CPP metadata is of an unknown version")
        guard version >= 16 else { throw unknown }
        let table = try bytes.slice(at: bytes.uint32(at: 8), count: bytes.uint32(at: 12))
        let data = try bytes.uint32(at: version < 38 ? 16 : 20)
        if version <= 31 {
            for entry in stride(from: 0, to: table.count, by: 8) {
                try emit(data + table.uint32(at: entry + 4), table.uint32(at: entry), .utf8)
            }
            return
        }
        // Later versions are read as long as this layout fits them.
        let starts = try stride(from: 0, to: table.count, by: 4).map(table.uint32(at:))
        let ends = try starts.dropFirst() + [bytes.uint32(at: version < 38 ? 20 : 24)]
        guard try version < 38 || bytes.uint32(at: 16) == starts.count, starts.first ?? 0 == 0,
            zip(starts, ends).allSatisfy(<=)
        else { throw unknown }
        for (start, end) in zip(starts, ends) { try emit(data + start, end - start, .utf8) }
    }

    /// .NET and Kotlin keep string literals in UTF-16, at any alignment.
    private static func readWideRuns(_ bytes: ByteView, _ emit: Emit) throws {
        var start = 0
        while start < bytes.count {
            var end = start
            while bytes.peek(end).isPrintable || bytes.peek(end).isWhitespace, end + 1 < bytes.count,
                bytes[end + 1] == 0
            { end += 2 }
            if end - start >= 16 { try emit(start, end - start, .utf16(bigEndian: false)) }
            start = end + 1
        }
    }
}
