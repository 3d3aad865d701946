import Bytes

/// The basic blocks of one function, in an order that puts each after those that lead to it, loops aside.
final class ControlFlow {
    struct Block {
        let start: UInt64
        let end: UInt64
        /// In `successors`. For a conditional branch: the block after it, and then the one that it jumps to.
        var successors: Range<Int> = 0..<0
        var isLoopHeader = false
        /// Nothing jumps here: it is the entry, or an exception handler.
        var isRoot = false
        /// It stops the program at once, as after each of Swift's checks, and so is left out of `order`.
        var isTrap = false
        /// Its place in `order`.
        var rank = -1
    }

    /// Among the successors, a target outside the function.
    static let outside = -1

    let range: Range<UInt64>
    @exclusivity(unchecked) private(set) var blocks: [Block] = []
    @exclusivity(unchecked) private(set) var successors: [Int] = []
    @exclusivity(unchecked) private(set) var order: [Int] = []
    @exclusivity(unchecked) private(set) var hasLoops = false
    /// From here on in `order`, blocks are reached only by exceptions.
    @exclusivity(unchecked) private(set) var firstHandlerRank = 0

    init(_ function: Range<UInt64>, in code: CodeMap) {
        range = function
        var starts: [UInt64] = []
        starts.reserveCapacity(function.count / 16 + 2)
        starts.append(function.lowerBound)
        var cases: [UInt64: [UInt64]] = [:]
        for address in stride(from: function.lowerBound, to: function.upperBound, by: 4) {
            let next = code.instruction(at: address)
            guard next.matches(0x1c00_0000, 0x1400_0000) || next.isTrap else { continue }
            if let target = next.isJump ? next.branchTarget(at: address) : next.conditionalTarget(at: address) {
                starts.append(target)
                starts.append(address + 4)
            } else if next.isTrap || (next.isRegisterBranch && !next.isRegisterCall) {
                if !next.isTrap, !next.isReturn, cases.count < Bounds.jumpTableCases {
                    let targets = Self.cases(ofJumpAt: address, in: function, code)
                    cases[address] = targets
                    starts += targets
                }
                starts.append(address + 4)
            }
        }
        starts.sort()
        var previous: UInt64?
        starts.removeAll { exchange(&previous, with: $0) == $0 || !function.contains($0) }
        link(starts, cases: cases, code)
        sortBlocks()
    }

    private func link(_ starts: [UInt64], cases: [UInt64: [UInt64]], _ code: CodeMap) {
        func block(at address: UInt64) -> Int {
            range.contains(address) ? starts.lastIndex(atMost: address) ?? Self.outside : Self.outside
        }
        blocks.reserveCapacity(starts.count)
        successors.reserveCapacity(2 * starts.count)
        for (index, start) in starts.enumerated() {
            let isLast = index + 1 == starts.count
            let end = isLast ? range.upperBound : starts[index + 1]
            let (last, first) = (code.instruction(at: end &- 4), successors.count)
            if last.isJump {
                let target = block(at: last.branchTarget(at: end &- 4))
                if target != Self.outside { successors.append(target) }
            } else if last.isTrap || (last.isRegisterBranch && !last.isRegisterCall) {
                if let targets = cases[end &- 4] { successors += targets.map(block).uniqued() }
            } else {
                successors.append(isLast ? Self.outside : index + 1)
                if let target = last.conditionalTarget(at: end &- 4) { successors.append(block(at: target)) }
            }
            let isTrap = index > 0 && code.instruction(at: start).isTrap
            blocks.append(Block(start: start, end: end, successors: first..<successors.count, isTrap: isTrap))
        }
    }

    /// Reverse post-order from the entry, then from each block that it does not reach.
    private func sortBlocks() {
        enum Visit { case unseen, open, finished }
        var visits = [Visit](repeating: .unseen, count: blocks.count)
        var stack: [(block: Int, next: Int)] = []
        stack.reserveCapacity(blocks.count)
        order.reserveCapacity(blocks.count)
        for root in blocks.indices where visits[root] == .unseen && !blocks[root].isTrap {
            let first = order.count
            blocks[root].isRoot = true
            visits[root] = .open
            stack.append((root, blocks[root].successors.lowerBound))
            while let (current, next) = stack.popLast() {
                guard next < blocks[current].successors.upperBound else {
                    visits[current] = .finished
                    order.append(current)
                    continue
                }
                stack.append((current, next + 1))
                let successor = successors[next]
                guard successor != Self.outside, !blocks[successor].isTrap else { continue }
                if visits[successor] == .open {
                    blocks[successor].isLoopHeader = true
                    hasLoops = true
                } else if visits[successor] == .unseen {
                    visits[successor] = .open
                    stack.append((successor, blocks[successor].successors.lowerBound))
                }
            }
            order[first...].reverse()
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
        var count = Bounds.jumpTableCases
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
        return (0..<min(count, Bounds.jumpTableCases)).lazy.map { index -> UInt64 in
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
