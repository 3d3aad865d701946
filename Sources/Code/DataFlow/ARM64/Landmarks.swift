import Bytes
import CKernels

/// The few instructions that can name an address. Only this looks at all the code.
struct Landmarks {
    /// In bytes: 64 instructions.
    private static let batchSize = 256

    /// With its instruction, so that a search need not go back to code that has left the cache.
    struct Landmark {
        let offset: UInt32
        let instruction: Instruction
    }

    private(set) var branches: [Landmark] = []
    private(set) var pageAddresses: [Landmark] = []
    /// Literal loads, system calls, and the moves that may finish a short Swift string.
    private(set) var others: [Landmark] = []

    init(in code: ByteView) {
        let text = code.clamped(from: 0, to: Int(UInt32.max))
        branches.reserveCapacity(text.count / 24)
        pageAddresses.reserveCapacity(text.count / 48)
        let wholeSize = text.count - text.count % Self.batchSize
        for start in stride(from: 0, to: wholeSize, by: Self.batchSize) { add(text.clamped(from: start), at: start) }
        let rest = text.clamped(from: wholeSize, to: text.count & ~3).array
        (rest + [UInt8](repeating: 0, count: Self.batchSize)).withView { add($0, at: wholeSize) }
    }

    @inline(__always) private mutating func add(_ batch: ByteView, at start: Int) {
        func collect(_ bits: UInt64, into found: inout [Landmark]) {
            var bits = bits
            while bits != 0 {
                let offset = 4 &* bits.trailingZeroBitCount
                let instruction = Instruction(word: batch.peek(UInt32.self, at: offset) ?? 0)
                found.append(Landmark(offset: UInt32(truncatingIfNeeded: start &+ offset), instruction: instruction))
                bits &= bits &- 1
            }
        }
        let kinds = ipascan_classify(batch.buffer.baseAddress)
        collect(kinds.branches, into: &branches)
        collect(kinds.page_addresses, into: &pageAddresses)
        collect(kinds.others, into: &others)
    }
}
