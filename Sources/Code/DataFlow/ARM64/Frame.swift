// Values that exist only while a function is lifted. They never reach the graph.
extension Operand {
    static let undefinedNode: NodeID = -1
    static let stackNode: NodeID = -2
    static let metadataNode: NodeID = -3
    static let witnessTableNode: NodeID = -4
    static let witnessNode: NodeID = -5
    static let continuationNode: NodeID = -6

    /// What a call leaves in the registers that it need not keep. Correct code never reads it.
    static let undefined = Operand(node: undefinedNode)
    /// Where an async function returns to.
    static let callerContinuation = Operand(node: continuationNode)

    static func stack(_ offset: Int64) -> Operand { Operand(offset: offset, node: stackNode) }

    /// The run-time description of a Swift type.
    static func metadata(_ type: LayoutID) -> Operand { Operand(node: metadataNode, stride: type) }

    var isStack: Bool { node == Self.stackNode }
    var isUndefined: Bool { node == Self.undefinedNode }
    var isLifterOnly: Bool { node < 0 }
}

/// What the stack holds. An async function's frame and its task's allocations lie in the same space, further up.
struct Frame: Equatable {
    struct Cell: Equatable {
        var offset: Int64
        var value: Operand
        var length: Int32
        /// The value is the address of what lies here.
        var isCopy = false
        /// A callee filled it, and may have written past its end.
        var isOpenEnded = false

        var end: Int64 { offset &+ Int64(length) }

        /// Nil where a word would be cut apart.
        func clipped(to range: Range<Int64>) -> Cell? {
            let (from, to) = (max(offset, range.lowerBound), min(end, range.upperBound))
            guard from < to else { return nil }
            if from == offset, to == end { return self }
            var part = Cell(offset: from, value: value, length: Int32(to - from), isCopy: isCopy)
            if isCopy {
                part.value = value.advanced(by: from - offset)
                part.isOpenEnded = isOpenEnded && to == end
            } else if let number = value.number {
                part.value = .number((number &>> (8 * (from - offset))).keepingBytes(Int(to - from)))
            } else if from != offset {
                return nil
            }
            return part
        }
    }

    static let asyncFrame: Int64 = 1 << 32
    static let taskStack: Int64 = 1 << 33
    /// Each allocation on the task's stack gets this much room.
    static let taskAllocation: Int64 = 1 << 21
    /// No frame is this large, and sums of offsets then cannot overflow.
    static let bounds: Range<Int64> = -(1 << 40)..<1 << 40

    /// In order, and not overlapping.
    private(set) var cells: [Cell] = []

    /// The first cell that ends after the offset.
    func position(of offset: Int64) -> Int {
        var (low, high) = (0, cells.count)
        while low < high {
            let middle = (low &+ high) / 2
            if cells[middle].end <= offset { low = middle &+ 1 } else { high = middle }
        }
        return low
    }

    func indices(in range: Range<Int64>) -> Range<Int> {
        let first = position(of: range.lowerBound)
        var end = first
        while end < cells.count, cells[end].offset < range.upperBound { end += 1 }
        return first..<end
    }

    /// The word that was stored at this very offset.
    func word(at offset: Int64) -> Operand? {
        let index = position(of: offset)
        guard index < cells.count, cells[index].offset == offset, !cells[index].isCopy else { return nil }
        return cells[index].value
    }

    mutating func store(_ cell: Cell) {
        let index = position(of: cell.offset)
        if index < cells.count, cells[index].offset == cell.offset, cells[index].length == cell.length {
            cells[index] = cell
        } else if cells.count < Bounds.frameCells {
            let isFree = index == cells.count || cells[index].offset >= cell.end
            cells.insert(cell, at: isFree ? index : remove(cell.offset..<cell.end))
        } else {
            remove(cell.offset..<cell.end)
        }
    }

    /// Returns the position of the gap.
    @discardableResult mutating func remove(_ range: Range<Int64>) -> Int {
        let found = indices(in: range)
        guard let last = found.last else { return found.lowerBound }
        let head = cells[found.lowerBound].clipped(to: Int64.min..<range.lowerBound)
        let tail = cells[last].clipped(to: range.upperBound..<Int64.max)
        cells.removeSubrange(found)
        if let tail { cells.insert(tail, at: found.lowerBound) }
        guard let head else { return found.lowerBound }
        cells.insert(head, at: found.lowerBound)
        return found.lowerBound + 1
    }

    @inline(__always) func holdsSame(at own: Range<Int>, as other: Frame, at others: Range<Int>) -> Bool {
        own.count == others.count && zip(own, others).allSatisfy { cells[$0] == other.cells[$1] }
    }

    /// Goes through both frames by runs of cells that overlap, with the indices of each run in each.
    @inline(__always) func forEachRun(
        with other: Frame, _ body: (Range<Int64>, _ own: Range<Int>, _ others: Range<Int>) -> Void
    ) {
        var (mine, theirs) = (0, 0)
        while mine < cells.count || theirs < other.cells.count {
            let (firstMine, firstTheirs) = (mine, theirs)
            let start = min(
                mine < cells.count ? cells[mine].offset : .max,
                theirs < other.cells.count ? other.cells[theirs].offset : .max)
            var end = start + 1
            while true {
                if mine < cells.count, cells[mine].offset < end {
                    end = max(end, cells[mine].end)
                    mine += 1
                } else if theirs < other.cells.count, other.cells[theirs].offset < end {
                    end = max(end, other.cells[theirs].end)
                    theirs += 1
                } else {
                    break
                }
            }
            body(start..<end, firstMine..<mine, firstTheirs..<theirs)
        }
    }
}

extension Int64 {
    func keepingBytes(_ count: Int) -> Int64 { count >= 8 ? self : self & (1 &<< Int64(8 * count) &- 1) }
}
