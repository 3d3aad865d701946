import Bytes
import Text

/// A file of Hermes bytecode. It borrows its bytes, and reads each table on demand.
package struct HermesFile {
    package let bytes: ByteView
    package let version: Int
    package let functionCount: Int
    package let stringCount: Int
    /// The function that runs first.
    package let entry: Int

    let opcodes: [Opcode]
    private let stringTable: Int
    private let longStrings: ByteView
    private let stringStorage: ByteView
    /// Up to version 96: array items, keys and values. In V1: values, keys and shapes.
    let literalParts: [ByteView]

    static let headerSize = 128

    package static func isAnnounced(by head: ByteView) -> Bool {
        head.peek(UInt64.self, at: 0) == 0x1f19_03c1_03bc_1fc6
    }

    package init(_ bytes: ByteView) throws {
        self.bytes = bytes
        version = try bytes.uint32(at: 8)
        guard Opcode.versions.contains(version) else {
            throw ReadError(.unsupported, "its Hermes bytecode is of version \(version), which is not known")
        }
        opcodes = Opcode.table(ofVersion: version)
        entry = try bytes.uint32(at: 36)
        functionCount = try bytes.uint32(at: 40)
        stringCount = try bytes.uint32(at: 52)

        var position = Self.headerSize
        func part(countAt field: Int, itemSize: Int) throws -> ByteView {
            let part = try bytes.slice(at: position, count: bytes.uint32(at: field) * itemSize)
            position = (position + part.count + 3) & ~3
            return part
        }
        let isV1 = version >= 98
        _ = try part(countAt: 40, itemSize: isV1 ? 12 : 16)
        // The kinds of the strings, and the hashes of the identifiers.
        _ = try (part(countAt: 44, itemSize: 4), part(countAt: 48, itemSize: 4))
        stringTable = position
        _ = try part(countAt: 52, itemSize: 4)
        longStrings = try part(countAt: 56, itemSize: 8)
        stringStorage = try part(countAt: 60, itemSize: 1)
        // Two fields for big integers came in between.
        let sizes = version < 89 ? 72 : 80
        literalParts = try [
            part(countAt: sizes, itemSize: 1), part(countAt: sizes + 4, itemSize: 1),
            part(countAt: sizes + 8, itemSize: isV1 ? 8 : 1),
        ]
    }

    /// The line of Hermes that is the default from React Native 0.84 on.
    package var isV1: Bool { version >= 98 }

    /// Hands over at most `limit` characters of a string, as UTF-8.
    package func withString<Result>(_ index: Int, limit: Int = .max, _ body: (ByteView) -> Result) throws -> Result {
        guard index >= 0, index < stringCount else { throw ReadError(.malformed, "it names a string that it lacks") }
        let entry = try bytes.uint32(at: stringTable + 4 * index)
        var (offset, length) = (entry >> 1 & 0x7f_ffff, entry >> 24)
        if length == 0xff {
            length = try longStrings.uint32(at: 8 * offset + 4)
            offset = try longStrings.uint32(at: 8 * offset)
        }
        let isWide = entry & 1 == 1
        let text = try stringStorage.slice(at: offset, count: min(length, limit) * (isWide ? 2 : 1))
        return isWide ? TextEncoding.utf16(bigEndian: false).decode(text).withView(body) : body(text)
    }

    /// The functions of the runtime that move data.
    package enum Builtin {
        case copyProperties, spreadArray, apply
    }

    package func builtin(_ number: Int) -> Builtin? {
        let first = isV1 ? 46 : version < 89 ? 47 : 44
        return number == first
            ? .copyProperties : number == first + 2 ? .spreadArray : number == first + 3 ? .apply : nil
    }
}
