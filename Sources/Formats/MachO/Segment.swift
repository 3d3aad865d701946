import Bytes

package struct Segment: Sendable {
    package let name: String
    package let address: UInt64
    package let size: UInt64
    package let fileOffset: Int
    package let fileSize: Int
    package let protection: Int
    package let sections: [Section]

    package var isWritable: Bool { protection & 2 != 0 }
    package var isExecutable: Bool { protection & 4 != 0 }

    init(_ command: LoadCommand) throws {
        let is64Bit = command.kind == .segment64
        var reader = ByteReader(command.bytes, at: 8)
        name = try reader.slice(count: 16).cString(at: 0).string
        address = try reader.word(is64Bit: is64Bit)
        size = try reader.word(is64Bit: is64Bit)
        fileOffset = Int(clamping: try reader.word(is64Bit: is64Bit))
        fileSize = Int(clamping: try reader.word(is64Bit: is64Bit))
        let fields = try reader.slice(count: 16)
        protection = try fields.uint32(at: 4)
        var sections: [Section] = []
        for _ in try 0..<fields.uint32(at: 8) { sections.append(try Section(parsing: &reader, is64Bit: is64Bit)) }
        self.sections = sections
    }
}

package struct Section: Sendable {
    package enum Kind: Int, Sendable {
        case regular = 0
        case zeroFill = 1
        case cStrings = 2
        case stubs = 8
        case largeZeroFill = 12
        case threadZeroFill = 18
    }

    package let name: String
    package let segmentName: String
    package let address: UInt64
    package let size: Int
    package let fileOffset: Int
    package let kind: Kind
    package let holdsCode: Bool

    init(parsing reader: inout ByteReader, is64Bit: Bool) throws {
        name = try reader.slice(count: 16).cString(at: 0).string
        segmentName = try reader.slice(count: 16).cString(at: 0).string
        address = try reader.word(is64Bit: is64Bit)
        // No file is this large, and sums of sizes and offsets then cannot overflow.
        size = min(Int(clamping: try reader.word(is64Bit: is64Bit)), 1 << 48)
        let fields = try reader.slice(count: is64Bit ? 32 : 28)
        fileOffset = try fields.uint32(at: 0)
        let flags = try fields.uint32(at: 16)
        kind = Kind(rawValue: flags & 0xff) ?? .regular
        holdsCode = flags & 0x8000_0000 != 0
    }

    package var isZeroFill: Bool { kind == .zeroFill || kind == .largeZeroFill || kind == .threadZeroFill }

    @inline(__always) package func contains(_ other: UInt64) -> Bool {
        other &- address < UInt64(truncatingIfNeeded: size)
    }
}
