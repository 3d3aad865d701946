import Bytes
import Documents
import Facts
import Text
import Vectorscan

/// Searches for a team's own patterns. They have matchers of their own, so that the built-in set stays precompiled.
final class CustomSearch {
    private typealias Locate = (_ offset: Int, _ match: inout CustomPattern.Match) -> Void

    /// A stream's windows must overlap by this much.
    static let longestMatch = 1024

    private let matchers: [(rule: String, matcher: PatternMatcher)]
    private let limits: Limits
    private var matches: [CustomPattern.Match] = []
    private var seen: Set<[String]> = []
    private var gap: String?

    /// Nil if there is nothing to search for.
    init?(_ patterns: [CustomPattern], limits: Limits) {
        guard !patterns.isEmpty else { return nil }
        matchers = patterns.map { ($0.rule, PatternMatcher($0.expressions)) }
        self.limits = limits
    }

    /// Hands over what was found, and starts afresh for the next file.
    func finish(_ file: inout FileFacts) {
        file.customMatches += matches
        file.customSearchGap = file.customSearchGap ?? gap
        matches = []
        seen = []
        gap = nil
    }

    func search(whole bytes: ByteView) {
        // These formats put nothing between their strings, so a search of the bytes would run from one into the next.
        if PlistValue.isAnnounced(by: bytes), let document = try? PlistValue(parsing: bytes, limits: limits) {
            document.forEachLeaf(inOrder: true) { route, value in
                search(value) { _, match in match.keyPath = route.description }
            }
            if bytes.matches("bplist") { return }
        } else if let format = PackedStrings(sniffing: bytes) {
            let walk: Void? = try? format.forEachString(in: bytes) { text, offset in
                search(text) { _, match in match.offset = offset }
            }
            if walk != nil, format == .hermes { return }
        }
        search(window: bytes, lines: LineCounter(isText: LineCounter.isText(bytes)))
        let encoding = TextEncoding(sniffing: bytes)
        guard encoding.isWide else { return }
        encoding.decode(bytes).withView { search(window: $0, lines: LineCounter(isText: LineCounter.isText($0))) }
    }

    func search(window bytes: ByteView, startingIn range: Range<Int> = 0..<Int.max, lines: LineCounter) {
        var lines = lines
        search(bytes, startingIn: range) { offset, match in
            (match.line, match.offset) = lines.place(of: offset, in: bytes)
        }
    }

    /// Calls `locate` in ascending order of offsets.
    private func search(_ bytes: ByteView, startingIn range: Range<Int> = 0..<Int.max, locate: Locate) {
        guard gap == nil else { return }
        do {
            let found = try matchers.flatMap { rule, matcher in
                try ranges(of: matcher, in: bytes).map { (rule: rule, range: $0) }
            }
            for (rule, place) in found.sorted(by: { $0.range.lowerBound < $1.range.lowerBound })
            where range.contains(place.lowerBound) {
                let value = bytes.clamped(from: place.lowerBound, to: place.upperBound).string
                guard seen.insert([rule, value]).inserted else { continue }
                try limits.require(seen.count, within: .hits, "the number of secrets in it")
                var match = CustomPattern.Match(rule: rule, value: value)
                locate(place.lowerBound, &match)
                matches.append(match)
            }
        } catch {
            gap = ReadError(error).reason
        }
    }

    /// Vectorscan tells of every end that a match could have, and the longest is meant.
    private func ranges(of matcher: PatternMatcher, in bytes: ByteView) throws -> [Range<Int>] {
        let mostStarts = 16 * limits[.hits]
        var ends: [Int: Int] = [:]
        try matcher.search(bytes) { _, start, end in
            if ends[start] == nil || end - start <= Self.longestMatch { ends[start] = end }
            return ends.count <= mostStarts
        }
        if ends.count > mostStarts { gap = limits.exceeded(.hits, by: "the number of secrets in it").reason }
        var ranges: [Range<Int>] = []
        for (start, end) in ends.sorted(by: { $0.key < $1.key }) where start >= ranges.last?.upperBound ?? 0 {
            ranges.append(start..<min(end, start + Self.longestMatch))
        }
        return ranges
    }
}
