import Bytes

/// How the loader fills in a slice's pointers.
enum Fixups {
    case none
    case opcodes(BindOpcodes)
    case chained(ChainedFixups)

    func forEachImport(in image: Image, _ body: (ByteView) throws -> Void) throws {
        switch self {
        case .none: return
        case .opcodes(let opcodes):
            for stream in [opcodes.eager, opcodes.lazy] {
                try BindOpcodes.run(stream, in: image, named: body, bound: nil)
            }
        case .chained(let chains):
            for index in 0..<chains.importCount where chains.isFromLibrary(index) { try body(chains.importName(index)) }
        }
    }

    /// The symbol bound at each address, for opcodes; a chained pointer names its own.
    func boundSymbols(in image: Image) -> [UInt64: ByteView] {
        guard case .opcodes(let opcodes) = self else { return [:] }
        var symbols: [UInt64: ByteView] = [:]
        for stream in [opcodes.eager, opcodes.lazy] {
            try? BindOpcodes.run(stream, in: image, named: { _ in }, bound: { symbols[$0] = $1 })
        }
        return symbols
    }
}

/// What a pointer in the file will hold at run time.
package enum Pointer {
    case address(UInt64)
    case symbol(ByteView)
}

extension Image {
    /// Nil for a null pointer, and where the bytes cannot be read.
    package func pointer(at address: UInt64) -> Pointer? {
        guard let raw = rawPointer(at: address) else { return nil }
        if case .chained(let chains) = fixups { return raw == 0 ? nil : chains.decode(raw, base: baseAddress) }
        if let symbol = boundSymbols[address] { return .symbol(symbol) }
        return target(at: address).map(Pointer.address)
    }

    /// False where the eight bytes at `address` are known to be a plain number.
    package func mayBePointer(at address: UInt64) -> Bool {
        guard case .chained(let chains) = fixups else { return true }
        guard let index = segments.firstIndex(where: { address &- $0.address < UInt64($0.fileSize) }) else {
            return false
        }
        let start = segments[index].address
        return (try? chains.isFixup(segment: index, offset: Int(address &- start), contents: memory(at: start)))
            ?? false
    }

    /// Where a pointer into this image leads. It spares the table of bindings, since a bound slot holds zero.
    package func target(at address: UInt64) -> UInt64? {
        guard let raw = rawPointer(at: address), raw != 0 else { return nil }
        if case .chained(let chains) = fixups {
            if case .address(let target) = chains.decode(raw, base: baseAddress) { return target }
            return nil
        }
        // arm64e chained its pointers before there was a load command for it.
        guard header.isARM64, header.cpuSubtype == 2 else { return raw }
        if case .address(let target) = ChainedFixups.decodeARM64E(
            raw, base: baseAddress, isOffset: false, name: { _ in ByteView() })
        {
            return target
        }
        return nil
    }

    /// Follows a 32-bit offset from its own position, as Swift metadata and small method lists use.
    package func relativeTarget(at address: UInt64) -> UInt64? {
        guard let distance = memory(at: address).peek(Int32.self, at: 0), distance != 0 else { return nil }
        return address &+ UInt64(truncatingIfNeeded: distance)
    }

    package func cString(at address: UInt64?) -> ByteView {
        address.map { memory(at: $0).cString(at: 0) } ?? ByteView()
    }

    private func rawPointer(at address: UInt64) -> UInt64? {
        var reader = ByteReader(memory(at: address))
        return reader.bytes.count < pointerSize ? nil : try? reader.word(is64Bit: header.is64Bit)
    }
}
