import Bytes
import Text

/// Hides known secrets: whole or cut short in any text, and at any length where a place quotes them.
package struct SecretMask: Sendable {
    private struct Match {
        /// The longest secret that the text has here.
        var whole: [UInt8]?
        /// How many bytes of the text begin some secret.
        var length = 0
    }

    private static let stars = "********"
    /// From this length on, a secret does not turn up by chance.
    private static let distinctiveLength = 8
    /// One more than a mask may show.
    private static let shortestSought = 5

    let secrets: Set<String>
    /// In order, so that those with one beginning lie together.
    private let needles: [[UInt8]]
    private let beginnings: Set<UInt32>

    package init(_ values: some Sequence<String>) {
        secrets = Set(values).subtracting([""])
        // A host's name is reported in lower case.
        let forms = secrets.flatMap { [$0, $0.asciiLowercased] }.map { Array($0.utf8) }
        needles = Set(forms).filter(Self.canBeSought).sorted { $0.lexicographicallyPrecedes($1) }
        beginnings = Set(needles.compactMap { $0.withView { $0.peek(UInt32.self, at: 0) } })
    }

    /// The secrets that are a place's excerpt.
    package func secrets(inExcerptOf place: Evidence) -> [String] { [place.excerpt ?? ""].filter(secrets.contains) }

    /// The secrets that are among a call's arguments.
    package func secrets(inArgumentsOf place: Evidence) -> [String] {
        (place.arguments ?? []).flatMap(\.literals).map(\.content).filter(secrets.contains)
    }

    /// Hides a secret that is a whole excerpt or argument, however short, and an argument that is part of a secret.
    package func apply(toQuotesOf place: inout Evidence) {
        guard !secrets.isEmpty else { return }
        let passed = secrets(inArgumentsOf: place)
        func isPartOfSecret(_ text: String) -> Bool {
            guard text.utf8.count >= Self.distinctiveLength else { return false }
            return passed.contains { $0.includes(text) }
                || text.withView { beginsSecret($0, length: match(in: $0, at: 0).length) }
        }
        place.excerpt = secrets(inExcerptOf: place).first.map(Self.standIn) ?? place.excerpt
        place.arguments?.editEach { argument in
            // Where a key is one of several values, so are the others.
            let isKey = argument.literals.contains { secrets.contains($0.content) }
            for literal in argument.literals where isKey || isPartOfSecret(literal.content) {
                let standIn = isKey ? Self.standIn(for: literal.content) : Self.stars
                let masked = literal.text.begins(with: "0x") ? "0x" + standIn : "\"\(standIn)\""
                argument.value = argument.value.substituting(literal.text, with: masked)
            }
        }
    }

    package func apply(to text: String) -> String {
        guard !needles.isEmpty else { return text }
        return text.withView { bytes in
            var masked: [UInt8] = []
            var position = 0
            var copied = 0
            while let beginning = bytes.peek(UInt32.self, at: position) {
                guard beginnings.contains(beginning), let (length, standIn) = replacement(in: bytes, at: position)
                else {
                    position += 1
                    continue
                }
                masked += bytes.clamped(from: copied, to: position).buffer
                masked += standIn.utf8
                position += length
                copied = position
            }
            return copied == 0 ? text : String(decoding: masked + bytes.clamped(from: copied).buffer, as: UTF8.self)
        }
    }

    private func replacement(in text: ByteView, at start: Int) -> (length: Int, standIn: String)? {
        let match = match(in: text, at: start)
        let end = start + match.length
        // Other texts end in an ellipsis where they are cut, but a URL does not.
        let isCut = text.matches("…", at: end) || end == text.count && text.offset(ofText: "://") != nil
        if isCut, match.length > match.whole?.count ?? 0,
            beginsSecret(text.clamped(from: start, to: end), length: match.length)
        {
            return (match.length, Self.stars)
        }
        return match.whole.map { ($0.count, Self.standIn(for: $0.withView(\.string))) }
    }

    /// Whether all of a text, of which `length` bytes match, gives away some of a secret. The scheme and host of a
    /// secret URL do not.
    private func beginsSecret(_ text: ByteView, length: Int) -> Bool {
        guard length == text.count, length >= Self.shortestSought else { return false }
        return !text.matches("http") || text.count { $0.is("/") } > 2
    }

    /// Narrows the range of needles byte by byte, as a walk down a trie would.
    private func match(in text: ByteView, at start: Int) -> Match {
        var match = Match()
        var range = needles.indices
        while let first = range.first {
            let end = start + match.length
            if needles[first].count == match.length {
                let isWord = !text.peek(start - 1).isAlphanumeric && !text.peek(end).isAlphanumeric
                if isWord || match.length >= Self.distinctiveLength { match.whole = needles[first] }
                range.removeFirst()
                continue
            }
            guard end < text.count else { break }
            let lower = firstNeedle(in: range) { $0[match.length] >= text.peek(end) }
            range = lower..<firstNeedle(in: lower..<range.upperBound) { $0[match.length] > text.peek(end) }
            if !range.isEmpty { match.length += 1 }
        }
        return match
    }

    /// By bisection. The range's end if there is none.
    private func firstNeedle(in range: Range<Int>, where isPast: ([UInt8]) -> Bool) -> Int {
        var range = range
        while !range.isEmpty {
            let middle = range.lowerBound + range.count / 2
            range = isPast(needles[middle]) ? range.lowerBound..<middle : middle + 1..<range.upperBound
        }
        return range.lowerBound
    }

    /// To mask a short word or number wherever it stands would spoil the report, and show what the secret is.
    private static func canBeSought(_ secret: [UInt8]) -> Bool {
        guard secret.count < distinctiveLength else { return true }
        let isWord = secret.allSatisfy(\.isLetter) && !secret.dropFirst().contains(where: \.isUppercase)
        return secret.count >= shortestSought && !isWord && !secret.allSatisfy { $0.isDigit || $0.is(".") }
    }

    /// Only a long secret keeps its first four characters, which usually just name its provider.
    private static func standIn(for secret: String) -> String {
        if secret.begins(with: "://") { return "://" + stars + "@" }
        return String(decoding: secret.utf8.prefix(secret.utf8.count >= 20 ? 4 : 0), as: UTF8.self) + stars
    }
}

extension Evidence.Argument {
    /// The texts and bytes in a value such as `"abc"…`, `from 0x00ff` or `"a" or "b"`.
    fileprivate var literals: [(text: String, content: String)] {
        value.substituting(" or ", with: "\0").pieces(separatedBy: "\0").compactMap { alternative in
            alternative.withView { bytes in
                if let first = bytes.firstIndex(where: { $0.is("\"") }),
                    let last = bytes.lastIndex(where: { $0.is("\"") })
                {
                    return (
                        bytes.clamped(from: first, to: last + 1).string, bytes.clamped(from: first + 1, to: last).string
                    )
                }
                guard let start = bytes.offset(ofText: "0x") else { return nil }
                let digits = bytes.clamped(from: start + 2, to: bytes.endOfRun(from: start + 2, while: \.isHexDigit))
                    .string
                return ("0x" + digits, digits)
            }
        }
    }
}
