/// For each address that the code names, the instructions that name it.
struct CrossReferences {
    struct Reference {
        let source: UInt64
        let isBranch: Bool
    }

    /// How many instructions after an `adrp` may use its page.
    private static let pageUseDistance: UInt64 = 24

    private struct Entry {
        let target: UInt64
        /// In bytes from the start of the code. Its low bit is set for a branch.
        let source: UInt32
        let next: Int32

        var isBranch: Bool { source & 1 != 0 }
    }

    private var entries: [Entry] = []
    private var heads: [Int32]
    private let base: UInt64

    /// Nobody asks for the callers of an import's stub or for the jumps within a function, and they are most of all.
    init(in code: CodeMap) {
        let count = code.regions.reduce(16) { $0 + $1.landmarks.branches.count + $1.landmarks.pageAddresses.count }
        heads = [Int32](repeating: -1, count: 1 << (Int.bitWidth - count.leadingZeroBitCount - 2))
        base = code.starts.first ?? 0
        entries.reserveCapacity(count)
        let imports = code.stubSections.first { $0.kind == .stubs }.map { $0.address..<$0.address + UInt64($0.size) }
        for region in code.regions {
            var function: Range<UInt64> = 0..<0
            for mark in region.landmarks.branches {
                let address = region.range.lowerBound + UInt64(mark.offset)
                let target = mark.instruction.branchTarget(at: address)
                if mark.instruction.isJump {
                    if !function.contains(address) {
                        function = code.function(containing: address).map(code.range) ?? 0..<0
                    }
                    if target > function.lowerBound, target < function.upperBound { continue }
                }
                if imports?.contains(target) != true { add(target, from: address, isBranch: true) }
            }
            for mark in region.landmarks.pageAddresses {
                follow(mark.instruction, at: region.range.lowerBound + UInt64(mark.offset), in: code)
            }
        }
    }

    @inline(__always) private func slot(of target: UInt64) -> Int {
        Int(truncatingIfNeeded: (target &* 0x9e37_79b9_7f4a_7c15) &>> 32) & (heads.count &- 1)
    }

    @inline(__always) private mutating func add(_ target: UInt64, from source: UInt64, isBranch: Bool) {
        let slot = slot(of: target)
        let offset = UInt32(truncatingIfNeeded: source &- base) | (isBranch ? 1 : 0)
        entries.append(Entry(target: target, source: offset, next: heads[slot]))
        heads[slot] = Int32(truncatingIfNeeded: entries.count &- 1)
    }

    private mutating func follow(_ first: Instruction, at start: UInt64, in code: CodeMap) {
        let page = first.computedAddress(at: start)
        if first.isNearAddress { return add(page, from: start, isBranch: false) }
        for address in stride(from: start + 4, to: start + 4 * Self.pageUseDistance, by: 4) {
            let next = code.instruction(at: address)
            if next.rn == first.rd, next.isAddImmediate {
                add(page &+ next.pointerOffset, from: address, isBranch: false)
            } else if next.rn == first.rd, next.matches(0x3b00_0000, 0x3900_0000) {
                let scale = next.bit(26) && next.bit(23) ? 4 : next.bits(30, 2)
                add(page &+ UInt64(next.bits(10, 12) << scale), from: address, isBranch: false)
            }
            let isStore = next.matches(0x0a40_0000, 0x0800_0000)
            if next.rd == first.rd, !isStore { return }
            if next.isReturn || (next.isDirectBranch && first.rd < 19) { return }
        }
    }

    func isAddressTaken(_ target: UInt64) -> Bool {
        var index = heads[slot(of: target)]
        while index >= 0, entries[Int(index)].target != target || entries[Int(index)].isBranch {
            index = entries[Int(index)].next
        }
        return index >= 0
    }

    /// In order of address.
    subscript(target: UInt64) -> [Reference] {
        var found: [Reference] = []
        var index = heads[slot(of: target)]
        while index >= 0 {
            let entry = entries[Int(index)]
            if entry.target == target {
                found.append(Reference(source: base + UInt64(entry.source & ~1), isBranch: entry.isBranch))
            }
            index = entry.next
        }
        found.sort { $0.source < $1.source }
        return found
    }
}
