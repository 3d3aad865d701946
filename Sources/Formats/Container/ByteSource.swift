import Bytes
import Platform

/// Bytes that any thread can read by offset.
package enum ByteSource: Sendable {
    case file(File, count: Int)
    case memory([UInt8])

    package static let chunkSize = 256 << 10
    private static let largestInMemory = 32 << 20

    /// Collects a stream in memory, or in an unlinked file once it grows large.
    init(limits: Limits, spooling produce: ((ByteView) throws -> Void) throws -> Void) throws {
        var held: [UInt8] = []
        var spill: File?
        var count = 0
        try produce { chunk in
            count += chunk.count
            try limits.require(count, within: .unpackedSize, "the input")
            if spill == nil, count > Self.largestInMemory {
                spill = try File.unlinked()
                try held.withView { try spill?.write($0) }
                held = []
            }
            if let spill { try spill.write(chunk) } else { held += chunk.buffer }
        }
        self = spill.map { .file($0, count: count) } ?? .memory(held)
    }

    package var count: Int {
        switch self {
        case .file(_, let count): count
        case .memory(let bytes): bytes.count
        }
    }

    func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws {
        guard offset >= 0, buffer.count <= count - offset else {
            throw ReadError(.truncated, "its data lies beyond the end of the file")
        }
        switch self {
        case .file(let file, _): try file.read(into: buffer, at: offset)
        case .memory(let bytes):
            bytes.withView { buffer.copyMemory(from: $0.clamped(from: offset, to: offset + buffer.count).buffer) }
        }
    }

    /// As many of the requested bytes as exist.
    func bytes(at offset: Int, upTo length: Int) throws -> [UInt8] {
        guard offset >= 0, offset < count, length > 0 else { return [] }
        var bytes = [UInt8](repeating: 0, count: min(length, count - offset))
        try bytes.withUnsafeMutableBytes { try read(into: $0, at: offset) }
        return bytes
    }

    func forEachChunk(
        in range: Range<Int>, through window: UnsafeMutableRawBufferPointer, _ body: (ByteView) throws -> Void
    ) throws {
        for offset in stride(from: range.lowerBound, to: range.upperBound, by: window.count) {
            let chunk = UnsafeMutableRawBufferPointer(rebasing: window[..<min(window.count, range.upperBound - offset)])
            try read(into: chunk, at: offset)
            try body(ByteView(chunk))
        }
    }

    package func forEachChunk(_ body: (ByteView) throws -> Void) throws {
        let window = try Buffer(capacity: Self.chunkSize)
        try withExtendedLifetime(window) { try forEachChunk(in: 0..<count, through: window.memory, body) }
    }
}
