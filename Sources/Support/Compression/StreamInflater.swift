import Bytes
import CISAL

/// Inflates in constant memory with ISA-L, for entries too large to hold.
package final class StreamInflater {
    private let state = UnsafeMutablePointer<inflate_state>.allocate(capacity: 1)

    package init() { isal_inflate_init(state) }

    deinit { state.deallocate() }

    package var isFinished: Bool { state.pointee.block_state == ISAL_BLOCK_FINISH }

    /// Consumes one chunk, and hands over each part of `window` that it fills. Both are under 4 GiB.
    package func feed(
        _ packed: ByteView, window: UnsafeMutableRawBufferPointer, _ emit: (ByteView) throws -> Void
    ) throws {
        let input = UnsafeMutableRawPointer(mutating: packed.buffer.baseAddress)
        state.pointee.next_in = input?.assumingMemoryBound(to: UInt8.self)
        state.pointee.avail_in = UInt32(clamping: packed.count)
        while !isFinished {
            state.pointee.next_out = window.baseAddress?.assumingMemoryBound(to: UInt8.self)
            state.pointee.avail_out = UInt32(clamping: window.count)
            guard isal_inflate(state) == ISAL_DECOMP_OK else { throw ReadError.damagedData }
            let produced = window.count - Int(state.pointee.avail_out)
            if produced == 0 { return }
            try emit(ByteView(UnsafeRawBufferPointer(rebasing: window[..<produced])))
        }
    }
}
