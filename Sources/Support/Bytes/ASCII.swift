extension UInt8 {
    @inlinable package var isDigit: Bool { self &- 0x30 < 10 }
    @inlinable package var isUppercase: Bool { self &- 0x41 < 26 }
    @inlinable package var isLowercase: Bool { self &- 0x61 < 26 }
    @inlinable package var isLetter: Bool { (self | 0x20).isLowercase }
    @inlinable package var isAlphanumeric: Bool { isDigit || isLetter }
    @inlinable package var isHexDigit: Bool { isDigit || (self | 0x20) &- 0x61 < 6 }
    @inlinable package var isPrintable: Bool { self &- 0x20 < 0x5f }
    @inlinable package var isWhitespace: Bool { self == 0x20 || self &- 9 < 5 }
    @inlinable package var lowercased: UInt8 { isUppercase ? self | 0x20 : self }
    @inlinable package var hexValue: UInt8? { isDigit ? self &- 0x30 : isHexDigit ? (self | 0x20) &- 0x57 : nil }

    @inlinable package func isOne(of characters: StaticString) -> Bool { ByteView(characters).buffer.contains(self) }
    @inlinable package func `is`(_ character: Unicode.Scalar) -> Bool { UInt32(self) == character.value }
}

extension Sequence where Element == UInt8 {
    package var hex: String {
        let digits = ByteView("0123456789abcdef")
        let bytes = Array(self)
        return String(unsafeUninitializedCapacity: 2 * bytes.count) { text in
            for (index, byte) in bytes.enumerated() {
                (text[2 * index], text[2 * index + 1]) = (digits[Int(byte >> 4)], digits[Int(byte & 15)])
            }
            return 2 * bytes.count
        }
    }
}

extension UInt64 {
    package var hexAddress: String { "0x" + String(self, radix: 16) }
}
