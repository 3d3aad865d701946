import Bytes

extension String {
    /// In the pattern, `*` stands for any run of characters, `/` included. Everything else stands for itself.
    package func fits(_ pattern: String) -> Bool {
        guard pattern.includes("*") else { return self == pattern }
        let parts = pattern.utf8.split(separator: 0x2a, omittingEmptySubsequences: false).map(Array.init)
        return withView { text in
            guard let first = parts.first, let last = parts.last, text.buffer.starts(with: first) else { return false }
            var position = first.count
            for part in parts.dropFirst().dropLast() where !part.isEmpty {
                guard let found = part.withView({ text.offset(of: $0, from: position) }) else { return false }
                position = found + part.count
            }
            return text.count - position >= last.count && text.buffer.suffix(last.count).elementsEqual(last)
        }
    }

    package func fits(anyOf patterns: [String], ignoringCase: Bool = false) -> Bool {
        patterns.contains { ignoringCase ? asciiLowercased.fits($0.asciiLowercased) : fits($0) }
    }
}
