import Bytes

package struct Header: Sendable {
    package enum FileType: Int, Sendable {
        case other = 0
        case object = 1
        case executable = 2
        case dylib = 6
        case bundle = 8
        case debugSymbols = 10

        package var name: String { self == .debugSymbols ? "debug-symbols" : String(describing: self) }
    }

    package struct Flags: OptionSet, Sendable {
        package static let allowsStackExecution = Flags(rawValue: 0x20000)
        package static let positionIndependent = Flags(rawValue: 0x200000)
        package static let forbidsHeapExecution = Flags(rawValue: 0x100_0000)

        package let rawValue: UInt32
        package init(rawValue: UInt32) { self.rawValue = rawValue }
    }

    package let is64Bit: Bool
    package let cpuType: Int
    package let cpuSubtype: Int
    package let fileType: FileType
    package let flags: Flags
    let commandCount: Int
    let commandsSize: Int

    init(parsing reader: inout ByteReader) throws {
        let magic = try reader.uint32()
        guard magic == 0xfeed_face || magic == 0xfeed_facf else {
            throw ReadError(.malformed, "it does not begin with a Mach-O header")
        }
        is64Bit = magic == 0xfeed_facf
        cpuType = try reader.uint32()
        cpuSubtype = try reader.uint32() & 0xff_ffff
        fileType = FileType(rawValue: try reader.uint32()) ?? .other
        commandCount = try reader.uint32()
        commandsSize = try reader.uint32()
        flags = Flags(rawValue: try reader.read(UInt32.self))
        if is64Bit { _ = try reader.uint32() }
    }

    package var isARM64: Bool { cpuType == 0x100_000c }
    package var isIntel: Bool { cpuType & 0xff_ffff == 7 }

    /// As `lipo` names it.
    package var architecture: String {
        switch (cpuType, cpuSubtype) {
        case (7, _): "i386"
        case (0x100_0007, 8): "x86_64h"
        case (0x100_0007, _): "x86_64"
        case (12, 6): "armv6"
        case (12, 9): "armv7"
        case (12, 10): "armv7f"
        case (12, 11): "armv7s"
        case (12, 12): "armv7k"
        case (12, _): "arm"
        case (0x100_000c, 2): "arm64e"
        case (0x100_000c, _): "arm64"
        case (0x200_000c, _): "arm64_32"
        default: "cputype-\(cpuType)"
        }
    }
}
