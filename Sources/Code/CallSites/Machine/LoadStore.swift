// The instructions that touch memory.
extension Machine {
    mutating func executeLoadOrStore(_ next: Instruction, at address: UInt64) {
        let isVector = next.bit(26)
        let base = state.registers[next.rn]
        switch next.bits(28, 2) {
        case 0 where isVector:
            if next.bit(22) { knownVectors = 0 } else { _ = escape(base) }
            if next.bit(23) { state.registers[next.rn] = sum(base, .unknown) }
        case 0:
            let isOrdered = next.bit(23) && !next.bit(21)
            guard isOrdered else { return atomic(next, base) }
            transfer(next.rd, at: base, size: 1 << next.bits(30, 2), isLoad: next.bit(22))
        case 1 where next.bit(24):
            transfer(
                next.rd, at: base.advanced(by: next.signed(12, 9)), size: 1 << next.bits(30, 2),
                isLoad: next.bits(22, 2) != 0, signedTo: next.bit(23) ? (next.bit(22) ? 32 : 64) : nil)
        case 1 where next.bits(30, 2) != 3:
            let size: UInt64 = isVector || next.bits(30, 2) < 2 ? 4 << next.bits(30, 2) : 4
            transfer(
                next.rd, at: .number(next.literalAddress(at: address)), size: size, isLoad: true, isVector: isVector,
                signedTo: !isVector && next.bit(31) ? 64 : nil)
        case 2: transferPair(next, base)
        case 3: transferSingle(next, base)
        default: break
        }
    }

    private mutating func atomic(_ next: Instruction, _ base: Word) {
        _ = escape(base)
        write(.unknown, to: next.rd)
        write(.unknown, to: next.rm)
        if next.bits(28, 2) == 0 { write(.unknown, to: next.bits(10, 5)) }
    }

    private mutating func transferPair(_ next: Instruction, _ base: Word) {
        let size: UInt64 = next.bit(26) ? 4 << min(next.bits(30, 2), 2) : next.bit(31) ? 8 : 4
        let moved = base.advanced(by: next.signed(15, 7) &* size)
        let first = next.bits(23, 2) == 1 ? base : moved
        for (register, pointer) in [(next.rd, first), (next.bits(10, 5), first.advanced(by: size))] {
            transfer(
                register, at: pointer, size: size, isLoad: next.bit(22), isVector: next.bit(26),
                signedTo: !next.bit(26) && next.bit(30) ? 64 : nil)
        }
        if next.bit(23) { state.registers[next.rn] = moved }
    }

    private mutating func transferSingle(_ next: Instruction, _ base: Word) {
        let isVector = next.bit(26)
        let scale = isVector && next.bit(23) ? 4 : next.bits(30, 2)
        var pointer = base
        var written: Word?
        if next.bit(24) {
            pointer = base.advanced(by: UInt64(next.bits(10, 12)) << scale)
        } else if !next.bit(21) {
            let moved = base.advanced(by: next.signed(12, 9))
            pointer = next.bits(10, 2) == 1 ? base : moved
            written = next.bit(10) ? moved : nil
            // Swift keeps a type's value witnesses just before its metadata.
            if next.matches(0xffff_fc00, 0xf85f_8000), next.rn < 29, !graph.isMemory(base) {
                return write(.witnessTable, to: next.rd)
            }
        } else if next.bits(10, 2) == 2 {
            pointer = sum(base, extended(read(next.rm), option: next.bits(13, 3), shift: next.bit(12) ? scale : 0))
        } else if next.bit(10) {
            // An authenticated load.
            if next.bit(11) { state.registers[next.rn] = base.blurred }
            return write(base.blurred, to: next.rd)
        } else {
            return next.bits(12, 4) == 12
                ? transfer(next.rd, at: base, size: 1 << scale, isLoad: true) : atomic(next, base)
        }
        guard isVector || scale != 3 || !next.bit(23) else { return }
        let isSigned = !isVector && next.bit(23)
        transfer(
            next.rd, at: pointer, size: 1 << scale, isLoad: next.bit(22) || isSigned, isVector: isVector,
            signedTo: isSigned ? (next.bit(22) ? 32 : 64) : nil)
        if let written { state.registers[next.rn] = written }
    }

    private mutating func transfer(
        _ register: Int, at pointer: Word, size: UInt64, isLoad: Bool, isVector: Bool = false,
        signedTo width: Int? = nil
    ) {
        switch (isLoad, isVector) {
        case (true, true):
            let low = load(pointer, size: min(size, 8))
            setVector(register, low, size == 16 ? load(pointer.advanced(by: 8), size: 8) : .number(0))
        case (true, false):
            let word = load(pointer, size: size)
            write(
                width == nil ? word : extended(word, option: 4 | size.trailingZeroBitCount, shift: 0), to: register,
                is64Bit: width != 32)
        case (false, true):
            let (low, high) = vector(register)
            store(low, at: pointer, size: min(size, 8))
            if size == 16 { store(high, at: pointer.advanced(by: 8), size: 8) }
        case (false, false): store(read(register), at: pointer, size: size)
        }
    }

    mutating func load(_ pointer: Word, size: UInt64, depth: Int = 0) -> Word {
        if let address = pointer.number { return loadStatic(address, size: size) }
        if pointer.kind == .witnessTable {
            // Swift asks whether a value is boxed or lies in place. Either way it is the same value, so take it in place.
            if pointer.bits == 0x50 || pointer.bits == 0x52 { return .number(pointer.bits == 0x50 ? 7 : 0) }
            return pointer.bits < 64 ? Word(bits: pointer.bits, node: 0, kind: .witness) : .unknown
        }
        if graph.isMemory(pointer) {
            guard pointer.kind == .interior else { return state.memory.load(pointer, size: size) }
            return graph.make(.opaque, state.memory.cells(at: pointer, length: 256).map(\.word)).blurred
        }
        if pointer.kind == .exact, pointer.bits == 0, case .symbol(let name, _) = graph[pointer].shape {
            return statics.constant(name, at: pointer, &graph)
        }
        if depth < 2, let (merge, first, second) = graph.choice(pointer) {
            let loaded = (load(first, size: size, depth: depth + 1), load(second, size: size, depth: depth + 1))
            return graph.join(loaded.0, loaded.1, merge: merge)
        }
        return pointer.blurred
    }

    mutating func store(_ word: Word, at pointer: Word, size: UInt64) {
        if pointer.kind == .exact, graph.isMemory(pointer) { return state.memory.store(word, at: pointer, size: size) }
        if let address = pointer.number { statics.noteStore(word, at: address, size: size) }
        // Anything may now write through a pointer that was stored where it cannot be followed.
        _ = escape(word)
        _ = escape(pointer)
    }

    /// Forgets what unseen code may change through `pointer`. Returns whether that is memory which was tracked.
    mutating func escape(_ pointer: Word, depth: Int = 0) -> Bool {
        if depth < 3, let (_, first, second) = graph.choice(pointer) {
            _ = (escape(first, depth: depth + 1), escape(second, depth: depth + 1))
            return false
        }
        guard graph.isMemory(pointer) else { return false }
        if pointer.kind == .interior {
            // The pointer may have been moved some way into its buffer, past what was forgotten before.
            for cell in state.memory.cells(at: pointer, length: 256) where cell.word.kind == .number {
                state.memory.forget(at: pointer.advanced(by: cell.key &- Memory.key(pointer)), length: cell.size)
            }
        }
        for held in state.memory.forgetObject(at: pointer) where depth < 2 { _ = escape(held, depth: depth + 1) }
        return pointer.kind == .exact
    }
}
