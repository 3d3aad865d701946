import Bytes

/// The basic blocks of one function, in an order that puts each after those that lead to it, loops aside.
final class ControlFlow {
    struct Block {
        let start: UInt64
        let end: UInt64
        /// For a conditional branch: the block that it jumps to, if that is in the function.
        var taken: Int?
        var others: [Int] = []
        var isLoopHeader = false
        /// Nothing jumps here: it is the entry, or an exception handler.
        var isRoot = false
        /// Its place in `order`.
        var rank = -1
    }

    private static let mostCases = 256

    private(set) var blocks: [Block] = []
    private(set) var order: [Int] = []
    private(set) var hasLoops = false
    /// From here on in `order`, blocks are reached only by exceptions.
    private(set) var firstHandlerRank = 0

    init(_ function: Range<UInt64>, in code: CodeMap) {
        var starts = [function.lowerBound]
        var cases: [UInt64: [UInt64]] = [:]
        for address in stride(from: function.lowerBound, to: function.upperBound, by: 4) {
            let next = code.instruction(at: address)
            if let target = next.isJump ? next.branchTarget(at: address) : next.conditionalTarget(at: address) {
                starts.append(target)
                starts.append(address + 4)
            } else if next.isTrap || (next.isRegisterBranch && !next.isRegisterCall) {
                if !next.isTrap, !next.isReturn, cases.count < Self.mostCases {
                    cases[address] = Self.cases(ofJumpAt: address, in: function, code)
                }
                starts += (cases[address] ?? []) + [address + 4]
            }
        }
        starts.sort()
        var previous: UInt64?
        starts.removeAll { exchange(&previous, with: $0) == $0 || !function.contains($0) }
        func block(at address: UInt64) -> Int? { function.contains(address) ? starts.lastIndex(atMost: address) : nil }
        blocks = zip(starts, starts.dropFirst() + [function.upperBound]).map { start, end in
            var result = Block(start: start, end: end)
            let last = code.instruction(at: end &- 4)
            if last.isJump {
                result.others = block(at: last.branchTarget(at: end &- 4)).map { [$0] } ?? []
            } else if last.isTrap || (last.isRegisterBranch && !last.isRegisterCall) {
                result.others = (cases[end &- 4] ?? []).compactMap(block).uniqued()
            } else {
                result.taken = last.conditionalTarget(at: end &- 4).flatMap(block)
                result.others = block(at: end).map { [$0] } ?? []
            }
            return result
        }
        sortBlocks()
    }

    /// Reverse post-order from the entry, then from each block that it does not reach.
    private func sortBlocks() {
        var isSeen = [Bool](repeating: false, count: blocks.count)
        var isOpen = isSeen
        for root in blocks.indices where !isSeen[root] {
            blocks[root].isRoot = true
            var finished: [Int] = []
            var stack = [(block: root, next: 0)]
            (isSeen[root], isOpen[root]) = (true, true)
            while let (current, next) = stack.popLast() {
                let others = blocks[current].others
                guard
                    let successor = next < others.count
                        ? others[next] : next == others.count ? blocks[current].taken : nil
                else {
                    isOpen[current] = false
                    finished.append(current)
                    continue
                }
                stack.append((current, next + 1))
                if isOpen[successor] { (blocks[successor].isLoopHeader, hasLoops) = (true, true) }
                guard !isSeen[successor] else { continue }
                (isSeen[successor], isOpen[successor]) = (true, true)
                stack.append((successor, 0))
            }
            order += finished.reversed()
            if root == 0 { firstHandlerRank = order.count }
        }
        for (rank, block) in order.enumerated() { blocks[block].rank = rank }
    }

    /// The targets of a jump table; none for a tail call through a register.
    private static func cases(ofJumpAt jump: UInt64, in function: Range<UInt64>, _ code: CodeMap) -> [UInt64] {
        let add = code.instruction(at: jump &- 4)
        guard add.matches(0xff20_0000, 0x8b00_0000), add.rd == code.instruction(at: jump).rn else { return [] }
        var known: [Int: UInt64] = [:]
        var table: (address: UInt64, width: Int)?
        var count = mostCases
        for address in stride(from: max(function.lowerBound, max(jump, 1024) - 1024), to: jump - 4, by: 4) {
            let next = code.instruction(at: address)
            if next.isPageAddress || next.isNearAddress {
                known[next.rd] = next.computedAddress(at: address)
            } else if next.isAddImmediate, let base = known[next.rn] {
                known[next.rd] = base &+ next.pointerOffset
            } else if next.matches(0x7fc0_001f, 0x7100_001f), address + 48 > jump {
                count = next.bits(10, 12) + 1
            } else if next.matches(0x3f20_0c00, 0x3820_0800), address + 20 > jump {
                table = known[next.rn].map { ($0, 1 << next.bits(30, 2)) }
            }
        }
        guard let table, let base = known[add.rn] ?? known[add.rm] else { return [] }
        let entries = code.image.memory(at: table.address)
        return (0..<min(count, mostCases)).lazy.map { index -> UInt64 in
            let entry =
                switch table.width {
                case 1: Int(entries.peek(index))
                case 2: Int(entries.peek(UInt16.self, at: 2 * index) ?? 0)
                default: Int(entries.peek(Int32.self, at: 4 * index) ?? -1)
                }
            return base &+ UInt64(truncatingIfNeeded: entry) &<< UInt64(add.bits(10, 6))
        }.prefix { function.contains($0) && $0 % 4 == 0 }.map { $0 }
    }
}
