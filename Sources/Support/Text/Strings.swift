import Bytes

// These compare bytes. `Character` would be slower, and would fuse a separator with a combining mark after it.
extension String {
    package func begins(with prefix: String) -> Bool {
        withView { text in prefix.withView { text.holds($0, at: 0) } }
    }

    package func ends(with suffix: String) -> Bool {
        withView { text in suffix.withView { text.holds($0, at: text.count - $0.count) } }
    }

    package func includes(_ part: String) -> Bool {
        withView { text in part.withView { text.offset(of: $0) != nil } }
    }

    package func removing(prefix: String) -> String? {
        begins(with: prefix) ? withView { $0.clamped(from: prefix.utf8.count).string } : nil
    }

    package func removing(suffix: String) -> String? {
        ends(with: suffix) ? withView { $0.clamped(from: 0, to: $0.count - suffix.utf8.count).string } : nil
    }

    package func substituting(_ old: String, with new: String) -> String {
        guard !old.isEmpty, includes(old) else { return self }
        return withView { text in
            var result: [UInt8] = []
            var position = 0
            while let found = old.withView({ text.offset(of: $0, from: position) }) {
                result += text.clamped(from: position, to: found).buffer
                result += new.utf8
                position = found + old.utf8.count
            }
            return String(decoding: result + text.clamped(from: position).buffer, as: UTF8.self)
        }
    }

    /// The non-empty pieces between separators.
    package func pieces(separatedBy separator: Unicode.Scalar) -> [String] {
        withView { text in
            var pieces: [String] = []
            var start = 0
            while start < text.count {
                let end = text.endOfRun(from: start) { !$0.is(separator) }
                if end > start { pieces.append(text.clamped(from: start, to: end).string) }
                start = end + 1
            }
            return pieces
        }
    }

    package var trimmed: String {
        withView { text in
            let start = text.endOfRun(from: 0, while: \.isWhitespace)
            return text.clamped(from: start, to: text.startOfRun(before: text.count, while: \.isWhitespace)).string
        }
    }

    package var asciiLowercased: String {
        guard utf8.contains(where: \.isUppercase) else { return self }
        return String(decoding: utf8.map(\.lowercased), as: UTF8.self)
    }

    /// Unicode NFC, without the cost of linking ICU through Foundation.
    package var precomposed: String {
        guard utf8.contains(where: { $0 >= 0x80 }) else { return self }
        var bytes: [UInt8] = []
        _withNFCCodeUnits { bytes.append($0) }
        return String(decoding: bytes, as: UTF8.self)
    }

    package func shortened(to length: Int) -> String {
        guard utf8.count > length, unicodeScalars.count > length else { return self }
        return String(String.UnicodeScalarView(unicodeScalars.prefix(length - 1))) + "…"
    }

    /// The candidate that this is most probably a slip for.
    package func closest(among candidates: some Sequence<String>) -> String? {
        guard utf8.count <= 100 else { return nil }
        let typed = Array(asciiLowercased.utf8)
        let scored = candidates.map { ($0, editDistance(typed, Array($0.asciiLowercased.utf8))) }
        return scored.filter { $0.1 <= Swift.max(2, typed.count / 4) }.min { ($0.1, $0.0) < ($1.1, $1.0) }?.0
    }
}

private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
    var row = Array(0...second.count)
    for (index, character) in first.enumerated() {
        var diagonal = row[0]
        row[0] = index + 1
        for column in second.indices {
            let replaced = diagonal + (character == second[column] ? 0 : 1)
            diagonal = row[column + 1]
            row[column + 1] = min(replaced, diagonal + 1, row[column] + 1)
        }
    }
    return row[second.count]
}
