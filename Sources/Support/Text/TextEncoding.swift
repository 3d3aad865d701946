import Bytes

/// The Unicode forms in which editors save text.
package enum TextEncoding: Sendable {
    case utf8
    case utf16(bigEndian: Bool)
    case utf32(bigEndian: Bool)

    /// Decided by the byte order mark or, without one, by where NULs fall in the ASCII among the first characters.
    package init(sniffing bytes: ByteView) {
        let mark = bytes.peek(UInt32.self, at: 0) ?? UInt32(bytes.peek(UInt16.self, at: 0) ?? 0) | 0xffff_0000
        func isASCII(width: Int, at position: Int) -> Bool {
            var count = 0
            for start in stride(from: 0, through: min(bytes.count - width, 15 * width), by: width) {
                let byte = bytes[start + position]
                let isNarrow = byte < 0x80 && (0..<width).allSatisfy { $0 == position || bytes[start + $0] == 0 }
                guard isNarrow ? byte.isPrintable || byte.isWhitespace : count > 0 else { break }
                if isNarrow { count += 1 }
            }
            return count >= 4
        }
        if mark == 0xfeff || isASCII(width: 4, at: 0) {
            self = .utf32(bigEndian: false)
        } else if mark == 0xfffe_0000 || isASCII(width: 4, at: 3) {
            self = .utf32(bigEndian: true)
        } else if mark & 0xffff == 0xfeff || isASCII(width: 2, at: 0) {
            self = .utf16(bigEndian: false)
        } else if mark & 0xffff == 0xfffe || isASCII(width: 2, at: 1) {
            self = .utf16(bigEndian: true)
        } else {
            self = .utf8
        }
    }

    package var isWide: Bool {
        if case .utf8 = self { return false }
        return true
    }

    /// The text as UTF-8, without a byte order mark. Narrow text that is not UTF-8 is taken as Windows-1252.
    package func decode(_ bytes: ByteView) -> [UInt8] {
        var text =
            switch self {
            case .utf8 where bytes.matches("\u{feff}") || bytes.isUTF8: Array(bytes.string.utf8)
            case .utf8: Self.utf8(of: bytes.map { Self.scalar(ofWindows1252: $0).value }, in: UTF32.self)
            case .utf16(let bigEndian): Self.utf8(of: bytes.codeUnits(bigEndian: bigEndian), in: UTF16.self)
            case .utf32(let bigEndian): Self.utf8(of: bytes.codeUnits(bigEndian: bigEndian), in: UTF32.self)
            }
        if text.withView({ $0.matches("\u{feff}") }) { text.removeFirst(3) }
        return text
    }

    private static func utf8<Encoding: Unicode.Encoding>(of units: [Encoding.CodeUnit], in encoding: Encoding.Type)
        -> [UInt8]
    {
        var text: [UInt8] = []
        text.reserveCapacity(units.count)
        _ = transcode(units.makeIterator(), from: encoding, to: UTF8.self, stoppingOnError: false) { text.append($0) }
        return text
    }

    /// FoundationEssentials lacks this encoding.
    private static let windowsPunctuation = Array("€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ".unicodeScalars)

    private static func scalar(ofWindows1252 byte: UInt8) -> Unicode.Scalar {
        (0x80..<0xa0).contains(byte) ? windowsPunctuation[Int(byte) - 0x80] : Unicode.Scalar(byte)
    }
}

extension ByteView {
    package var isUTF8: Bool { isASCII || string.utf8.elementsEqual(buffer) }

    /// Nil unless it is valid UTF-8.
    package var utf8Text: String? { isUTF8 ? string : nil }

    /// With no early exit, so that it is vectorised.
    private var isASCII: Bool { buffer.reduce(0, |) < 0x80 }

    /// `decodedText`, with no copy of what needs no change.
    package func withDecodedText<R>(_ body: (ByteView) throws -> R) rethrows -> R {
        try isASCII && !TextEncoding(sniffing: self).isWide ? body(self) : decodedText.withView(body)
    }

    /// The text as UTF-8, whatever it was saved in.
    package var decodedText: [UInt8] { TextEncoding(sniffing: self).decode(self) }

    fileprivate func codeUnits<Unit: FixedWidthInteger & BitwiseCopyable>(bigEndian: Bool) -> [Unit] {
        stride(from: 0, to: count, by: MemoryLayout<Unit>.size).map { offset in
            let unit = peek(Unit.self, at: offset) ?? 0
            return bigEndian ? unit.byteSwapped : unit
        }
    }
}
