import Bytes
import Text

/// Hides secrets among the constants of code, where the compiler may have cut one into pieces at any byte.
package struct ConstantMask: Sendable {
    private static let stars = "********"

    private let mask: SecretMask
    private let secrets: Set<String>
    /// Every four bytes in a row that a secret has.
    private var runs: Set<UInt32> = []
    /// The last one, two and three bytes of each.
    private var endings: Set<[UInt8]> = []

    package init(_ mask: SecretMask) {
        self.mask = mask
        secrets = mask.secrets
        // A key that is no text is known by its hexadecimal digits.
        for bytes in secrets.flatMap({ [Array($0.utf8), Self.bytes(ofHexadecimal: $0)] }) {
            runs.formUnion(Self.runs(in: bytes))
            for length in 1...3 { endings.insert(bytes.suffix(length)) }
        }
    }

    package func apply(toName name: String) -> String { mask.apply(to: name) }

    /// A string that lies wholly within a secret is hidden too, since code may join several into one.
    package func apply(to text: String) -> String {
        let masked = mask.apply(to: text)
        if secrets.contains(text) { return masked == text ? Self.stars : masked }
        let pieces = Self.runs(in: Array(text.utf8))
        return !pieces.isEmpty && pieces.allSatisfy(runs.contains) ? Self.stars : masked
    }

    /// For the characters in one register, where a secret may begin or end anywhere.
    package func apply(toPiece text: String) -> String { overlapsSecret(Array(text.utf8)) ? Self.stars : text }

    /// In decimal if it has no more than 32 bits.
    package func apply(to number: UInt64) -> String {
        let bytes = (0..<8 - number.leadingZeroBitCount / 8).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
        return overlapsSecret(bytes) ? Self.stars : apply(to: number >> 32 == 0 ? String(number) : number.hexAddress)
    }

    private func overlapsSecret(_ bytes: [UInt8]) -> Bool {
        Self.runs(in: bytes).contains(where: runs.contains) || (!bytes.isEmpty && endings.contains(bytes))
    }

    private static func runs(in bytes: [UInt8]) -> [UInt32] {
        bytes.withView { view in view.indices.compactMap { view.peek(UInt32.self, at: $0) } }
    }

    /// Empty for any other text.
    private static func bytes(ofHexadecimal text: String) -> [UInt8] {
        let digits = text.utf8.compactMap(\.hexValue)
        guard digits.count == text.utf8.count, digits.count % 2 == 0 else { return [] }
        return stride(from: 0, to: digits.count, by: 2).map { digits[$0] << 4 | digits[$0 + 1] }
    }
}
