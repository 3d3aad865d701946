import Bytes
import Documents
import Text

/// What `ipascan show strings` prints about a file that is no Mach-O: each string after its offset.
package enum FileStrings {
    private static let shortestRun = 4

    package static func listing(of bytes: ByteView) -> [String] {
        var found: [(offset: Int, text: String)] = []
        let format = PackedStrings(sniffing: bytes)
        if let format, format != .dotNetAssembly,
            (try? format.forEachString(in: bytes) { found.append(($1, $0.string)) }) != nil
        {
            return lines(found.filter { !$0.text.isEmpty })
        }
        let encoding = TextEncoding(sniffing: bytes)
        // The offsets of wide text are those that it would have in UTF-8.
        if encoding.isWide { return lines(encoding.decode(bytes).withView(narrowRuns)) }
        return lines((narrowRuns(in: bytes) + wideRuns(in: bytes)).sorted { $0.offset < $1.offset })
    }

    private static func lines(_ strings: [(offset: Int, text: String)]) -> [String] {
        strings.map { "\(UInt64($0.offset).hexAddress) \($0.text)" }
    }

    /// Of ASCII and whole UTF-8 characters.
    private static func narrowRuns(in bytes: ByteView) -> [(offset: Int, text: String)] {
        var runs: [(offset: Int, text: String)] = []
        var start = bytes.matches("\u{feff}") ? 3 : 0
        while start < bytes.count {
            var (end, length) = (start, 0)
            while let size = characterSize(in: bytes, at: end) {
                end += size
                length += 1
            }
            if length >= shortestRun { runs.append((start, bytes.clamped(from: start, to: end).string)) }
            start = end + 1
        }
        return runs
    }

    private static func characterSize(in bytes: ByteView, at offset: Int) -> Int? {
        let first = bytes.peek(offset)
        if first.isPrintable || first.is("\t") { return 1 }
        guard (0xc2...0xf4).contains(first) else { return nil }
        let size = (~first).leadingZeroBitCount
        return (1..<size).allSatisfy { bytes.peek(offset + $0) >> 6 == 2 } ? size : nil
    }

    /// Of ASCII in UTF-16, in either byte order.
    private static func wideRuns(in bytes: ByteView) -> [(offset: Int, text: String)] {
        var runs: [(offset: Int, text: String)] = []
        var start = 0
        while start < bytes.count {
            var text: [UInt8] = []
            var end = start
            while bytes.peek(end).isPrintable, bytes.peek(end + 1) == 0 {
                text.append(bytes[end])
                end += 2
            }
            if text.count >= shortestRun { runs.append((start, text.withView(\.string))) }
            start = max(end, start + 1)
        }
        return runs
    }
}
