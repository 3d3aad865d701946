import Bytes

/// Several passes go through all of it, so it is inlined across modules.
@usableFromInline
package struct SymbolTable: RandomAccessCollection {
    @usableFromInline
    package struct Symbol {
        @usableFromInline let entry: UInt64
        @usableFromInline package let address: UInt64

        @inlinable init(entry: UInt64, address: UInt64) { (self.entry, self.address) = (entry, address) }

        @inlinable package var nameOffset: Int { Int(UInt32(truncatingIfNeeded: entry)) }
        @inlinable var type: UInt8 { UInt8(truncatingIfNeeded: entry >> 32) }
        /// Counted from 1.
        @inlinable package var sectionNumber: Int { Int(UInt8(truncatingIfNeeded: entry >> 40)) }

        /// For an import, counted from 1 among the libraries that the image loads.
        @inlinable package var libraryOrdinal: Int { Int(entry >> 56) }

        /// A STABS entry, other than the marker that `strip` leaves behind.
        @inlinable package var isDebugEntry: Bool { type & 0xe0 != 0 && type != 0x3c }
        @inlinable package var isDefined: Bool { type & 0xee == 0x0e }
        @inlinable package var isImport: Bool { type == 0x01 && address == 0 }
        @inlinable package var isExported: Bool { type == 0x0f }
    }

    @usableFromInline let entries: ByteView
    @usableFromInline let is64Bit: Bool
    @usableFromInline package let endIndex: Int
    package let names: ByteView

    init(entries: ByteView = ByteView(), names: ByteView = ByteView(), is64Bit: Bool = true) {
        (self.entries, self.names, self.is64Bit) = (entries, names, is64Bit)
        endIndex = entries.count / (is64Bit ? 16 : 12)
    }

    @inlinable package var startIndex: Int { 0 }

    @inlinable package subscript(index: Int) -> Symbol {
        let start = index &* (is64Bit ? 16 : 12)
        let address =
            is64Bit
            ? entries.peek(UInt64.self, at: start &+ 8) ?? 0 : UInt64(entries.peek(UInt32.self, at: start &+ 8) ?? 0)
        return Symbol(entry: entries.peek(UInt64.self, at: start) ?? 0, address: address)
    }

    package func name(of symbol: Symbol) -> ByteView { names.cString(at: symbol.nameOffset) }
}

/// Makes strings of names that a table points at, until they outweigh the file.
/// Without that bound, many entries pointing into one long name would cost the product of the two.
package struct NameBudget {
    private var remaining: Int

    package init(for image: Image) { remaining = 2 * image.bytes.count + 4096 }

    package mutating func string(_ name: ByteView) throws -> String {
        remaining -= name.count
        guard remaining >= 0 else { throw ReadError(.malformed, "its tables name far more text than it holds") }
        return name.string
    }
}

extension Image {
    /// Every symbol taken from a library, by the symbol table and by the tables that the loader really uses.
    /// `listedCount` is how many of them the symbol table has.
    package func imports() throws -> (names: Set<String>, listedCount: Int) {
        var budget = NameBudget(for: self)
        var names: Set<String> = []
        for symbol in symbols where symbol.isImport { names.insert(try budget.string(symbols.name(of: symbol))) }
        let listedCount = names.count
        try fixups.forEachImport(in: self) { names.insert(try budget.string($0)) }
        return (names, listedCount)
    }

    /// In ascending order.
    package var functionStarts: [UInt64] {
        guard let command = command(.functionStarts)?.bytes,
            let table = try? bytes.slice(at: command.uint32(at: 8), count: command.uint32(at: 12))
        else { return [] }
        var reader = ByteReader(table)
        var starts: [UInt64] = []
        var address = baseAddress
        while let step = try? reader.uleb128(), address &+ step > address {
            address += step
            starts.append(address)
        }
        return starts
    }
}
