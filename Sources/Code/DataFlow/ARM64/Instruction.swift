/// The fields of an arm64 instruction.
struct Instruction {
    let word: UInt32

    @inline(__always) func bits(_ low: UInt32, _ count: UInt32) -> Int { Int(word &>> low & (1 &<< count &- 1)) }
    @inline(__always) func bit(_ index: UInt32) -> Bool { word &>> index & 1 != 0 }
    @inline(__always) func matches(_ mask: UInt32, _ value: UInt32) -> Bool { word & mask == value }

    /// Sign-extended, to be added with wrapping.
    @inline(__always) func signed(_ low: UInt32, _ count: UInt32) -> UInt64 {
        UInt64(truncatingIfNeeded: Int32(bitPattern: word &<< (32 &- low &- count)) &>> Int32(32 &- count))
    }

    var rd: Int { bits(0, 5) }
    var rn: Int { bits(5, 5) }
    var rm: Int { bits(16, 5) }
    var is64Bit: Bool { bit(31) }

    /// `b` or `bl`.
    var isDirectBranch: Bool { matches(0x7c00_0000, 0x1400_0000) }
    var isJump: Bool { matches(0xfc00_0000, 0x1400_0000) }
    var isRegisterBranch: Bool { matches(0xfe00_0000, 0xd600_0000) }
    var isRegisterCall: Bool { isRegisterBranch && bits(21, 3) == 1 }
    var isReturn: Bool { isRegisterBranch && bits(21, 3) == 2 }
    var isTrap: Bool { matches(0xffe0_001f, 0xd420_0000) || word >> 16 == 0 }
    var isSystemCall: Bool { matches(0xffe0_001f, 0xd400_0001) }
    var isPageAddress: Bool { matches(0x9f00_0000, 0x9000_0000) }
    var isNearAddress: Bool { matches(0x9f00_0000, 0x1000_0000) }
    var isAddImmediate: Bool { matches(0xffc0_0000, 0x9100_0000) }
    var isPointerLoad: Bool { matches(0xffc0_0000, 0xf940_0000) }
    var isLiteralPointerLoad: Bool { matches(0xff00_0000, 0x5800_0000) }
    var isMoveWide: Bool { matches(0x1f80_0000, 0x1280_0000) }

    func branchTarget(at address: UInt64) -> UInt64 { address &+ signed(0, 26) &<< 2 }
    func literalAddress(at address: UInt64) -> UInt64 { address &+ signed(5, 19) &<< 2 }

    /// Of `b.cond`, `cbz` or `tbz` and their opposites.
    func conditionalTarget(at address: UInt64) -> UInt64? {
        if matches(0xff00_0000, 0x5400_0000) || matches(0x7e00_0000, 0x3400_0000) { return literalAddress(at: address) }
        return matches(0x7e00_0000, 0x3600_0000) ? address &+ signed(5, 14) &<< 2 : nil
    }

    /// The result of `adr` or `adrp`.
    func computedAddress(at address: UInt64) -> UInt64 {
        let distance = signed(5, 19) &<< 2 | UInt64(bits(29, 2))
        return bit(31) ? address & ~0xfff &+ distance &<< 12 : address &+ distance
    }

    /// What `add` adds, or how far from its base a 64-bit `ldr` reads.
    var pointerOffset: UInt64 { UInt64(bits(10, 12)) &<< (isPointerLoad ? 3 : 0) }

    /// The result of `movz`, `movn` or `movk`, of which the last needs what the register held.
    func movedValue(keeping old: UInt64?) -> UInt64? {
        let shift = UInt64(bits(21, 2) * 16)
        let part = UInt64(bits(5, 16)) &<< shift
        let value = bits(29, 2) == 3 ? old.map { $0 & ~(0xffff &<< shift) | part } : bits(29, 2) == 0 ? ~part : part
        return value.map { is64Bit ? $0 : $0 & 0xffff_ffff }
    }

    /// The repeating bit pattern of a logical instruction.
    var logicalImmediate: UInt64 {
        let sizeCode = bits(22, 1) << 6 | ~bits(10, 6) & 0x3f
        guard sizeCode > 1 else { return 0 }
        let size = 1 << (Int.bitWidth - 1 - sizeCode.leadingZeroBitCount)
        let ones = UInt64.max >> UInt64(63 - bits(10, 6) & (size - 1))
        let rotation = bits(16, 6) & (size - 1)
        var pattern = (ones >> rotation | ones << (size - rotation)) & UInt64.max >> (64 - size)
        for width in sequence(first: size, next: { $0 * 2 }).prefix(while: { $0 < 64 }) { pattern |= pattern << width }
        return pattern
    }
}
