// The instructions that compute. Whatever is not modelled makes its destination unknown.
extension Machine {
    mutating func execute(_ next: Instruction, at address: UInt64) {
        switch next.bits(25, 4) {
        case 0b1000, 0b1001: executeImmediate(next, at: address)
        case 0b0101, 0b1101: executeRegister(next)
        case 0b0100, 0b0110, 0b1100, 0b1110: executeLoadOrStore(next, at: address)
        case 0b0111, 0b1111: executeVector(next)
        default: break
        }
    }

    private mutating func executeImmediate(_ next: Instruction, at address: UInt64) {
        let wide = next.is64Bit
        switch next.bits(23, 3) {
        case 0, 1: write(.number(next.computedAddress(at: address)), to: next.rd)
        case 2:
            add(
                next, state.registers[next.rn], .number(UInt64(next.bits(10, 12)) << (next.bit(22) ? 12 : 0)),
                allowsStack: true)
        case 4: logical(next, read(next.rn), .number(next.logicalImmediate), allowsStack: true)
        case 5:
            let old = next.bits(29, 2) == 3 ? read(next.rd) : .number(0)
            write(graph.combine(old, .number(0)) { old, _ in next.movedValue(keeping: old) ?? 0 }, to: next.rd)
        case 6:
            let kept = next.bits(29, 2) == 1 ? read(next.rd) : .number(0)
            write(graph.combine(read(next.rn), kept) { Self.moveBits(next, $0, into: $1) }, to: next.rd, is64Bit: wide)
        default: write(graph.mix(read(next.rn), read(next.rm)), to: next.rd)
        }
    }

    private static func moveBits(_ next: Instruction, _ source: UInt64, into kept: UInt64) -> UInt64 {
        let (rotation, last, size) = (next.bits(16, 6), next.bits(10, 6), next.is64Bit ? 64 : 32)
        let (from, to, width) = last >= rotation ? (rotation, 0, last - rotation + 1) : (0, size - rotation, last + 1)
        let mask = UInt64.max >> (64 - width)
        let field = source >> from & mask
        let isNegative = next.bits(29, 2) == 0 && field >> (width - 1) != 0
        return kept & ~(mask << to) | (isNegative ? field | ~mask : field) << to
    }

    private mutating func executeRegister(_ next: Instruction) {
        let wide = next.is64Bit
        if !next.bit(28) {
            let isExtended = next.bit(24) && next.bit(21)
            let operand =
                isExtended ? extended(read(next.rm), option: next.bits(13, 3), shift: next.bits(10, 3)) : shifted(next)
            if next.bit(24) {
                return add(
                    next, isExtended ? state.registers[next.rn] : read(next.rn), operand, allowsStack: isExtended)
            }
            return logical(
                next, read(next.rn), next.bit(21) ? graph.combine(operand, .number(.max), ^) : operand,
                allowsStack: false)
        }
        switch next.bits(21, 4) {
        case 2:
            state.registers[Self.flags] = graph.mix(
                state.registers[Self.flags], graph.mix(read(next.rn), next.bit(11) ? .number(0) : read(next.rm)))
        case 4: select(next)
        // Signing and authenticating a pointer leave where it points.
        case 6 where next.bit(30) && next.rm == 1: break
        case 6 where next.bit(30): write(read(next.rn).blurred, to: next.rd)
        case 8 where !next.bit(15):
            let product = graph.combine(read(next.rn), read(next.rm), &*)
            write(graph.combine(product, read(next.bits(10, 5)), &+), to: next.rd, is64Bit: wide)
        default:
            write(graph.mix(read(next.rn), read(next.rm)), to: next.rd)
            if next.bit(29) { state.registers[Self.flags] = .unknown }
        }
    }

    private mutating func shifted(_ next: Instruction) -> Word {
        let (amount, size) = (next.bits(10, 6), next.is64Bit ? 64 : 32)
        guard amount != 0 else { return read(next.rm, is64Bit: next.is64Bit) }
        return graph.combine(read(next.rm, is64Bit: next.is64Bit), .number(0)) { value, _ in
            switch next.bits(22, 2) {
            case 0: value << amount
            case 1: value >> amount
            case 2: UInt64(bitPattern: Int64(bitPattern: value << (64 - size)) >> (64 - size + amount))
            default: value >> amount | value << (size - amount)
            }
        }
    }

    mutating func extended(_ word: Word, option: Int, shift: Int) -> Word {
        let unused = 64 - 8 << (option & 3)
        guard unused != 0 || shift != 0 else { return word }
        return graph.combine(word, .number(0)) { value, _ in
            (option & 4 == 0
                ? (value << unused) >> unused : UInt64(bitPattern: Int64(bitPattern: value << unused) >> unused))
                << shift
        }
    }

    mutating func sum(_ left: Word, _ right: Word) -> Word {
        if left.kind == .number, right.kind != .number { return sum(right, left) }
        if let distance = right.number, left.kind != .number, graph.choice(left) == nil {
            return left.advanced(by: distance)
        }
        if right == .number(0) { return left }
        if graph.isMemory(left) { return Word(bits: left.bits, node: left.node, kind: .interior) }
        return graph.isMemory(right)
            ? Word(bits: right.bits, node: right.node, kind: .interior) : graph.combine(left, right, &+)
    }

    private mutating func add(_ next: Instruction, _ left: Word, _ right: Word, allowsStack: Bool) {
        let (isSubtraction, setsFlags) = (next.bit(30), next.bit(29))
        if setsFlags {
            state.registers[Self.flags] = graph.combine(left, right) {
                Self.flags(adding: $0, $1, subtracts: isSubtraction, is64Bit: next.is64Bit)
            }
            if next.rd == 31 { return }
        }
        let result: Word
        if !isSubtraction {
            result = sum(left, right)
        } else if let distance = right.number {
            result = sum(left, .number(0 &- distance))
        } else if graph.isMemory(left), left.node == right.node {
            result = left.kind == .exact && right.kind == .exact ? .number(left.bits &- right.bits) : .unknown
        } else {
            // Lowering the stack pointer by an unknown amount makes room for a value of a resilient type.
            result =
                graph.isMemory(left) && !graph.isMemory(right) ? graph.make(.memory) : graph.combine(left, right, &-)
        }
        write(result, to: next.rd, is64Bit: next.is64Bit, allowsStack: allowsStack && !setsFlags)
    }

    private mutating func logical(_ next: Instruction, _ left: Word, _ right: Word, allowsStack: Bool) {
        var result: Word
        switch next.bits(29, 2) {
        case 1 where left == .number(0): result = right
        // The low bits of an aligned address are known to be clear.
        case 1 where graph.isMemory(left) && right.number ?? 64 < 64: result = left.advanced(by: right.bits)
        case 1: result = graph.combine(left, right, |)
        case 2: result = graph.combine(left, right, ^)
        case 0 where graph.isMemory(left) && right.number ?? 0 >= ~0xfff: result = graph.make(.memory)
        default: result = graph.combine(left, right, &)
        }
        if next.bits(29, 2) == 3 {
            state.registers[Self.flags] = graph.combine(result, .number(0)) {
                Self.flags(adding: $0, $1, subtracts: false, is64Bit: next.is64Bit)
            }
        }
        write(result, to: next.rd, is64Bit: next.is64Bit, allowsStack: allowsStack && next.bits(29, 2) != 3)
    }

    private mutating func select(_ next: Instruction) {
        let first = read(next.rn, is64Bit: next.is64Bit)
        var second = read(next.rm, is64Bit: next.is64Bit)
        if next.bit(30) || next.bit(10) {
            second = graph.combine(second, .number(0)) { value, _ in
                (next.bit(30) ? ~value : value) &+ (next.bit(10) ? 1 : 0)
            }
        }
        let tested = state.registers[Self.flags]
        if let flags = tested.number {
            return write(
                Self.holds(condition: next.bits(12, 4), flags: flags) ? first : second, to: next.rd,
                is64Bit: next.is64Bit)
        }
        // `cset` only turns the test into a number. Selections on one test go together, as a string's two words do.
        let isTestResult = next.rn == 31 && next.rm == 31
        let isInverted = next.bit(12)
        let merge = -(Int(tested.node) << 3 | next.bits(13, 3)) - 1
        conditions.append((state.condition, tested))
        write(
            isTestResult
                ? tested.blurred : graph.join(isInverted ? second : first, isInverted ? first : second, merge: merge),
            to: next.rd, is64Bit: next.is64Bit)
    }

    /// N, Z, C and V, from the top bit down.
    private static func flags(adding left: UInt64, _ right: UInt64, subtracts: Bool, is64Bit: Bool) -> UInt64 {
        let (left, right) = is64Bit ? (left, right) : (left << 32, right << 32)
        let (signedLeft, signedRight) = (Int64(bitPattern: left), Int64(bitPattern: right))
        let (result, overflow) =
            subtracts
            ? signedLeft.subtractingReportingOverflow(signedRight) : signedLeft.addingReportingOverflow(signedRight)
        let carry = subtracts ? left >= right : left.addingReportingOverflow(right).overflow
        return (result < 0 ? 8 : 0) | (result == 0 ? 4 : 0) | (carry ? 2 : 0) | (overflow ? 1 : 0)
    }

    static func holds(condition: Int, flags: UInt64) -> Bool {
        let (negative, zero, carry, overflow) = (flags & 8 != 0, flags & 4 != 0, flags & 2 != 0, flags & 1 != 0)
        guard condition < 14 else { return true }
        let base = [
            zero, carry, negative, overflow, carry && !zero, negative == overflow, negative == overflow && !zero,
        ][condition >> 1]
        return base != (condition & 1 == 1)
    }

    private mutating func executeVector(_ next: Instruction) {
        let isToGeneralRegister =
            (next.matches(0x5f20_fc00, 0x1e20_0000) && ![2, 3, 7].contains(next.bits(16, 3)))
            || next.matches(0x5f20_0000, 0x1e00_0000) && next.bits(16, 3) < 2 || next.matches(0xbfe0_ec00, 0x0e00_2c00)
        if next.matches(0xffff_fc00, 0x9e66_0000) {
            write(vector(next.rn).low, to: next.rd)
        } else if isToGeneralRegister {
            write(.unknown, to: next.rd)
        } else if next.matches(0x5f20_3c00, 0x1e20_2000) || next.matches(0x5f20_0c00, 0x1e20_0400) {
            state.registers[Self.flags] = .unknown
        } else if next.matches(0xbfff_ffe0, 0x2f00_e400) || next.matches(0xbfff_ffe0, 0x0f00_e400) {
            setVector(next.rd, .number(0), .number(0))
        } else if next.matches(0xffe0_fc00, 0x4ea0_1c00), next.rn == next.rm {
            let source = vector(next.rn)
            setVector(next.rd, source.low, source.high)
        } else {
            knownVectors &= ~(1 << UInt32(next.rd))
        }
    }

    func vector(_ register: Int) -> (low: Word, high: Word) {
        knownVectors >> UInt32(register) & 1 == 0
            ? (.unknown, .unknown) : (vectors[2 * register], vectors[2 * register + 1])
    }

    mutating func setVector(_ register: Int, _ low: Word, _ high: Word) {
        vectors[2 * register] = low
        vectors[2 * register + 1] = high
        knownVectors |= 1 << UInt32(register)
    }
}
