import Bytes

/// Decodes Apple's LZFSE, with which Xcode packs thinned IPAs. A stream is a row of blocks, each of which is stored,
/// LZVN or entropy-coded, and may copy from the blocks before it.
package enum LZFSE {
    /// Gives the next bytes of the stream: as many as asked for, or fewer at its end.
    package typealias Input = (_ count: Int) throws -> [UInt8]

    private static let storedChunkSize = 256 << 10

    package static func isAnnounced(by head: ByteView) -> Bool {
        head.matches("bvx2") || head.matches("bvxn") || head.matches("bvx-")
    }

    /// Hands over the content in chunks. `emit` must throw once it has had too much.
    package static func decode(from input: Input, _ emit: (ByteView) throws -> Void) throws {
        func read(_ count: Int) throws -> [UInt8] {
            let bytes = try input(count)
            guard bytes.count == count else { throw ReadError.damagedData }
            return bytes
        }
        func readSize() throws -> Int { try read(4).withView { try $0.uint32(at: 0) } }

        try withoutActuallyEscaping(emit) { emit in
            var window = SlidingWindow(emit: emit)
            while true {
                let magic = try read(4).withView(\.string)
                if magic == "bvx$" { return try window.flush() }
                let size = try readSize()
                let end = window.totalCount + size
                switch magic {
                case "bvx-":
                    while window.totalCount < end {
                        try read(min(end - window.totalCount, storedChunkSize)).withView { try window.append($0) }
                    }
                case "bvxn": try read(readSize()).withView { try LZVN.decode($0, into: &window) }
                case "bvx2": try EntropyBlock(size: size, reading: read).decode(into: &window)
                default: throw ReadError.damagedData
                }
                guard window.totalCount == end else { throw ReadError.damagedData }
            }
        }
    }

    package static func decode(_ packed: ByteView, _ emit: (ByteView) throws -> Void) throws {
        var rest = packed
        func next(_ count: Int) -> [UInt8] {
            defer { rest = rest.clamped(from: count) }
            return rest.clamped(from: 0, to: count).array
        }
        try decode(from: next, emit)
    }
}
