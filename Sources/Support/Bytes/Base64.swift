package enum Base64 {
    /// Takes the standard and the URL alphabet, with or without padding.
    package static func decode(_ text: some Sequence<UInt8>) -> [UInt8]? {
        var decoded: [UInt8] = []
        var pending: UInt32 = 0
        var bitCount: UInt32 = 0
        var isPadded = false
        for character in text {
            if character.is("=") {
                isPadded = true
                continue
            }
            guard !isPadded, let value = value(of: character) else { return nil }
            pending = pending << 6 | UInt32(value)
            bitCount += 6
            if bitCount >= 8 {
                bitCount -= 8
                decoded.append(UInt8(truncatingIfNeeded: pending >> bitCount))
            }
        }
        return bitCount == 6 ? nil : decoded
    }

    package static func encode(_ bytes: [UInt8]) -> String {
        let alphabet = ByteView("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
        var text: [UInt8] = []
        for start in stride(from: 0, to: bytes.count, by: 3) {
            let length = min(3, bytes.count - start)
            let group = (0..<3).reduce(0) { $0 << 8 | ($1 < length ? Int(bytes[start + $1]) : 0) }
            for index in 0..<4 {
                text.append(index <= length ? alphabet[group >> (18 - 6 * index) & 63] : UInt8(ascii: "="))
            }
        }
        return String(decoding: text, as: UTF8.self)
    }

    private static func value(of character: UInt8) -> UInt8? {
        if character.isUppercase { return character - 0x41 }
        if character.isLowercase { return character - 0x61 + 26 }
        if character.isDigit { return character - 0x30 + 52 }
        return character.isOne(of: "+-") ? 62 : character.isOne(of: "/_") ? 63 : nil
    }
}
