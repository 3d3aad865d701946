import Bytes

/// The tables of `LC_DYLD_CHAINED_FIXUPS`. Each pointer encodes its own target.
struct ChainedFixups {
    private let imports: ByteView
    private let names: ByteView
    private let starts: ByteView
    private let importSize: Int
    private let pointerFormat: Int

    init(_ table: ByteView) throws {
        guard let size = [1: 4, 2: 8, 3: 16][try table.uint32(at: 20)], try table.uint32(at: 24) == 0 else {
            throw ReadError(.unsupported, "its chained fixups are in an unknown format")
        }
        importSize = size
        imports = try table.slice(at: table.uint32(at: 8), count: table.uint32(at: 16) * size)
        names = table.clamped(from: try table.uint32(at: 12))
        let starts = table.clamped(from: try table.uint32(at: 4))
        self.starts = starts
        let offsets = try starts.slice(at: 4, count: starts.uint32(at: 0) * 4)
        let first = try stride(from: 0, to: offsets.count, by: 4).map(offsets.uint32).first { $0 != 0 }
        pointerFormat = try first.map { try starts.uint16(at: $0 + 6) } ?? 0
    }

    var importCount: Int { imports.count / importSize }

    func importName(_ index: Int) -> ByteView {
        let isWide = importSize == 16
        guard let field = imports.peek(UInt32.self, at: index * importSize + (isWide ? 4 : 0)) else {
            return ByteView()
        }
        return names.cString(at: Int(isWide ? field : field >> 9))
    }

    /// A weak definition of the image's own is also looked up, under the ordinal -3.
    func isFromLibrary(_ index: Int) -> Bool {
        let start = index * importSize
        let ordinal =
            importSize == 16
            ? imports.peek(Int16.self, at: start).map(Int.init) : imports.peek(Int8.self, at: start).map(Int.init)
        return ordinal != 0 && ordinal != -3
    }

    /// Walks the chain of one page, to tell a pointer from a number among mixed data.
    func isFixup(segment: Int, offset: Int, contents: ByteView) throws -> Bool {
        let table = try starts.uint32(at: 4 + 4 * segment)
        let pageSize = try starts.uint16(at: table + 4)
        guard table != 0, pageSize > 0, try offset / pageSize < starts.uint16(at: table + 20) else { return false }
        var position = try offset / pageSize * pageSize + starts.uint16(at: table + 22 + 2 * (offset / pageSize))
        let isARM64E = [1, 9, 12].contains(pointerFormat)
        while position < offset {
            let step = Int(try contents.load(UInt64.self, at: position) >> 51 & (isARM64E ? 0x7ff : 0xfff))
            if step == 0 { return false }
            position += step * (isARM64E ? 8 : 4)
        }
        return position == offset
    }

    func decode(_ raw: UInt64, base: UInt64) -> Pointer? {
        switch pointerFormat {
        case 2, 6:
            if raw >> 63 != 0 { return .symbol(importName(Int(raw & 0xff_ffff))) }
            let target = raw & 0xf_ffff_ffff &+ (pointerFormat == 6 ? base : 0)
            return .address(target | (raw >> 36 & 0xff) << 56)
        case 1, 9, 12:
            let mask: UInt64 = pointerFormat == 12 ? 0xff_ffff : 0xffff
            return Self.decodeARM64E(raw, base: base, isOffset: pointerFormat != 1) { importName(Int($0 & mask)) }
        case 3: return raw >> 31 != 0 ? .symbol(importName(Int(raw & 0xf_ffff))) : .address(raw & 0x3ff_ffff)
        default: return nil
        }
    }

    static func decodeARM64E(_ raw: UInt64, base: UInt64, isOffset: Bool, name: (UInt64) -> ByteView) -> Pointer {
        if raw >> 62 & 1 != 0 { return .symbol(name(raw)) }
        if raw >> 63 != 0 { return .address(base &+ raw & 0xffff_ffff) }
        return .address((raw & 0x7ff_ffff_ffff &+ (isOffset ? base : 0)) | (raw >> 43 & 0xff) << 56)
    }
}
