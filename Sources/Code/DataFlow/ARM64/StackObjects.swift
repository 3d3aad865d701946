import Bytes

/// Where the objects on a function's stack begin and end. The code does not say; it only takes their addresses.
struct StackObjects {
    /// In order.
    private var starts: [Int64] = [0]
    /// Those that were made by moving the stack pointer, whose size is known.
    private var allocations: [Range<Int64>] = []

    init() {}

    /// Finds the addresses that are computed from the stack pointer and the frame pointer.
    init(in function: Range<UInt64>, of code: CodeMap) {
        var stackPointer: Int64? = 0
        var framePointer: Int64?
        var isPrologue = true
        for address in stride(from: function.lowerBound, to: function.upperBound, by: 4) {
            let next = code.instruction(at: address)
            if next.matches(0x1c00_0000, 0x1400_0000) {
                isPrologue = isPrologue && next.isRegisterCall
            } else if isPrologue, next.matches(0xffc0_03e0, 0xa980_03e0) || next.matches(0xffc0_03e0, 0x6d80_03e0) {
                stackPointer = stackPointer.map { $0 + 8 * Int64(bitPattern: next.signed(15, 7)) }
            }
            guard next.matches(0xbf80_0000, 0x9100_0000) else { continue }
            let amount = Int64(next.bits(10, 12)) << (next.bit(22) ? 12 : 0)
            let base = next.rn == 31 ? stackPointer : next.rn == 29 ? framePointer : nil
            let offset = base.map { next.bit(30) ? $0 - amount : $0 + amount }
            if next.rd == 31 {
                if isPrologue || base == nil { stackPointer = offset }
            } else if next.rd == 29 {
                framePointer = framePointer ?? offset
            } else if let offset, !Self.isOnlyABase(next.rd, before: code.instruction(at: address + 4)) {
                starts.append(offset)
            }
        }
        starts.sort()
    }

    /// A slot that is far from the frame pointer is reached in two steps.
    private static func isOnlyABase(_ register: Int, before next: Instruction) -> Bool {
        (8...17).contains(register) && next.matches(0x0a00_0000, 0x0800_0000) && next.rn == register
    }

    mutating func noteAddressTaken(_ offset: Int64) {
        let index = starts.lastIndex(atMost: offset)
        guard index.map({ starts[$0] }) != offset, starts.count < Bounds.frameCells else { return }
        starts.insert(offset, at: index.map { $0 + 1 } ?? 0)
    }

    mutating func noteAllocation(_ range: Range<Int64>) {
        allocations.removeAll { $0.overlaps(range) }
        if allocations.count < Bounds.frameCells { allocations.append(range) }
    }

    /// The object around an offset, where its size is known.
    func allocation(at offset: Int64) -> Range<Int64>? {
        guard offset < Frame.taskStack else {
            let start = offset & ~(Frame.taskAllocation - 1)
            return start..<start + Frame.taskAllocation
        }
        return allocations.last { $0.contains(offset) }
    }

    /// Where the next object, or the next field whose address is taken, begins.
    func nextStart(after offset: Int64) -> Int64 {
        let index = starts.lastIndex(atMost: offset).map { $0 + 1 } ?? 0
        return min(index < starts.count ? starts[index] : .max, offset + Bounds.stackObject)
    }
}
