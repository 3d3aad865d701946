// The instructions that touch memory.
extension Decoder {
    /// How a register is moved to or from memory.
    private struct Transfer {
        let size: Int64
        let isLoad: Bool
        var isVector = false
        var isSigned = false
    }

    mutating func decodeLoadOrStore(_ next: Instruction, at address: UInt64) {
        let (isVector, base) = (next.bit(26), orStack(next.rn))
        let size = Int64(1) << next.bits(30, 2)
        switch next.bits(28, 2) {
        case 0 where isVector: decodeStructureTransfer(next)
        case 0 where next.bit(23) && !next.bit(21):
            transfer(next.rd, at: base, 0, Transfer(size: size, isLoad: next.bit(22)))
        case 0:
            clobber(general(next.rd))
            clobber(general(next.rm))
            clobber(general(next.bits(10, 5)))
        case 1 where next.bit(24):
            let kind = Transfer(size: size, isLoad: next.bits(22, 2) != 0, isSigned: next.bit(23))
            transfer(next.rd, at: base, Int64(bitPattern: next.signed(12, 9)), kind)
        case 1 where next.bits(30, 2) != 3:
            let literal = Int64(bitPattern: next.literalAddress(at: address))
            emit(MicroOp(kind: .address, destination: Register.scratch, immediate: literal))
            let isSigned = !isVector && next.bit(31)
            let kind = Transfer(size: isSigned ? 4 : 4 * size, isLoad: true, isVector: isVector, isSigned: isSigned)
            transfer(next.rd, at: Register.scratch, 0, kind)
        case 2: decodePair(next)
        case 3: decodeSingle(next)
        default: break
        }
    }

    /// `ld1` and its kin.
    private mutating func decodeStructureTransfer(_ next: Instruction) {
        for register in next.rd..<next.rd + (next.bit(22) ? 4 : 0) {
            clobber(Register.vector(register & 31))
            clobber(Register.vector(register & 31, half: 1))
        }
        guard next.bit(23) else { return }
        clobber(Register.scratch)
        compute(.add, into: orStack(next.rn), orStack(next.rn), Register.scratch)
    }

    private mutating func decodePair(_ next: Instruction) {
        let isVector = next.bit(26)
        let size: Int64 = isVector ? 4 << min(next.bits(30, 2), 2) : next.bit(31) ? 8 : 4
        let kind = Transfer(size: size, isLoad: next.bit(22), isVector: isVector, isSigned: !isVector && next.bit(30))
        let distance = Int64(bitPattern: next.signed(15, 7)) * size
        let offset = next.bits(23, 2) == 1 ? 0 : distance
        var base = orStack(next.rn)
        if kind.isLoad, !isVector, next.rd == next.rn {
            move(base, into: Register.scratch)
            base = Register.scratch
        }
        transfer(next.rd, at: base, offset, kind)
        transfer(next.bits(10, 5), at: base, offset + size, kind)
        if next.bit(23) { compute(.add, into: orStack(next.rn), base, immediate: distance) }
    }

    private mutating func decodeSingle(_ next: Instruction) {
        let (isVector, base) = (next.bit(26), orStack(next.rn))
        let scale = isVector && next.bit(23) ? 4 : next.bits(30, 2)
        let isSigned = !isVector && next.bit(23)
        let kind = Transfer(size: 1 << scale, isLoad: next.bit(22) || isSigned, isVector: isVector, isSigned: isSigned)
        let isPrefetch = isSigned && scale == 3
        if next.bit(24) {
            if !isPrefetch { transfer(next.rd, at: base, Int64(next.bits(10, 12)) << scale, kind) }
        } else if !next.bit(21) {
            let distance = Int64(bitPattern: next.signed(12, 9))
            if !isPrefetch { transfer(next.rd, at: base, next.bits(10, 2) == 1 ? 0 : distance, kind) }
            if next.bit(10) { compute(.add, into: base, base, immediate: distance) }
        } else if next.bits(10, 2) == 2 {
            guard !isPrefetch else { return }
            let index = extended(next.rm, option: next.bits(13, 3), shift: next.bit(12) ? scale : 0)
            compute(.add, into: Register.scratch, base, index)
            transfer(next.rd, at: Register.scratch, 0, kind)
        } else if next.bit(10) {
            // An authenticated load.
            let distance = (Int64(next.bits(12, 9)) - (next.bit(22) ? 512 : 0)) * 8
            transfer(next.rd, at: base, distance, Transfer(size: 8, isLoad: true))
            if next.bit(11) { compute(.add, into: base, base, immediate: distance) }
        } else if next.bits(12, 4) == 12 {
            transfer(next.rd, at: base, 0, Transfer(size: 1 << next.bits(30, 2), isLoad: true))
        } else {
            clobber(general(next.rd))
        }
    }

    private mutating func transfer(_ number: Int, at base: UInt8, _ offset: Int64, _ transfer: Transfer) {
        let kind: MicroOp.Kind = transfer.isLoad ? .load : .store
        let register = transfer.isVector ? Register.vector(number) : general(number)
        let size = UInt8(min(transfer.size, 8))
        emit(MicroOp(kind: kind, destination: register, first: base, size: size, immediate: offset))
        if transfer.size == 16 {
            emit(MicroOp(kind: kind, destination: register + 1, first: base, immediate: offset + 8))
        } else if transfer.isSigned {
            compute(.signExtend, into: register, register, immediate: 8 * transfer.size)
        }
    }
}
