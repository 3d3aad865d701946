import Bytes
import Compression
import Platform

/// Reads entries into memory that it reuses. Each thread has its own.
package final class EntryReader {
    private static let ownCapacity = 2 << 20
    private static let largestKeptScratch = 8 << 20

    private let pool: BufferPool
    private let limits: Limits
    private let inflater = Inflater()
    private var ownBuffer: Buffer?

    /// Large entries borrow from `pool`.
    package init(limits: Limits, pool: BufferPool = BufferPool(budget: 0)) {
        self.limits = limits
        self.pool = pool
    }

    /// The bytes are valid only inside `body`.
    package func withContents<R>(of entry: FileEntry, _ body: (ByteView) throws -> R) throws -> R {
        try entry.requireReadable()
        try limits.require(entry.size, within: .fileSize, "its size")
        var scratchSize = 0
        if case .zip(let archive, let index) = entry.storage { scratchSize = archive.scratchSize(ofEntry: index) }
        func read(into buffer: Buffer) throws -> R {
            let output = buffer.region(count: entry.size)
            if case .zip(let archive, let index) = entry.storage {
                let scratch = buffer.region(at: entry.size, count: scratchSize)
                try archive.read(entry: index, into: output, scratch: scratch, using: inflater)
                // The analysis of a large binary takes a while, and needs room of its own.
                if scratchSize > Self.largestKeptScratch { buffer.discard(from: entry.size) }
            } else {
                try entry.plainSource().read(into: output, at: 0)
            }
            return try body(ByteView(output))
        }
        guard entry.size + scratchSize <= Self.ownCapacity else {
            return try pool.withBuffer(capacity: entry.size + scratchSize, read)
        }
        let buffer = try ownBuffer ?? Buffer(capacity: Self.ownCapacity)
        ownBuffer = buffer
        return try read(into: buffer)
    }
}

extension FileEntry {
    private struct EnoughRead: Error {}

    /// Reads in constant memory.
    package func forEachChunk(_ body: (ByteView) throws -> Void) throws {
        try requireReadable()
        guard case .zip(let archive, let index) = storage else { return try plainSource().forEachChunk(body) }
        try archive.stream(entry: index, body)
    }

    /// Enough of the beginning to tell what kind of file it is.
    package func head() throws -> [UInt8] {
        var head: [UInt8] = []
        do {
            try forEachChunk { chunk in
                head += chunk.clamped(from: 0, to: 4096 - head.count).buffer
                if head.count == 4096 { throw EnoughRead() }
            }
        } catch is EnoughRead {}
        return head
    }

    func requireReadable() throws {
        if case .zip(let archive, let index) = storage { try archive.requireReadable(entry: index) }
    }

    /// The entry's bytes by offset; an archived entry is unpacked for that.
    func plainSource(limits: Limits = Limits()) throws -> ByteSource {
        switch storage {
        case .whole(let source): return source
        case .zip: return try ByteSource(limits: limits, spooling: forEachChunk)
        case .folder(let root, let route):
            let folder = try route.dropLast().reduce(root) { try $0.folder($1) }
            return .file(try folder.open(route.last ?? Folder.Name(".")), count: size)
        }
    }
}
