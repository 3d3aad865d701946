import Bytes

/// Looks names up without making strings of them. One `*` in a name stands for any text, and the longest match wins.
struct NameTable<Entry: Sendable>: Sendable {
    private struct Pattern: Sendable {
        let prefix: [UInt8]
        let suffix: [UInt8]
        let entry: Entry

        static func isMoreSpecific(_ left: Pattern, than right: Pattern) -> Bool {
            let (first, second) = (left.prefix.count + left.suffix.count, right.prefix.count + right.suffix.count)
            guard first == second else { return first > second }
            return (left.prefix + left.suffix).lexicographicallyPrecedes(right.prefix + right.suffix)
        }

        func matches(_ name: ByteView) -> Bool {
            name.count >= prefix.count + suffix.count && name.peek(prefix.count - 1) == prefix.last ?? 0
                && name.buffer.starts(with: prefix)
                && name.buffer.suffix(suffix.count).elementsEqual(suffix)
        }
    }

    private var exact = IntegerMap<[(name: [UInt8], entry: Entry)]>()
    /// By their first eight bytes, where they have that many.
    private var longPatterns = IntegerMap<[Pattern]>()
    private var shortPatterns: [Pattern] = []

    init(_ entries: some Sequence<(String, Entry)>) {
        var patterns: [Pattern] = []
        for (name, entry) in entries {
            let bytes = Array(name.utf8)
            if let star = bytes.firstIndex(of: UInt8(ascii: "*")) {
                patterns.append(
                    Pattern(prefix: Array(bytes[..<star]), suffix: Array(bytes[(star + 1)...]), entry: entry))
            } else {
                exact[bytes.withView(Self.key), default: []].append((bytes, entry))
            }
        }
        for pattern in patterns.sorted(by: Pattern.isMoreSpecific) {
            if let head = pattern.prefix.withView({ $0.peek(UInt64.self, at: 0) }) {
                longPatterns[head, default: []].append(pattern)
            } else {
                shortPatterns.append(pattern)
            }
        }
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
        return long.flatMap { Self.entry(for: name, among: $0) } ?? Self.entry(for: name, among: shortPatterns)
    }

    /// By index, since a copy of a pattern would touch reference counts that all threads share.
    private static func entry(for name: ByteView, among patterns: [Pattern]) -> Entry? {
        patterns.indices.first { patterns[$0].matches(name) }.map { patterns[$0].entry }
    }
}
