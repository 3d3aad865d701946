import Bytes
import CPlatform
import Text

/// Pages straight from the system, which cost nothing until they are touched.
package final class Buffer: @unchecked Sendable {
    package let memory: UnsafeMutableRawBufferPointer

    package init(capacity: Int) throws {
        guard let start = ipascan_allocate(max(capacity, 1)) else {
            throw ReadError(.system, "there is not enough memory for \(capacity.byteSize)")
        }
        memory = UnsafeMutableRawBufferPointer(start: start, count: max(capacity, 1))
    }

    deinit { munmap(memory.baseAddress, memory.count) }

    /// Gives the system back the large pages beyond `offset`, whose content is then lost.
    package func discard(from offset: Int) {
        guard let base = memory.baseAddress else { return }
        let largePage = 2 << 20
        let start = offset + (largePage - (Int(bitPattern: base) + offset) % largePage) % largePage
        if start < memory.count { ipascan_discard(base + start, memory.count - start) }
    }

    package func region(at offset: Int = 0, count: Int) -> UnsafeMutableRawBufferPointer {
        precondition(offset >= 0 && count >= 0 && count <= memory.count - offset)
        return UnsafeMutableRawBufferPointer(rebasing: memory[offset..<offset + count])
    }
}

/// Lends buffers for reuse, and makes a borrower wait while others hold the budget.
package final class BufferPool: Sendable {
    private struct State {
        var idle: [Buffer] = []
        var lentBytes = 0
    }

    private let budget: Int
    private let state = Monitor(State())

    package init(budget: Int) { self.budget = budget }

    /// A request above the whole budget is served alone.
    package func withBuffer<R>(capacity: Int, _ body: (Buffer) throws -> R) throws -> R {
        func canServe(_ state: State) -> Bool {
            state.lentBytes == 0 || state.lentBytes + capacity <= budget
                || state.idle.contains { $0.memory.count >= capacity }
        }
        let buffer = try state.update(when: canServe) { state in
            let fitting = state.idle.firstIndex { $0.memory.count >= capacity }
            if fitting == nil { state.idle.removeAll() }
            let buffer = try fitting.map { state.idle.remove(at: $0) } ?? Buffer(capacity: capacity)
            state.lentBytes += buffer.memory.count
            return buffer
        }
        defer {
            state.update {
                $0.lentBytes -= buffer.memory.count
                $0.idle.append(buffer)
            }
        }
        // Files come largest first, so what is not needed now will not be again.
        if capacity < buffer.memory.count / 2 { buffer.discard(from: capacity) }
        return try body(buffer)
    }
}

extension ByteView {
    package init(_ memory: UnsafeMutableRawBufferPointer) { self.init(UnsafeRawBufferPointer(memory)) }
}
