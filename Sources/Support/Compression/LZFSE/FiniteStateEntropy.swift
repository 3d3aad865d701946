import Bytes

/// Bits that are read from the end of a payload towards its start, since the encoder works the other way.
struct BackwardBits {
    private let payload: ByteView
    private var position: Int

    /// The last byte has `padding` unused bits at its top.
    init(_ payload: ByteView, padding: Int) {
        self.payload = payload
        position = 8 * payload.count - padding
    }

    /// At most 24 at a time.
    mutating func take(_ count: Int) throws -> Int {
        if count == 0 { return 0 }
        guard count <= position else { throw ReadError.damagedData }
        position -= count
        return payload.bits(at: position, count: count)
    }
}

/// The decoding table of a finite state entropy (tANS) code.
struct StateTable {
    private struct State {
        let symbol: Int
        let bitCount: Int
        /// The next state is this plus the bits that are read.
        let nextBase: Int
    }

    private var states: [State] = []

    /// A symbol has as many states as its frequency says. `stateCount` is a power of two.
    init(frequencies: some Sequence<Int>, stateCount: Int) throws {
        states.reserveCapacity(stateCount)
        for (symbol, frequency) in frequencies.enumerated() {
            guard states.count + frequency <= stateCount else { throw ReadError.damagedData }
            for rank in frequency..<2 * frequency {
                let bitCount = rank.leadingZeroBitCount - stateCount.leadingZeroBitCount
                states.append(State(symbol: symbol, bitCount: bitCount, nextBase: rank << bitCount - stateCount))
            }
        }
    }

    func symbol(advancing state: inout Int, by bits: inout BackwardBits) throws -> Int {
        guard state < states.count else { throw ReadError.damagedData }
        let current = states[state]
        state = try current.nextBase + bits.take(current.bitCount)
        return current.symbol
    }
}

extension ByteView {
    /// Up to 24 bits of the bytes as one little-endian number, with zeros past its end.
    func bits(at position: Int, count: Int) -> Int {
        let start = position >> 3
        let word = peek(UInt32.self, at: start) ?? (0..<3).reduce(0) { $0 | UInt32(peek(start + $1)) << (8 * $1) }
        return Int(word) >> (position & 7) & (1 << count - 1)
    }
}
