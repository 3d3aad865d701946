import Bytes

/// An LZFSE block of literals and of (literal count, match length, distance) triples, all entropy-coded.
struct EntropyBlock {
    /// A number that is coded as a symbol for its range, and then bits for its place in that range.
    private struct NumberCode {
        private let extraBits: [Int]
        private let bases: [Int]
        private let table: StateTable
        private var state: Int

        init(extraBits: [Int], frequencies: ArraySlice<Int>, stateCount: Int, state: Int) throws {
            self.extraBits = extraBits
            self.state = state
            bases = extraBits.reduce(into: [0]) { bases, count in bases.append(bases[bases.count - 1] + 1 << count) }
            table = try StateTable(frequencies: frequencies, stateCount: stateCount)
        }

        mutating func next(from bits: inout BackwardBits) throws -> Int {
            let symbol = try table.symbol(advancing: &state, by: &bits)
            return try bases[symbol] + bits.take(extraBits[symbol])
        }
    }

    private static let literalCountBits = Array(repeating: 0, count: 16) + [2, 3, 5, 8]
    private static let matchLengthBits = Array(repeating: 0, count: 16) + [3, 5, 8, 11]
    private static let distanceBits = (0..<64).map { $0 / 4 }
    /// The symbols of the three kinds of number, and then the literals.
    private static let symbolCount = 20 + 20 + 64 + 256
    private static let fixedHeaderSize = 32
    private static let mostMatches = 10_000
    private static let mostLiterals = 40_000

    private let matchCount: Int
    private let literals: [UInt8]
    private let matchPayload: [UInt8]
    private let matchPadding: Int
    private let literalCounts: NumberCode
    private let matchLengths: NumberCode
    private let distances: NumberCode

    /// Reads on from the block's magic number and size.
    init(size: Int, reading read: (Int) throws -> [UInt8]) throws {
        let header = try read(24)
        func field(_ position: Int, _ width: Int) -> Int { header.withView { $0.bits(at: position, count: width) } }
        let literalCount = field(0, 20)
        let tableSize = try header.withView { try $0.uint32(at: 16) } - Self.fixedHeaderSize
        matchCount = field(40, 20)
        guard literalCount <= Self.mostLiterals, matchCount <= Self.mostMatches,
            // Both can cost no bits at all, so only the output bounds the work.
            literalCount + matchCount <= 2 * size + 8,
            (0...2 * Self.symbolCount).contains(tableSize)
        else { throw ReadError.damagedData }
        let frequencies = try read(tableSize).withView(Self.frequencies)

        let literalTable = try StateTable(frequencies: frequencies[104...], stateCount: 1024)
        // Four decoders take turns.
        var literalStates = (0..<4).map { field(64 + 10 * $0, 10) }
        literals = try read(field(20, 20)).withView { payload in
            var bits = BackwardBits(payload, padding: 7 - field(60, 3))
            return try (0..<literalCount).map {
                UInt8(try literalTable.symbol(advancing: &literalStates[$0 & 3], by: &bits))
            }
        }

        matchPayload = try read(field(104, 20))
        matchPadding = 7 - field(124, 3)
        literalCounts = try NumberCode(
            extraBits: Self.literalCountBits, frequencies: frequencies[0..<20], stateCount: 64, state: field(160, 10))
        matchLengths = try NumberCode(
            extraBits: Self.matchLengthBits, frequencies: frequencies[20..<40], stateCount: 64, state: field(170, 10))
        distances = try NumberCode(
            extraBits: Self.distanceBits, frequencies: frequencies[40..<104], stateCount: 256, state: field(180, 10))
    }

    /// The number of ones at the bottom of each code says how long it is.
    private static func frequencies(in table: ByteView) -> [Int] {
        let codes: [(prefix: Int, width: Int, base: Int)] = [(1, 1, 0), (2, 1, 2), (3, 2, 4), (4, 4, 8), (4, 10, 24)]
        var position = 0
        return (0..<symbolCount).map { _ in
            let code = codes[(~table.bits(at: position, count: 4)).trailingZeroBitCount]
            defer { position += code.prefix + code.width }
            return code.base + table.bits(at: position + code.prefix, count: code.width)
        }
    }

    func decode(into window: inout SlidingWindow) throws {
        var literalCounts = literalCounts
        var matchLengths = matchLengths
        var distances = distances
        try literals.withView { literals in
            try matchPayload.withView { payload in
                var unusedLiterals = ByteReader(literals)
                var bits = BackwardBits(payload, padding: matchPadding)
                var distance = 0
                for _ in 0..<matchCount {
                    let literalCount = try literalCounts.next(from: &bits)
                    let length = try matchLengths.next(from: &bits)
                    let newDistance = try distances.next(from: &bits)
                    if newDistance != 0 { distance = newDistance }
                    try window.append(unusedLiterals.slice(count: literalCount))
                    try window.copyMatch(length: length, distance: distance)
                }
            }
        }
    }
}
