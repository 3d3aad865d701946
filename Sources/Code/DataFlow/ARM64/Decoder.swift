/// Breaks arm64 instructions into micro-operations. What is not modelled clobbers its destination.
struct Decoder {
    private let buffer = ByteIndexed(repeating: MicroOp(kind: .trap))
    /// Of the micro-operations of the last instruction.
    private(set) var count: UInt8 = 0

    @inline(__always) subscript(index: UInt8) -> MicroOp { buffer[index] }

    mutating func decode(_ next: Instruction, at address: UInt64) {
        count = 0
        switch next.bits(25, 4) {
        case 0b1000, 0b1001: decodeImmediate(next, at: address)
        case 0b0101, 0b1101: decodeRegister(next)
        case 0b0100, 0b0110, 0b1100, 0b1110: decodeLoadOrStore(next, at: address)
        case 0b0111, 0b1111: decodeVector(next)
        case 0b1010, 0b1011: decodeBranch(next, at: address)
        default: if next.isTrap { emit(MicroOp(kind: .trap)) }
        }
    }

    @inline(__always) mutating func emit(_ operation: MicroOp) {
        buffer[count] = operation
        count += 1
    }

    /// Register 31 is zero, except where an instruction takes it for the stack pointer.
    @inline(__always) func general(_ number: Int) -> UInt8 {
        number == 31 ? Register.zero : UInt8(truncatingIfNeeded: number)
    }

    @inline(__always) func orStack(_ number: Int) -> UInt8 { UInt8(truncatingIfNeeded: number) }

    @inline(__always) mutating func compute(
        _ operation: Operation, into destination: UInt8, _ first: UInt8, _ second: UInt8 = Register.none,
        immediate: Int64 = 0, size: UInt8 = 8
    ) {
        emit(
            MicroOp(
                kind: .compute(operation), destination: destination, first: first, second: second, size: size,
                immediate: immediate))
    }

    mutating func move(_ source: UInt8, into destination: UInt8, size: UInt8 = 8) {
        emit(MicroOp(kind: .move, destination: destination, first: source, size: size))
    }

    mutating func clobber(_ register: UInt8) { emit(MicroOp(kind: .clobber, destination: register)) }

    private mutating func decodeImmediate(_ next: Instruction, at address: UInt64) {
        let destination = general(next.rd)
        switch next.bits(23, 3) {
        case 0, 1:
            let target = Int64(bitPattern: next.computedAddress(at: address))
            emit(MicroOp(kind: .address, destination: destination, immediate: target))
        case 2:
            let amount = Int64(next.bits(10, 12)) << (next.bit(22) ? 12 : 0)
            addOrSubtract(next, orStack(next.rn), Register.none, immediate: amount, allowsStack: true)
        case 4:
            let mask = next.is64Bit ? next.logicalImmediate : next.logicalImmediate & 0xffff_ffff
            logical(next, Register.none, immediate: Int64(bitPattern: mask), allowsStack: true)
        case 5 where next.bits(29, 2) == 3:
            let position = UInt8(next.bits(21, 2) * 16)
            emit(MicroOp(kind: .insert, destination: destination, size: position, immediate: Int64(next.bits(5, 16))))
        case 5:
            let value = Int64(bitPattern: next.movedValue(keeping: nil) ?? 0)
            emit(MicroOp(kind: .number, destination: destination, immediate: value))
        case 6: decodeBitField(next)
        default: compute(.other, into: destination, general(next.rn), general(next.rm))
        }
    }

    private mutating func decodeBitField(_ next: Instruction) {
        let (destination, source, size) = (general(next.rd), general(next.rn), next.size)
        let (rotation, last, bits) = (next.bits(16, 6), next.bits(10, 6), 8 * Int(size))
        let isExtraction = last >= rotation
        let (from, to) = isExtraction ? (rotation, 0) : (0, (bits - rotation) & 63)
        let width = isExtraction ? last - rotation + 1 : last + 1
        let mask = Int64(bitPattern: UInt64.max >> (64 - width))
        var field = source
        if from != 0 {
            compute(.shiftRight, into: Register.scratch, field, immediate: Int64(from))
            field = Register.scratch
        }
        let isSigned = next.bits(29, 2) == 0
        if isSigned || (from + width < bits && to + width < bits) || next.bits(29, 2) == 1 {
            compute(
                isSigned ? .signExtend : .and, into: Register.scratch, field, immediate: isSigned ? Int64(width) : mask)
            field = Register.scratch
        }
        if to != 0 {
            compute(.shiftLeft, into: Register.scratch, field, immediate: Int64(to))
            field = Register.scratch
        }
        guard next.bits(29, 2) == 1 else { return move(field, into: destination, size: size) }
        compute(.and, into: destination, destination, immediate: ~(mask << to))
        compute(.or, into: destination, destination, field, size: size)
    }

    private mutating func decodeRegister(_ next: Instruction) {
        let destination = general(next.rd)
        if !next.bit(28) {
            let isExtended = next.bit(24) && next.bit(21)
            var operand =
                isExtended ? extended(next.rm, option: next.bits(13, 3), shift: next.bits(10, 3)) : shifted(next)
            if next.bit(24) {
                let first = isExtended ? orStack(next.rn) : general(next.rn)
                return addOrSubtract(next, first, operand, immediate: 0, allowsStack: isExtended)
            }
            if next.bit(21) {
                compute(.xor, into: Register.scratch, operand, immediate: -1)
                operand = Register.scratch
            }
            return logical(next, operand, immediate: 0, allowsStack: false)
        }
        switch next.bits(21, 4) {
        case 2: decodeConditionalComparison(next)
        case 4: decodeSelection(next)
        // Signing and authenticating a pointer leave where it points.
        case 6 where next.bit(30) && next.rm == 1: break
        case 6 where next.bit(30): compute(.other, into: destination, general(next.rn), Register.zero)
        case 8, 9, 13:
            compute(.multiply, into: Register.scratch, general(next.rn), general(next.rm))
            let addend = general(next.bits(10, 5))
            compute(next.bit(15) ? .subtract : .add, into: destination, addend, Register.scratch, size: next.size)
        default:
            compute(.other, into: destination, general(next.rn), general(next.rm))
            if next.bit(29) { clobber(Register.flags) }
        }
    }

    private mutating func shifted(_ next: Instruction) -> UInt8 {
        let amount = Int64(next.bits(10, 6))
        guard amount != 0 else { return general(next.rm) }
        let operation: Operation = next.bits(22, 2) == 0 ? .shiftLeft : next.bits(22, 2) == 1 ? .shiftRight : .other
        compute(operation, into: Register.scratch, general(next.rm), immediate: amount, size: next.size)
        return Register.scratch
    }

    mutating func extended(_ number: Int, option: Int, shift: Int) -> UInt8 {
        var register = general(number)
        if option & 3 != 3 {
            let (bits, isSigned) = (Int64(8 << (option & 3)), option & 4 != 0)
            compute(
                isSigned ? .signExtend : .and, into: Register.scratch, register,
                immediate: isSigned ? bits : 1 << bits - 1)
            register = Register.scratch
        }
        guard shift != 0 else { return register }
        compute(.shiftLeft, into: Register.scratch, register, immediate: Int64(shift))
        return Register.scratch
    }

    private mutating func addOrSubtract(
        _ next: Instruction, _ first: UInt8, _ second: UInt8, immediate: Int64, allowsStack: Bool
    ) {
        let (isSubtraction, setsFlags) = (next.bit(30), next.bit(29))
        if setsFlags {
            if isSubtraction || second == Register.none {
                let compared = isSubtraction ? immediate : -immediate
                compute(.equal, into: Register.flags, first, second, immediate: compared, size: next.size)
            } else {
                clobber(Register.flags)
            }
            if next.rd == 31 { return }
        }
        let destination = allowsStack ? orStack(next.rd) : general(next.rd)
        compute(
            isSubtraction ? .subtract : .add, into: destination, first, second, immediate: immediate, size: next.size)
    }

    private mutating func logical(_ next: Instruction, _ second: UInt8, immediate: Int64, allowsStack: Bool) {
        let (code, first) = (next.bits(29, 2), general(next.rn))
        guard code != 3 else {
            let result = next.rd == 31 ? Register.scratch : general(next.rd)
            compute(.and, into: result, first, second, immediate: immediate, size: next.size)
            return compute(.equal, into: Register.flags, result, immediate: 0)
        }
        let destination = allowsStack ? orStack(next.rd) : general(next.rd)
        if code == 1, first == Register.zero, second != Register.none {
            return move(second, into: destination, size: next.size)
        }
        let operation: Operation = code == 0 ? .and : code == 1 ? .or : .xor
        compute(operation, into: destination, first, second, immediate: immediate, size: next.size)
    }

    /// Where the first test fails and the flags are set to "not equal", the two tests are joined by "and".
    private mutating func decodeConditionalComparison(_ next: Instruction) {
        emit(MicroOp(kind: .condition, destination: Register.scratch, size: UInt8(next.bits(12, 4))))
        let second = next.bit(11) ? Register.none : general(next.rm)
        compute(.equal, into: Register.flags, general(next.rn), second, immediate: Int64(next.rm), size: next.size)
        compute(next.bit(2) || !next.bit(30) ? .other : .and, into: Register.flags, Register.scratch, Register.flags)
    }

    private mutating func decodeSelection(_ next: Instruction) {
        let (destination, code) = (general(next.rd), UInt8(next.bits(12, 4)))
        if next.rn == 31, next.rm == 31, next.bit(10), !next.bit(30) {
            return emit(MicroOp(kind: .condition, destination: destination, size: code ^ 1))
        }
        var second = general(next.rm)
        if next.bit(30) {
            compute(.xor, into: Register.secondScratch, second, immediate: -1, size: next.size)
            second = Register.secondScratch
        }
        if next.bit(10) {
            compute(.add, into: Register.secondScratch, second, immediate: 1, size: next.size)
            second = Register.secondScratch
        }
        // A test and its opposite are written alike, so that the two words of a string are selected alike.
        emit(MicroOp(kind: .condition, destination: Register.scratch, size: code & ~1))
        let (first, isInverted) = (general(next.rn), code & 1 == 1)
        emit(
            MicroOp(
                kind: .select, destination: destination, first: isInverted ? second : first,
                second: isInverted ? first : second, size: next.size))
    }

    private mutating func decodeBranch(_ next: Instruction, at address: UInt64) {
        if next.isDirectBranch {
            let target = Int64(bitPattern: next.branchTarget(at: address))
            emit(MicroOp(kind: next.isJump ? .jump : .call, immediate: target))
        } else if next.matches(0xff00_0000, 0x5400_0000) {
            emit(MicroOp(kind: .condition, destination: Register.scratch, size: UInt8(next.bits(0, 4) & ~1)))
            emit(MicroOp(kind: .branch, first: Register.scratch, size: next.bit(0) ? 0 : 1))
        } else if next.matches(0x7e00_0000, 0x3400_0000) {
            emit(MicroOp(kind: .branch, first: general(next.rd), size: next.bit(24) ? 1 : 0))
        } else if next.matches(0x7e00_0000, 0x3600_0000) {
            let bit = Int64(1) << (next.bits(31, 1) << 5 | next.bits(19, 5))
            compute(.and, into: Register.scratch, general(next.rd), immediate: bit)
            emit(MicroOp(kind: .branch, first: Register.scratch, size: next.bit(24) ? 1 : 0))
        } else if next.isRegisterBranch {
            let kind: MicroOp.Kind = next.isReturn ? .return : next.isRegisterCall ? .callRegister : .jumpRegister
            emit(MicroOp(kind: kind, first: general(next.rn)))
        } else if next.isTrap {
            emit(MicroOp(kind: .trap))
        } else if next.isSystemCall {
            emit(MicroOp(kind: .systemCall))
        } else if next.matches(0xfff0_0000, 0xd530_0000) {
            clobber(general(next.rd))
        }
    }

    /// Vector registers matter because the compiler copies structs through them.
    private mutating func decodeVector(_ next: Instruction) {
        let (low, high) = (Register.vector(next.rd), Register.vector(next.rd, half: 1))
        let isToGeneralRegister =
            (next.matches(0x5f20_fc00, 0x1e20_0000) && next.bits(17, 2) != 1 && next.bits(16, 3) != 7)
            || (next.matches(0x5f20_0000, 0x1e00_0000) && next.bits(16, 3) < 2)
            || next.matches(0xbfe0_ec00, 0x0e00_2c00)
        if next.matches(0xffff_fc00, 0x9e66_0000) {
            move(Register.vector(next.rn), into: general(next.rd))
        } else if next.matches(0xffef_fc00, 0x4e08_3c00) {
            move(Register.vector(next.rn, half: next.bits(20, 1)), into: general(next.rd))
        } else if isToGeneralRegister {
            clobber(general(next.rd))
        } else if next.matches(0x5f20_3c00, 0x1e20_2000) || next.matches(0x5f20_0c00, 0x1e20_0400) {
            clobber(Register.flags)
        } else if next.matches(0xffef_fc00, 0x4e08_1c00) {
            move(general(next.rn), into: next.bit(20) ? high : low)
        } else if next.matches(0xffff_fc00, 0x9e67_0000) || next.matches(0xffff_fc00, 0x4e08_0c00) {
            move(general(next.rn), into: low)
            move(next.bit(31) ? Register.zero : general(next.rn), into: high)
        } else if next.matches(0xbfff_ffe0, 0x2f00_e400) || next.matches(0xbfff_ffe0, 0x0f00_e400) {
            move(Register.zero, into: low)
            move(Register.zero, into: high)
        } else if next.matches(0xffff_fc00, 0x1e60_4000)
            || (next.matches(0xbfe0_fc00, 0x0ea0_1c00) && next.rn == next.rm)
        {
            move(Register.vector(next.rn), into: low)
            move(Register.vector(next.rn, half: 1), into: high)
        } else if next.matches(0xffe0_fc00, 0x6e00_4000) {
            // `ext` by eight bytes.
            move(Register.vector(next.rm), into: Register.scratch)
            move(Register.vector(next.rn, half: 1), into: low)
            move(Register.scratch, into: high)
        } else {
            clobber(low)
            clobber(high)
        }
    }
}

extension Instruction {
    /// In bytes.
    var size: UInt8 { is64Bit ? 8 : 4 }
}
