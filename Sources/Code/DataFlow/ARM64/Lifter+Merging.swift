// Where ways meet: phis after branches, and at the heads of loops.
extension Lifter {
    /// What was seen to change on the way round a loop.
    struct Variation {
        var registers: UInt64 = 0
        var ranges: [Range<Int64>] = []
    }

    /// The state in which a loop was entered, with the phis that wait for its back edges.
    struct LoopHead {
        let address: UInt64
        let state: State
        let registers: [(register: Int, phi: NodeID)]
        let ranges: [(range: Range<Int64>, phi: NodeID)]
    }

    /// A value that differs here is dead.
    private static func isScratch(_ register: Int) -> Bool { (9...18).contains(register) || register == 30 }

    private static func isFixed(_ register: Int) -> Bool {
        register == Register.stackPointer || register == Register.framePointer || register == Register.taskStack
    }

    /// Adds the current state to those that reach a block.
    mutating func merge(into pending: inout State?) {
        guard var other = pending.take() else {
            pending = state
            return
        }
        mergeCount &+= 16
        let own = frame
        var (otherFrame, ownFrame) = (other.frame, own)
        for index in 0..<Register.carriedCount where other.registers[index] != registers[index] {
            var (first, second) = (other.registers[index], registers[index])
            if first.isUndefined || second.isUndefined {
                other.registers[index] = .undefined
            } else if Self.isFixed(index) {
                other.registers[index] = first.isStack ? first : second
            } else if first.isStack, second.isStack, first.stride != 0 || second.stride != 0 {
                other.registers[index] = first.stride != 0 ? first : second
            } else {
                if !Self.isScratch(index) {
                    first = escaped(first, in: &otherFrame)
                    second = escaped(second, in: &ownFrame)
                }
                other.registers[index] = phi(plain(first), plain(second))
            }
        }
        other.frame = otherFrame == ownFrame ? otherFrame : merged(otherFrame, ownFrame)
        other.written |= written
        frame = own
        pending = other
    }

    private mutating func escaped(_ operand: Operand, in other: inout Frame) -> Operand {
        guard operand.isStack else { return operand }
        swap(&frame, &other)
        defer { swap(&frame, &other) }
        return escaped(operand)
    }

    private mutating func phi(_ first: Operand, _ second: Operand) -> Operand {
        guard first != second else { return first }
        let result = add(.phi, first, second)
        graph.nodes[Int(result.node)].site = mergeCount
        graph.nodes[Int(result.node)].detail = 1
        graph.operands.append(.number(Int64(graph.edges.count - 1)))
        return result
    }

    /// A cell that only one way has set is read only after that way.
    private mutating func merged(_ left: Frame, _ right: Frame) -> Frame {
        var cells: [Frame.Cell] = []
        cells.reserveCapacity(max(left.cells.count, right.cells.count) + 4)
        left.forEachRun(with: right) { range, lefts, rights in
            if rights.isEmpty || left.holdsSame(at: lefts, as: right, at: rights) {
                for index in lefts { cells.append(left.cells[index]) }
            } else if lefts.isEmpty {
                for index in rights { cells.append(right.cells[index]) }
            } else if lefts.count == 1, rights.count == 1,
                let cell = merged(left.cells[lefts.lowerBound], right.cells[rights.lowerBound])
            {
                cells.append(cell)
            } else {
                cells += merged(range, of: left, right)
            }
        }
        steps += cells.count / 8
        return Frame(cells: cells)
    }

    private mutating func merged(_ left: Frame.Cell, _ right: Frame.Cell) -> Frame.Cell? {
        guard left.offset == right.offset, left.isCopy == right.isCopy else { return nil }
        var cell = left.length >= right.length ? left : right
        cell.value = phi(plain(left.value), plain(right.value))
        return cell
    }

    /// Pointers and types that both ways agree on stay where they are, since the graph cannot hold them.
    private mutating func merged(_ range: Range<Int64>, of left: Frame, _ right: Frame) -> [Frame.Cell] {
        frame = left
        let first = temporary(of: range, depth: .max)
        frame = right
        let second = temporary(of: range, depth: .max)
        let whole = Frame.Cell(
            offset: range.lowerBound, value: phi(first, second), length: Int32(clamping: range.count), isCopy: true)
        var result = Frame(cells: [whole])
        for cell in left.cells[left.indices(in: range)] where cell.value.isLifterOnly {
            if right.word(at: cell.offset) == cell.value { result.store(cell) }
        }
        return result.cells
    }

    mutating func enterLoop(at start: UInt64) -> LoopHead {
        let variation = variations[start] ?? Variation()
        mergeCount &+= 16
        var registerPhis: [(Int, NodeID)] = []
        for index in 0..<Register.carriedCount where variation.registers >> index & 1 != 0 {
            if registers[index].isStack {
                registers[index].stride = max(registers[index].stride, Operand.anyStride)
            } else if !registers[index].isUndefined {
                registers[index] = openPhi(plain(registers[index]))
                registerPhis.append((index, registers[index].node))
            }
        }
        var rangePhis: [(Range<Int64>, NodeID)] = []
        for range in variation.ranges {
            if range.count == 8, var pointer = frame.word(at: range.lowerBound), pointer.isStack {
                pointer.stride = max(pointer.stride, Operand.anyStride)
                store(pointer, at: .stack(range.lowerBound))
                continue
            }
            let value = openPhi(contents(of: range))
            frame.store(
                Frame.Cell(offset: range.lowerBound, value: value, length: Int32(range.count), isCopy: range.count > 8))
            rangePhis.append((range, value.node))
        }
        return LoopHead(address: start, state: state, registers: registerPhis, ranges: rangePhis)
    }

    /// Its second operand is its first until a back edge is met.
    private mutating func openPhi(_ first: Operand) -> Operand {
        let result = add(.phi, first, first)
        graph.nodes[Int(result.node)].site = mergeCount
        return result
    }

    /// A word, or the address of a copy of more.
    private mutating func contents(of range: Range<Int64>) -> Operand {
        range.count > 8
            ? temporary(of: range, depth: .max) : plain(load(.stack(range.lowerBound), size: range.count))
    }

    /// Gives the phis their values from a back edge, and notes what else has changed.
    mutating func closeLoop(_ head: LoopHead) {
        mergeCount &+= 16
        for (register, phi) in head.registers where !registers[register].isUndefined {
            extend(phi, with: plain(registers[register]))
        }
        for (range, phi) in head.ranges where !frame.indices(in: range).isEmpty {
            extend(phi, with: contents(of: range))
        }
        var variation = variations[head.address] ?? Variation()
        let before = (variation.registers, variation.ranges)
        for index in 0..<Register.carriedCount where !Self.isFixed(index) {
            let (assumed, found) = (head.state.registers[index], registers[index])
            if assumed != found, !assumed.isUndefined, !found.isUndefined { variation.registers |= 1 << index }
        }
        head.state.frame.forEachRun(with: frame) { range, assumed, found in
            guard !assumed.isEmpty, !found.isEmpty, !head.state.frame.holdsSame(at: assumed, as: frame, at: found)
            else { return }
            variation.note(range, changedFrom: head.state.frame.cells[assumed], to: frame.cells[found])
        }
        guard before != (variation.registers, variation.ranges) else { return }
        variations[head.address] = variation
        isStable = false
    }

    /// A loop that advances a pointer is taken to stay at its first element, and the step becomes the phi's stride.
    /// Nil if the value is not that pointer.
    private mutating func removingAdvance(of phi: NodeID, from value: Operand, depth: Int) -> Operand? {
        var isAdvanced = value.node == phi
        if value.node > phi, depth < 6, graph[node: value.node].kind.isMerge {
            for index in Int(graph[node: value.node].first)...Int(graph[node: value.node].first) + 1 {
                guard let plain = removingAdvance(of: phi, from: graph.operands[index], depth: depth + 1) else {
                    continue
                }
                graph.operands[index] = plain
                isAdvanced = true
            }
        }
        guard isAdvanced else { return nil }
        let stride = value.stride != 0 ? Int64(value.stride) : Int64(clamping: value.offset.magnitude)
        if stride != 0 { graph.nodes[Int(phi)].size = Int32(clamping: stride) }
        return Operand(node: value.node)
    }

    private mutating func extend(_ phi: NodeID, with value: Operand) {
        let value = removingAdvance(of: phi, from: value, depth: 0) ?? value
        guard value.node != phi else { return }
        let (first, second) = (graph.operand(0, of: phi), graph.operand(1, of: phi))
        graph.operands[Int(graph[node: phi].first) + 1] = first == second ? value : self.phi(second, value)
    }
}

extension Lifter.Variation {
    /// A word that changes is followed alone, so that it does not take the rest of its object with it.
    fileprivate mutating func note(
        _ range: Range<Int64>, changedFrom assumed: ArraySlice<Frame.Cell>, to found: ArraySlice<Frame.Cell>
    ) {
        for cell in found where !assumed.contains(where: { $0.clipped(to: cell.offset..<cell.end) == cell }) {
            let changed = cell.offset..<cell.end
            guard
                !ranges.contains(where: { $0.lowerBound <= changed.lowerBound && changed.upperBound <= $0.upperBound })
            else { continue }
            let overlapping = ranges.filter(changed.overlaps) + [changed]
            ranges.removeAll(where: changed.overlaps)
            let (starts, ends) = (overlapping.map(\.lowerBound), overlapping.map(\.upperBound))
            ranges.append((starts.min() ?? range.lowerBound)..<(ends.max() ?? range.upperBound))
        }
    }
}
