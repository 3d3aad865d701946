import Bytes

/// Looks names up without making strings of them. One `*` in a name stands for any text, and the longest match wins.
struct NameTable<Entry: Sendable>: Sendable {
    private struct Pattern: Sendable {
        let prefix: [UInt8]
        let suffix: [UInt8]
        let entry: Entry

        static func isMoreSpecific(_ left: Pattern, than right: Pattern) -> Bool {
            let (first, second) = (left.prefix + left.suffix, right.prefix + right.suffix)
            return first.count != second.count ? first.count > second.count : first.lexicographicallyPrecedes(second)
        }

        func matches(_ name: ByteView) -> Bool {
            name.count >= prefix.count + suffix.count && name.peek(prefix.count - 1) == prefix.last ?? 0
                && name.buffer.starts(with: prefix)
                && name.buffer.suffix(suffix.count).elementsEqual(suffix)
        }
    }

    private var exact: [UInt64: [(name: [UInt8], entry: Entry)]] = [:]
    /// By their first eight bytes, where they have that many.
    private var longPatterns: [UInt64: [Pattern]] = [:]
    private var shortPatterns: [Pattern] = []

    init(_ entries: some Sequence<(String, Entry)>) {
        for (name, entry) in entries {
            let bytes = Array(name.utf8)
            guard let star = bytes.firstIndex(of: UInt8(ascii: "*")) else {
                exact[bytes.withView(Self.key), default: []].append((bytes, entry))
                continue
            }
            let pattern = Pattern(prefix: Array(bytes[..<star]), suffix: Array(bytes[(star + 1)...]), entry: entry)
            if let head = pattern.prefix.withView({ $0.peek(UInt64.self, at: 0) }) {
                longPatterns[head, default: []].append(pattern)
            } else {
                shortPatterns.append(pattern)
            }
        }
        longPatterns = longPatterns.mapValues { $0.sorted(by: Pattern.isMoreSpecific) }
        shortPatterns.sort(by: Pattern.isMoreSpecific)
    }

    private static func key(of name: ByteView) -> UInt64 {
        let (head, tail) = (name.peek(UInt64.self, at: 0), name.peek(UInt64.self, at: name.count - 8))
        return (head ?? name.buffer.reduce(0) { $0 << 8 | UInt64($1) }) &* 31 &+ (tail ?? 0) &+ UInt64(name.count)
    }

    subscript(name: ByteView) -> Entry? {
        if let match = exact[Self.key(of: name)]?.first(where: { $0.name.elementsEqual(name.buffer) }) {
            return match.entry
        }
        let long = name.peek(UInt64.self, at: 0).flatMap { longPatterns[$0] }
        return (long?.first { $0.matches(name) } ?? shortPatterns.first { $0.matches(name) })?.entry
    }
}
