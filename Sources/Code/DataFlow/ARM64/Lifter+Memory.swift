// Loads, stores and copies. Those on the stack are resolved here; the others go into the graph.
extension Lifter {
    /// The size of a callee's result where nothing tells it, in bytes.
    private static let usualResult: Int64 = 32
    private static let immortalReferenceCount: UInt64 = 0x8000_0004_ffff_ffff

    mutating func moveStackPointer(to value: Operand) {
        let old = self[Register.stackPointer].offset
        guard value.isStack, Frame.bounds.contains(value.offset) else { return }
        if value.offset < old, old - value.offset <= TypeTable.largestSize, isAlloca {
            objects.noteAllocation(value.offset..<old)
        }
        if value.offset > old, value.offset <= 0 { frame.remove(old..<value.offset) }
        self[Register.stackPointer] = .stack(value.offset)
    }

    /// The stack pointer is set from another register, which the prologue never does.
    private var isAlloca: Bool {
        let instruction = code.instruction(at: address)
        return instruction.rn != 31 && instruction.rn != 29
    }

    mutating func load(_ base: Operand, plus distance: Int64 = 0, size: Int = 8) -> Operand {
        if distance == -8, size == 8, let type = layout(describedBy: base) {
            return Operand(node: Operand.witnessTableNode, stride: type)
        }
        let pointer = base.advanced(by: distance)
        switch pointer.node {
        case Operand.stackNode: return loadFromStack(pointer, size: size)
        case Operand.metadataNode: return loadFromMetadata(pointer)
        case Operand.witnessTableNode: return loadValueWitness(at: pointer.offset, of: pointer.stride)
        case Operand.addressNode where pointer.stride == 0:
            if let value = loadConstant(at: UInt64(bitPattern: pointer.offset), size: size) { return value }
        case Operand.addressNode: break
        case Operand.firstNode...:
            if isWitnessTableOfUnknownType(base), distance >= ValueWitness.size, distance <= ValueWitness.flags {
                return loadValueWitness(at: distance, of: TypeTable.unknownLayout)
            }
        default: return .unknown
        }
        return add(.load, size: Int32(size), pointer)
    }

    /// Nil for a variable.
    private func loadConstant(at address: UInt64, size: Int) -> Operand? {
        if let field = types.field(withOffsetAt: address) { return .address(Location.ofField(field)) }
        guard code.isWritable(address) else { return code.initialValue(at: address, size: size, callees: callees) }
        return code.isSwift && size == 8 ? countOfArrayLiteral(at: address) : nil
    }

    /// An array literal is writable only so that the runtime can fill in its header. Twice its count follows the count.
    private func countOfArrayLiteral(at address: UInt64) -> Operand? {
        let memory = code.image.memory(at: address &- 8)
        guard let count = memory.peek(Int64.self, at: 8), (1...1 << 16).contains(count),
            memory.peek(Int64.self, at: 16) == 2 * count,
            [0, Self.immortalReferenceCount].contains(memory.peek(UInt64.self, at: 0))
        else { return nil }
        return .number(count)
    }

    private mutating func loadFromStack(_ pointer: Operand, size: Int) -> Operand {
        guard Frame.bounds.contains(pointer.offset) else { return .unknown }
        guard pointer.stride == 0 else {
            var copy = temporary(of: pointer.offset..<readableEnd(from: pointer.offset))
            copy.stride = pointer.stride
            return add(.load, size: Int32(size), copy)
        }
        let (offset, index) = (pointer.offset, frame.position(of: pointer.offset))
        guard index < frame.cells.count, frame.cells[index].offset <= offset else {
            guard index > 0, frame.cells[index - 1].isOpenEnded,
                offset - frame.cells[index - 1].offset < Bounds.stackObject
            else { return .unknown }
            return load(frame.cells[index - 1].value, plus: offset - frame.cells[index - 1].offset, size: size)
        }
        let cell = frame.cells[index]
        if cell.isCopy { return load(cell.value.advanced(by: offset - cell.offset), size: size) }
        guard cell.value.number != nil else { return cell.value }
        return number(in: offset..<offset + Int64(size)) ?? .unknown
    }

    /// Puts together a number that was stored in parts. Padding reads as zero.
    private func number(in range: Range<Int64>) -> Operand? {
        var whole: Int64 = 0
        for index in frame.indices(in: range) {
            guard let part = frame.cells[index].clipped(to: range), !part.isCopy, let number = part.value.number else {
                return nil
            }
            whole |= number &<< (8 * (part.offset - range.lowerBound))
        }
        return .number(whole)
    }

    mutating func store(_ value: Operand, at pointer: Operand, size: UInt8 = 8) {
        guard pointer.isStack, pointer.stride == 0 else {
            guard !value.isUndefined, pointer.isStack || pointer.isNode || pointer.address != nil else { return }
            let stored = escaped(value.number.map { .number($0.keepingBytes(Int(size))) } ?? value)
            return addStore(stored, at: escaped(pointer), length: Int64(size), isCopy: false)
        }
        guard Frame.bounds.contains(pointer.offset) else { return }
        if value.isUndefined {
            frame.remove(pointer.offset..<pointer.offset + Int64(size))
            return
        }
        let stored = value.number.map { Operand.number($0.keepingBytes(Int(size))) } ?? value
        frame.store(Frame.Cell(offset: pointer.offset, value: stored, length: Int32(size)))
        if value.address != nil || value.isNode, size == 8, mayBeFunction(value) {
            storedFunctions.append(pointer.offset)
        }
    }

    mutating func addStore(_ value: Operand, at base: Operand, length: Int64, isCopy: Bool) {
        graph.stores.append(
            Store(
                base: base, value: value, length: Int32(clamping: length), isCopy: isCopy, block: block,
                function: function, address: inlinedCalls.first ?? address))
    }

    /// A length that is not exact is cut to the objects on the stack.
    mutating func copy(from source: Operand, to destination: Operand, length stated: Int64, isExact: Bool = true) {
        var length = min(stated, TypeTable.largestSize)
        for pointer in [source, destination] where !isExact && pointer.isStack {
            guard Frame.bounds.contains(pointer.offset) else { return }
            length = min(length, furthestEnd(from: pointer.offset) - pointer.offset)
        }
        guard length > 0, source != destination else { return }
        let isFromStack = source.isStack && Frame.bounds.contains(source.offset)
        guard destination.isStack, destination.stride == 0, Frame.bounds.contains(destination.offset) else {
            guard destination.isStack || destination.isNode || destination.address != nil else { return }
            let value = isFromStack ? temporary(of: source.offset..<source.offset + length) : plain(source)
            return addStore(value, at: escaped(destination), length: length, isCopy: true)
        }
        guard isFromStack else {
            frame.remove(destination.offset..<destination.offset + length)
            guard source.isNode || source.address != nil else { return }
            return frame.store(
                Frame.Cell(offset: destination.offset, value: source, length: Int32(length), isCopy: true))
        }
        let cells = cells(in: source.offset..<source.offset + length)
        frame.remove(destination.offset..<destination.offset + length)
        for var cell in cells {
            cell.offset += destination.offset - source.offset
            frame.store(cell)
        }
        steps += cells.count
    }

    /// The cells in a range, clipped to it. An open-ended one reaches as far as the next.
    private func cells(in range: Range<Int64>) -> [Frame.Cell] {
        var found = frame.indices(in: range)
        if found.lowerBound > 0, frame.cells[found.lowerBound - 1].isOpenEnded {
            found = found.lowerBound - 1..<found.upperBound
        }
        var cells: [Frame.Cell] = []
        if !found.isEmpty { cells.reserveCapacity(found.count) }
        for index in found {
            var cell = frame.cells[index]
            if cell.isOpenEnded {
                let next = index + 1 < frame.cells.count ? frame.cells[index + 1].offset : .max
                cell.length = max(cell.length, Int32(min(next, cell.offset + Bounds.stackObject) - cell.offset))
                cell.isOpenEnded = false
            }
            if let part = cell.clipped(to: range) { cells.append(part) }
        }
        return cells
    }

    /// A copy of a part of the stack, as a node.
    mutating func temporary(of range: Range<Int64>, objectSize: Int64? = nil, depth: Int = 0) -> Operand {
        let size = Int32(clamping: objectSize ?? Int64(range.count))
        let cells = cells(in: range)
        let copy = add(Node(kind: .temporary, size: size, site: site, function: function))
        for cell in cells {
            let isInside =
                cell.value.isStack && range.contains(cell.value.offset) && !isByrefVariable(cell.value, seenFrom: range)
            let value =
                isInside
                ? copy.advanced(by: cell.value.offset - range.lowerBound)
                : cell.value.isStack && depth < 2 && cell.offset - range.lowerBound < Int64(size)
                    ? escaped(cell.value, depth: depth + 1) : plain(cell.value)
            addStore(
                value, at: copy.advanced(by: cell.offset - range.lowerBound), length: Int64(cell.length),
                isCopy: cell.isCopy)
        }
        steps += cells.count
        noteBlock(at: range.lowerBound, copiedTo: copy)
        return copy
    }

    /// A `__block` variable points to itself. It is an object of its own, even where it lies right behind a block.
    private func isByrefVariable(_ pointer: Operand, seenFrom range: Range<Int64>) -> Bool {
        pointer.offset != range.lowerBound && frame.word(at: pointer.offset + 8) == pointer
    }

    /// Where the object that begins at an offset most likely ends.
    func objectEnd(from offset: Int64) -> Int64 {
        if let whole = objects.allocation(at: offset), whole.lowerBound == offset { return whole.upperBound }
        return min(objects.nextStart(after: offset), objects.allocation(at: offset)?.upperBound ?? .max)
    }

    private func furthestEnd(from offset: Int64) -> Int64 {
        objects.allocation(at: offset)?.upperBound ?? objects.nextStart(after: offset)
    }

    /// A callee may read on past a field whose address was taken too.
    private func readableEnd(from offset: Int64) -> Int64 {
        if let whole = objects.allocation(at: offset) { return whole.upperBound }
        var end = objects.nextStart(after: offset)
        for cell in frame.cells[frame.position(of: end)...] {
            guard cell.offset < end + 8, cell.offset < offset + Bounds.stackObject / 2, cell.offset != 0 else { break }
            end = max(end, cell.end)
        }
        return end
    }

    /// The operand as other code gets it. That code may write through a pointer into the stack, so what lies there is
    /// moved into a temporary, from which later loads read.
    mutating func escaped(_ operand: Operand, depth: Int = 0) -> Operand {
        guard operand.isStack, Frame.bounds.contains(operand.offset), !isAsyncFrame(operand) else {
            return plain(operand)
        }
        let (start, end) = (operand.offset, objectEnd(from: operand.offset))
        let size = Int64(resultRange(at: start, size: nil).count)
        var copy = temporary(of: start..<max(end, readableEnd(from: start)), objectSize: size, depth: depth)
        let kept = frame.cells[frame.indices(in: start..<end)].filter(\.value.isLifterOnly)
        frame.store(Frame.Cell(offset: start, value: copy, length: Int32(end - start), isCopy: true))
        // A `__block` variable is reached through a pointer to itself, which the runtime moves along with it.
        for cell in kept where cell.value != operand { frame.store(cell) }
        for var cell in kept where cell.value == operand {
            cell.value = copy
            frame.store(cell)
        }
        copy.stride = operand.stride
        return copy
    }

    func isAsyncFrame(_ operand: Operand) -> Bool { operand == .stack(Frame.asyncFrame) }

    /// For a callee that only reads through the pointer.
    mutating func lent(_ operand: Operand) -> Operand {
        guard operand.isStack, Frame.bounds.contains(operand.offset) else { return plain(operand) }
        let size = Int64(resultRange(at: operand.offset, size: nil).count)
        return temporary(of: operand.offset..<objectEnd(from: operand.offset), objectSize: size)
    }

    /// For a callee that puts its result at the pointer.
    mutating func initialised(_ operand: Operand, size: Int64?) -> Operand {
        guard operand.isStack, Frame.bounds.contains(operand.offset) else { return plain(operand) }
        let range = resultRange(at: operand.offset, size: size)
        let extent = Int32(size ?? max(Int64(range.count), Bounds.stackObject))
        let result = add(Node(kind: .temporary, size: extent, site: site, function: function))
        frame.store(
            Frame.Cell(
                offset: operand.offset, value: result, length: Int32(range.count), isCopy: true,
                isOpenEnded: size == nil))
        return result
    }

    mutating func resultRange(at offset: Int64, size: Int64?) -> Range<Int64> {
        objects.noteAddressTaken(offset)
        if let size { return offset..<min(offset + max(size, 1), furthestEnd(from: offset)) }
        let end = objectEnd(from: offset)
        guard offset >= Frame.asyncFrame, objects.allocation(at: offset)?.lowerBound != offset else {
            return offset..<end
        }
        // In an async frame, saved registers lie between the objects.
        let cells = frame.cells[frame.indices(in: offset..<end)]
        let earlier = cells.first.flatMap { $0.isCopy && $0.offset == offset ? $0.end : nil } ?? 0
        let saved = cells.first { $0.offset > offset && $0.value.isLifterOnly }?.offset ?? end
        return offset..<min(saved, max(earlier, offset + Self.usualResult))
    }
}
