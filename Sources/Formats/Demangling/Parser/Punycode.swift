/// RFC 3492 as Swift uses it: `_` is the delimiter, and `A` to `J` stand for the digits.
enum Punycode {
    /// Each character is inserted into those before it, which takes quadratic time.
    private static let longestInput = 1024
    private static let base = 36

    static func decode(_ input: ArraySlice<UInt8>) -> [UInt8]? {
        guard input.count <= longestInput else { return nil }
        let delimiter = input.lastIndex(of: UInt8(ascii: "_"))
        var output = input[..<(delimiter ?? input.startIndex)].map(Int.init)
        var digits = input[(delimiter.map { $0 + 1 } ?? input.startIndex)...]
        var code = 128
        var place = 0
        var bias = 72
        while !digits.isEmpty {
            guard let delta = readNumber(from: &digits, bias: bias) else { return nil }
            bias = adapt(delta, count: output.count + 1, isFirst: place == 0)
            place += delta
            code += place / (output.count + 1)
            place %= output.count + 1
            output.insert(code, at: place)
            place += 1
        }
        var text: [UInt8] = []
        for code in output {
            // ASCII that cannot be in a symbol, such as a space, is moved up among the surrogates.
            let isMoved = (0xd800..<0xd880).contains(code)
            guard let scalar = Unicode.Scalar(UInt32(clamping: isMoved ? code - 0xd800 : code)) else { return nil }
            text += scalar.utf8
        }
        return text
    }

    private static func readNumber(from digits: inout ArraySlice<UInt8>, bias: Int) -> Int? {
        var number = 0
        var weight = 1
        var level = base
        while let letter = digits.popFirst().map({ Unicode.Scalar($0) }), weight < 1 << 32 {
            guard letter.isLowercase || ("A"..."J").contains(letter) else { return nil }
            let digit = letter.isLowercase ? Int(letter.value) - 0x61 : Int(letter.value) - 0x41 + 26
            number += digit * weight
            let threshold = min(max(level - bias, 1), 26)
            if digit < threshold { return number < 1 << 31 ? number : nil }
            weight *= base - threshold
            level += base
        }
        return nil
    }

    private static func adapt(_ delta: Int, count: Int, isFirst: Bool) -> Int {
        var delta = delta / (isFirst ? 700 : 2)
        delta += delta / count
        var level = 0
        while delta > 455 {
            delta /= base - 1
            level += base
        }
        return level + base * delta / (delta + 38)
    }
}
