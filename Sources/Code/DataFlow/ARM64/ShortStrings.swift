import Bytes

/// Swift keeps a string of up to 15 bytes in two registers, so it is in no section.
enum ShortString {
    static func text(_ low: UInt64, _ high: UInt64) -> String? {
        guard high >> 60 == 0xe || high >> 60 == 0xa else { return nil }
        let count = Int(high >> 56 & 15)
        return withUnsafeBytes(of: (low.littleEndian, high.littleEndian)) { bytes in
            (0..<15).allSatisfy { (bytes[$0] != 0) == ($0 < count) }
                ? ByteView(bytes).clamped(from: 0, to: count).string : nil
        }
    }
}

extension CodeMap {
    /// Reads the run of moves around the instruction that sets a string's length. Its two words count as a pair
    /// only in neighbouring registers, as arguments are, or in one store.
    func shortString(endingAt address: UInt64) -> String? {
        let high = instruction(at: address).rd
        var values = SIMD32<UInt64>()
        var known: UInt32 = 0
        func text(low: Int) -> String? {
            guard low >= 0, known >> low & 1 != 0, known >> high & 1 != 0, values[high] >> 56 & 15 >= 6 else {
                return nil
            }
            return ShortString.text(values[low], values[high])
        }
        for position in stride(from: max(address, 40) - 40, through: address + 32, by: 4) {
            let next = instruction(at: position)
            let isBranch = next.matches(0x1c00_0000, 0x1400_0000)
            if next.isMoveWide {
                if position > address, next.rd == high, next.bits(29, 2) != 3 { break }
                let value = next.movedValue(keeping: known >> next.rd & 1 != 0 ? values[next.rd] : nil)
                values[next.rd] = value ?? 0
                known = known & ~(1 << next.rd) | (value == nil ? 0 : 1 << next.rd)
            } else if next.matches(0xfe40_0000, 0xa800_0000) {
                if position > address, next.bits(10, 5) == high { return text(low: next.rd) }
            } else if position > address, isBranch || next.rd == high || next.rd == high - 1 {
                break
            } else {
                known = isBranch ? 0 : known & ~(1 << next.rd)
            }
        }
        return text(low: high - 1)
    }
}
