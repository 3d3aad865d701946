import Bytes
import Container
import Documents
import Facts
import Secrets

extension FileInspector {
    private static let windowSize = 1 << 20

    /// Searches a large resource through a sliding window, whose ends overlap by the longest possible match.
    func searchStream(_ entry: FileEntry, into file: inout FileFacts, observe: (ByteView) -> Void) throws {
        let margin = max(TextScanner.longestMatch, CustomSearch.longestMatch)
        var window: [UInt8] = []
        window.reserveCapacity(Self.windowSize + ByteSource.chunkSize)
        var lines: LineCounter?
        var seen: Set<Discovery> = []
        func search(isLast: Bool) throws {
            try window.withView { bytes in
                let range = (lines == nil ? 0 : margin)..<(isLast ? bytes.count : bytes.count - margin)
                if lines == nil {
                    if ResourceKind.isLibrary(file.path) { noteIfStandIn(bytes, in: &file) }
                    if ResourceKind.needsDecoding(bytes) {
                        file.noteUnsearched(limits.exceeded(.documentSize, by: "its size").reason)
                    }
                    if PackedStrings(sniffing: bytes) == .sqlite { file.content = .database(rowCount: nil) }
                }
                var counter = lines ?? LineCounter(isText: LineCounter.isText(bytes))
                customSearch?.search(window: bytes, startingIn: range, lines: counter)
                for match in try scanResource(bytes, for: &file, within: range)
                where seen.insert(match.discovery).inserted {
                    file.sightings.append(counter.sighting(of: match, in: bytes))
                }
                if !isLast { counter.slide(by: bytes.count - 2 * margin, pastPosition: range.upperBound, in: bytes) }
                lines = counter
            }
            window.removeFirst(max(0, window.count - 2 * margin))
        }
        try entry.forEachChunk { chunk in
            try deadline.check()
            observe(chunk)
            window += chunk.buffer
            if window.count >= Self.windowSize { try search(isLast: false) }
        }
        try search(isLast: true)
    }
}

/// Turns ascending offsets into lines, across the windows of a stream too.
struct LineCounter {
    private let isText: Bool
    private var line = 1
    private var position = 0
    private var windowStart = 0

    init(isText: Bool) { self.isText = isText }

    static func isText(_ bytes: ByteView) -> Bool { bytes.clamped(from: 0, to: 4096).offset(of: 0) == nil }

    mutating func sighting(of match: Match, in bytes: ByteView) -> Sighting {
        let place = place(of: match.range.lowerBound, in: bytes)
        return Sighting(discovery: match.discovery, line: place.line, offset: place.offset)
    }

    /// A line in text, and an offset in anything else.
    mutating func place(of offset: Int, in bytes: ByteView) -> (line: Int?, offset: Int?) {
        advance(to: offset, in: bytes)
        return isText ? (line, nil) : (nil, windowStart + offset)
    }

    mutating func slide(by distance: Int, pastPosition end: Int, in bytes: ByteView) {
        advance(to: end, in: bytes)
        position -= distance
        windowStart += distance
    }

    private mutating func advance(to offset: Int, in bytes: ByteView) {
        if isText { line += bytes.clamped(from: position, to: offset).buffer.reduce(0) { $0 &+ ($1 == 0x0a ? 1 : 0) } }
        position = max(position, offset)
    }
}
