import Bytes
import Container
import Documents
import Facts
import Platform
import Report
import Text
import Vectorscan

/// What a team's own secret patterns find in an app. They get a pass of their own, so the built-in set stays compiled.
package struct CustomSecrets: Sendable {
    struct Hit: Sendable {
        let rule: String
        let value: String
        var evidence: Evidence

        /// A short value could be guessed from its hash.
        var identity: String { value.utf8.count >= 20 ? value : evidence.keyPath ?? "" }
    }

    private(set) var hits: [Hit] = []
    private(set) var gap: String?

    package var values: [String] { hits.map(\.value) }

    package init(
        of rules: [CustomRule], in tree: AppTree, app: AppFacts, limits: Limits, threadCount: Int, showsSecrets: Bool
    ) {
        let patterns = rules.compactMap { rule in rule.secretPatterns.map { (rule: rule.id, set: $0) } }
        guard !patterns.isEmpty else { return }
        let searched = Set(app.files.filter { $0.origin.owner != .apple }.map(\.path))
        let entries = tree.files.filter { !$0.isLink && searched.contains($0.path) }
        let results = Threads.map(entries, threadCount: threadCount) {
            SecretSearch(patterns, limits: limits)
        } transform: { search, entry in
            search.run(on: entry)
        }
        (hits, gap) = (results.flatMap(\.hits), results.compactMap(\.gap).first)
        // The report's mask passes over short values, which turn up by chance.
        hits.editEach { $0.evidence.excerpt = showsSecrets || $0.value.utf8.count >= 8 ? $0.value : "********" }
    }
}

/// Each thread has its own.
private final class SecretSearch {
    private static let longestMatch = 1024
    private static let largestHeldFile = 32 << 20

    private let matchers: [(rule: String, matcher: PatternMatcher)]
    private let limits: Limits
    private let reader: EntryReader
    private var hits: [CustomSecrets.Hit] = []
    private var seen: Set<[String]> = []

    init(_ patterns: [(rule: String, set: PatternSet)], limits: Limits) {
        matchers = patterns.map { ($0, PatternMatcher($1)) }
        self.limits = limits
        reader = EntryReader(limits: limits)
    }

    func run(on entry: FileEntry) -> (hits: [CustomSecrets.Hit], gap: String?) {
        (hits, seen) = ([], [])
        do {
            if entry.size > Self.largestHeldFile {
                try stream(entry)
            } else {
                try reader.withContents(of: entry) { try search(whole: $0, at: entry.path) }
            }
            return (hits, nil)
        } catch {
            return (hits, "\(entry.path): \(ReadError(error).reason)")
        }
    }

    private func search(whole bytes: ByteView, at path: String) throws {
        var failure: (any Error)?
        func examine(_ piece: ByteView, _ place: () -> Evidence) {
            guard failure == nil else { return }
            do { try search(piece) { _ in place() } } catch { failure = error }
        }
        // These formats put nothing between their strings, so a search of the bytes would run from one into the next.
        var isSearched = false
        if PlistValue.isAnnounced(by: bytes), let document = try? PlistValue(parsing: bytes, limits: limits) {
            document.forEachLeaf(inOrder: true) { route, value in
                examine(value) { Evidence(path: path, keyPath: route.description) }
            }
            isSearched = bytes.matches("bplist")
        } else if let format = PackedStrings(sniffing: bytes) {
            let walk: Void? = try? format.forEachString(in: bytes) { text, offset in
                examine(text) { Evidence(path: path, offset: offset) }
            }
            isSearched = walk != nil && format == .hermes
        }
        if let failure { throw failure }
        guard !isSearched else { return }
        try search(text: bytes, at: path)
        let encoding = TextEncoding(sniffing: bytes)
        if encoding.isWide { try encoding.decode(bytes).withView { try search(text: $0, at: path) } }
    }

    private func search(text bytes: ByteView, at path: String) throws {
        let isText = bytes.clamped(from: 0, to: 4096).offset(of: 0) == nil
        var (line, position) = (1, 0)
        try search(bytes) { offset in
            guard isText else { return Evidence(path: path, offset: offset) }
            line += bytes.clamped(from: position, to: offset).buffer.count { $0 == 0x0a }
            position = offset
            return Evidence(path: path, line: line)
        }
    }

    /// Through a window whose ends overlap by the longest match.
    private func stream(_ entry: FileEntry) throws {
        var (window, start) = ([UInt8](), 0)
        func searchWindow(isLast: Bool) throws {
            let first = start == 0 ? 0 : Self.longestMatch
            let end = isLast ? window.count : window.count - Self.longestMatch
            try window.withView { bytes in
                try search(bytes, startingIn: first..<end) { Evidence(path: entry.path, offset: start + $0) }
            }
        }
        try entry.forEachChunk { chunk in
            window += chunk.buffer
            guard window.count >= 1 << 20 else { return }
            try searchWindow(isLast: false)
            start += window.count - 2 * Self.longestMatch
            window.removeFirst(window.count - 2 * Self.longestMatch)
        }
        try searchWindow(isLast: true)
    }

    /// Asks `place` in ascending order of offsets.
    private func search(_ bytes: ByteView, startingIn range: Range<Int> = 0..<Int.max, place: (Int) -> Evidence) throws
    {
        var matches: [(rule: String, start: Int, end: Int)] = []
        for (rule, matcher) in matchers {
            // Vectorscan tells of every end that a match could have, and the longest is meant.
            var ends: [Int: Int] = [:]
            try matcher.search(bytes) { _, start, end in
                if ends[start] == nil || end - start <= Self.longestMatch { ends[start] = end }
                return ends.count <= 16 * limits[.hits]
            }
            var reach = 0
            for (start, end) in ends.sorted(by: { $0.key < $1.key }) where start >= reach {
                reach = min(end, start + Self.longestMatch)
                if range.contains(start) { matches.append((rule, start, reach)) }
            }
        }
        for (rule, start, end) in matches.sorted(by: { $0.start < $1.start }) {
            let value = bytes.clamped(from: start, to: end).string
            guard seen.insert([rule, value]).inserted else { continue }
            try limits.require(seen.count, within: .hits, "the number of secrets in it")
            hits.append(CustomSecrets.Hit(rule: rule, value: value, evidence: place(start)))
        }
    }
}

extension Evidence {
    fileprivate init(path: String, offset: Int) {
        self.init(path: path)
        self.offset = offset
    }
}
