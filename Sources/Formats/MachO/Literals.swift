import Bytes
import Text

/// A string that the compiler put in a slice.
package struct Literal {
    package let address: UInt64
    package let bytes: ByteView
    package let isUTF16: Bool

    package var text: String {
        isUTF16 ? TextEncoding.utf16(bigEndian: false).decode(bytes).withView(\.string) : bytes.string
    }
}

extension Image {
    /// The strings of a C string or UTF-16 section; selectors and class names are in such sections too.
    package func forEachLiteral(in section: Section, _ body: (Literal) throws -> Void) rethrows {
        let isUTF16 = section.name == "__ustring"
        guard isUTF16 || section.kind == .cStrings else { return }
        let text = contents(of: section)
        var start = 0
        while start < text.count {
            var end = isUTF16 ? start : text.offset(of: 0, from: start) ?? text.count
            while isUTF16, text.peek(UInt16.self, at: end) ?? 0 != 0 { end += 2 }
            if end > start {
                let bytes = text.clamped(from: start, to: end)
                try body(Literal(address: section.address &+ UInt64(start), bytes: bytes, isUTF16: isUTF16))
            }
            start = end + (isUTF16 ? 2 : 1)
        }
    }

    /// The characters of the constant `NSString` at `address`.
    package func cfString(at address: UInt64) -> Literal? {
        guard section(containing: address)?.name == "__cfstring",
            let characters = target(at: address &+ UInt64(2 * pointerSize)),
            let length = memory(at: address).peek(UInt32.self, at: 3 * pointerSize)
        else { return nil }
        let isUTF16 = memory(at: address).peek(pointerSize) & 0x10 != 0
        let bytes = memory(at: characters).clamped(from: 0, to: Int(length) * (isUTF16 ? 2 : 1))
        return Literal(address: characters, bytes: bytes, isUTF16: isUTF16)
    }

    /// The text that the constant at `address` stands for: an array of characters, a pointer to one, an `NSString`,
    /// or a Swift string.
    package func text(ofConstantAt address: UInt64) -> Literal? {
        if let literal = swiftString(at: address) { return literal }
        if let target = target(at: address) {
            if let literal = cfString(at: target) { return literal }
            if section(containing: target)?.kind == .cStrings {
                return Literal(address: target, bytes: cString(at: target), isUTF16: false)
            }
        }
        let characters = cString(at: address)
        guard characters.count >= 8, characters.allSatisfy(\.isPrintable) else { return nil }
        return Literal(address: address, bytes: characters, isUTF16: false)
    }

    /// Up to 15 bytes sit in the two words themselves; a longer literal is pointed at from 32 bytes before it.
    private func swiftString(at address: UInt64) -> Literal? {
        let words = memory(at: address)
        guard header.is64Bit, let first = words.peek(UInt64.self, at: 0) else { return nil }
        if words.peek(15) >> 4 == 0xe {
            return Literal(
                address: address, bytes: words.clamped(from: 0, to: Int(words.peek(15) & 15)), isUTF16: false)
        }
        guard first >> 48 == 0xd000, let object = target(at: address &+ 8) else { return nil }
        let characters = object & 0x0fff_ffff_ffff_ffff &+ 32
        return Literal(address: characters, bytes: cString(at: characters), isUTF16: false)
    }
}
