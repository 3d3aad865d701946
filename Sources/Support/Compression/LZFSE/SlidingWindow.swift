import Bytes

/// The output of an LZ decoder. It hands over what is done, and keeps as much as a match can reach back to.
struct SlidingWindow {
    private static let longestDistance = 256 << 10
    private static let flushSize = 1 << 20

    private let emit: (ByteView) throws -> Void
    private var bytes: [UInt8] = []
    /// How many of `bytes` have been handed over.
    private var emittedCount = 0
    private(set) var totalCount = 0

    init(emit: @escaping (ByteView) throws -> Void) { self.emit = emit }

    mutating func append(_ literals: ByteView) throws {
        bytes += literals.buffer
        totalCount += literals.count
        if bytes.count >= Self.flushSize { try flush() }
    }

    /// A match may overlap its own output, and then repeats it.
    mutating func copyMatch(length: Int, distance: Int) throws {
        guard length > 0 else { return }
        guard distance > 0, distance <= bytes.count else { throw ReadError.damagedData }
        let start = bytes.count
        bytes += repeatElement(0, count: length)
        bytes.withUnsafeMutableBufferPointer { output in
            for index in start..<start + length { output[index] = output[index - distance] }
        }
        totalCount += length
        if bytes.count >= Self.flushSize { try flush() }
    }

    mutating func flush() throws {
        try bytes.withView { try emit($0.clamped(from: emittedCount)) }
        bytes.removeFirst(max(0, bytes.count - Self.longestDistance))
        emittedCount = bytes.count
    }
}
