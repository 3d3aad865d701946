import Bytes
import Text

/// Just enough of SQLite's file format to count rows and read their text. It visits each page once and follows no
/// pointer, so a damaged tree cannot mislead it.
package struct SQLiteFile {
    private static let tableLeaf: UInt8 = 0x0d
    private static let schemaKinds = ["table", "index", "view", "trigger"]

    private let bytes: ByteView
    private let pageSize: Int
    private let encoding: TextEncoding

    package init(_ bytes: ByteView) throws {
        self.bytes = bytes
        let declared = Int(try bytes.bigEndian(at: 16, width: 2))
        pageSize = declared == 1 ? 65536 : declared
        guard pageSize >= 512 else { throw ReadError(.malformed, "its SQLite header is damaged") }
        let form = try bytes.bigEndian32(at: 56)
        encoding = form == 2 || form == 3 ? .utf16(bigEndian: form == 3) : .utf8
    }

    /// The schema's own rows are not counted.
    package var rowCount: Int { (try? visitRows { _, _, _ in }) ?? 0 }

    func visitRows(text emit: PackedStrings.Emit) throws -> Int {
        var rows = 0
        for pageStart in stride(from: 0, to: bytes.count, by: pageSize) {
            let page = bytes.clamped(from: pageStart, to: pageStart + pageSize)
            let header = pageStart == 0 ? 100 : 0
            guard page.peek(header) == Self.tableLeaf, let cellCount = try? page.bigEndian(at: header + 3, width: 2)
            else { continue }
            var columnsLeft = pageSize
            for cell in 0..<Int(cellCount) {
                guard let start = try? page.bigEndian(at: header + 8 + 2 * cell, width: 2),
                    let texts = try? Self.textColumns(ofCellAt: Int(start), in: page, columnsLeft: &columnsLeft)
                else { break }
                let first = texts.first.map {
                    encoding.decode(page.clamped(from: $0.lowerBound, to: min($0.upperBound, $0.lowerBound + 16)))
                }
                if texts.count < 3 || !Self.schemaKinds.contains(first?.withView(\.string) ?? "") { rows += 1 }
                for text in texts { try emit(pageStart + text.lowerBound, text.count, encoding) }
            }
        }
        return rows
    }

    /// As far as they are on this page; the bytes of overflow pages are searched as they are.
    private static func textColumns(ofCellAt start: Int, in page: ByteView, columnsLeft: inout Int) throws -> [Range<
        Int
    >] {
        var reader = ByteReader(page, at: start)
        _ = try (varint(&reader), varint(&reader))
        let recordStart = reader.offset
        let headerEnd = try recordStart + varint(&reader)
        var position = headerEnd
        var texts: [Range<Int>] = []
        while reader.offset < headerEnd, position <= page.count {
            columnsLeft -= 1
            guard columnsLeft >= 0 else { throw ReadError(.malformed, "its rows overlap") }
            let type = try varint(&reader)
            let size = type >= 12 ? (type - 12) / 2 : [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0][type]
            if type >= 13, type % 2 == 1 { texts.append(position..<min(position + size, page.count)) }
            position += size
        }
        return texts
    }

    private static func varint(_ reader: inout ByteReader) throws -> Int {
        var value = 0
        for _ in 0..<9 {
            let byte = try reader.byte()
            value = min(value << 7 | Int(byte & 0x7f), 1 << 48)
            if byte < 0x80 { break }
        }
        return value
    }
}
