extension CodeMap {
    private static let reachDepth = 3
    private static let mostReached = 400

    /// For each function, the watched methods from which a few direct calls lead to it.
    func findReachingSelectors() -> [UInt64: Set<String>] {
        var selectors: [UInt64: Set<String>] = [:]
        for method in methods.watched.prefix(Self.mostReached) {
            let selector = method.selector.string
            for address in reach(from: method.address) { selectors[address, default: []].insert(selector) }
        }
        return selectors
    }

    private func reach(from start: UInt64) -> Set<UInt64> {
        var reached: Set = [start]
        var frontier = [start]
        for _ in 0..<Self.reachDepth {
            frontier = frontier.compactMap(function(at:)).flatMap(directCalls).compactMap { target in
                let callee = resolve(target)
                return callee.isSelector ? methods.soleImplementation(of: callee.name, in: image) : callee.localAddress
            }.filter { reached.count < Self.mostReached && reached.insert($0).inserted }
        }
        return reached
    }

    /// The single bits that the instructions soon after `address` pick out of some value.
    func bitsTested(after address: UInt64) -> UInt64 {
        let end = min(function(containing: address)?.upperBound ?? address, address + 160)
        return stride(from: address, to: end, by: 4).map(instruction).reduce(0) { bits, next in
            if next.matches(0x7e00_0000, 0x3600_0000) { return bits | 1 << next.bits(19, 5) }
            let isAnd = next.matches(0x7f80_0000, 0x1200_0000) || next.matches(0x7f80_0000, 0x7200_0000)
            let mask = next.logicalImmediate & 0xffff_ffff
            if isAnd, mask.nonzeroBitCount == 1 { return bits | mask }
            let isOneBitField = next.matches(0x7f80_0000, 0x5300_0000) && next.bits(10, 6) == next.bits(16, 6)
            return isOneBitField ? bits | 1 << next.bits(16, 6) : bits
        }
    }
}
