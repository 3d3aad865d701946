// The walk within one function: from a value to its definition, and from a pointer to what is written through it.
extension Solver {
    /// How much lies behind a pointer into the middle of an object, in bytes.
    private static let interiorLength: Int32 = 64

    /// Nil where the path is too long to be kept, and cannot be shortened either.
    func path(_ step: Step, _ rest: PathID) -> PathID? {
        guard paths.depth(of: rest) >= Bounds.pathDepth else { return paths.prepending(step, to: rest) }
        return isExact ? nil : paths.prepending(step, to: paths.droppingLastStep(of: rest))
    }

    func read(_ operand: Operand, _ step: Step, _ rest: PathID, _ cursor: Cursor, _ direction: Fact.Direction = .read) {
        var step = step
        step.offset &+= operand.offset
        step.stride = max(step.stride, operand.stride)
        if operand.node == Operand.addressNode { return readAddress(step, rest, cursor) }
        guard operand.isNode, step.offset.magnitude < 4 * TypeTable.largestSize || step.isMember,
            step.length < 8 || step.offset % 8 == 0 || mode == .definitions,
            let path = path(step, rest)
        else {
            if isExact, operand.number == nil { add(.unknown, cursor) }
            return
        }
        add(operand.node, path, direction, cursor)
    }

    func read(
        _ operand: Operand, _ path: PathID, _ cursor: Cursor, site: UInt32 = 0, _ direction: Fact.Direction = .read
    ) {
        if operand.isNode, operand.offset == 0, operand.stride == 0 {
            return add(operand.node, path, direction, cursor)
        }
        guard let displacement = paths.displacement(of: path) else {
            if !isExact, operand.isConstant { read(operand, paths.end(of: path), cursor) }
            if let (step, rest) = paths.split(path) { read(operand, step, rest, cursor, direction) }
            return
        }
        if !isExact {
            if operand.isConstant, paths.treatments(of: path).contains(.key), isKeyLike(operand) {
                add(.source(.constant, .literal, paths.treatments(of: path)), cursor)
            }
            // What is added to a number is rarely a multiple of a word.
            guard operand.isNode, operand.stride != 0 || operand.offset % 8 == 0 else { return }
            read(operand, Step(offset: 0, length: Self.interiorLength), path, cursor, direction)
        } else if operand.isConstant, operand.stride == 0 {
            add(.constant(operand.advanced(by: displacement), site: site), cursor)
        } else if operand.isNode, operand.stride == 0, displacement == 0, mode == .definitions {
            add(operand.node, paths.prepending(Step(offset: operand.offset, length: 0), to: path), direction, cursor)
        } else {
            add(.unknown, cursor)
        }
    }

    /// A literal that is long enough for a key, and is no format or sentence. A short string is told by its second word.
    private func isKeyLike(_ constant: Operand) -> Bool {
        if let word = constant.number { return (0xec...0xef).contains(UInt64(bitPattern: word) >> 56) }
        guard let address = constant.address, case .text(let text) = program.frontEnd.literal(at: address) else {
            return false
        }
        return text.utf8.count >= 12 && !text.utf8.contains { $0 == UInt8(ascii: " ") || $0 == UInt8(ascii: "%") }
    }

    func readArgument(_ port: Int, of call: CallID, _ path: PathID, _ cursor: Cursor) {
        guard let argument = program.graph.argument(port, of: call) else {
            if isExact { add(.unknown, cursor) }
            return
        }
        let site = UInt32(truncatingIfNeeded: program.graph[call: call].address)
        read(argument, path, cursor.crossing(call: call), site: site, direction(forArgument: argument))
    }

    func direction(forArgument argument: Operand) -> Fact.Direction {
        argument.isNode && program.graph[node: argument.node].kind == .temporary ? .initial : .read
    }

    func follow(_ fact: Fact, _ cursor: Cursor) {
        let (id, path) = (fact.node, fact.path)
        let node = program.graph[node: id]
        guard fact.direction != .writes else { return followWrites(through: id, path, cursor) }
        if node.kind == .parameter || node.kind == .allocation, followTyped(id, node, path, cursor) { return }
        let displacement = isExact ? paths.displacement(of: path) : nil
        if displacement == nil, node.kind != .operation {
            // Only data is worth following into every function that a pointer is lent to.
            let isShallow =
                fact.direction == .initial || (node.kind != .temporary && (isExact || !resolver.isWritten(through: id)))
            followWrites(through: id, path, cursor, storesOnly: isShallow)
        }
        switch node.kind {
        case .parameter: reach(port: Int(node.detail), of: node.function, path, cursor)
        case .phi, .select: followMerge(id, node, path, cursor)
        case .load: followLoad(from: program.graph.operand(0, of: id), size: node.size, path, cursor)
        case .result: followResult(port: Int(node.detail), of: node.first, path, cursor)
        case .allocation, .temporary:
            if let displacement {
                add(.allocation(id, offset: displacement), cursor)
                // Its class was handed to the function that makes it.
                if mode == .types, node.kind == .allocation { readClass(of: id, PathTable.empty, cursor) }
            } else if isExact, node.kind == .allocation, let (step, rest) = paths.split(path), step.offset == 0 {
                readClass(of: id, rest, cursor)
            }
        case .operation:
            if isExact { add(displacement == 0 ? .computed(id) : .unknown, cursor) }
        }
    }

    private func readClass(of allocation: NodeID, _ path: PathID, _ cursor: Cursor) {
        let type = program.graph.operand(0, of: allocation)
        guard type.isNode else { return }
        link(to: Goal(kind: .classOf, subject: type.node, path: path), cursor)
    }

    private func followMerge(_ id: NodeID, _ node: Node, _ path: PathID, _ cursor: Cursor) {
        let isAdvanced = node.kind == .phi && node.size != 0
        if isAdvanced, isExact, paths.displacement(of: path) != nil { return add(.unknown, cursor) }
        for index: Int32 in 0..<2 {
            var operand = program.graph.operand(index, of: id)
            if isAdvanced, !paths.isEmpty(path) { operand.stride = max(operand.stride, node.size) }
            read(operand, path, cursor, site: node.site &* 2 &+ UInt32(index) &* 0x4000_0000)
        }
    }

    /// Where the object's class is known, its field is read at once, with no walk back to the object.
    private func followLoad(from base: Operand, size: Int32, _ path: PathID, _ cursor: Cursor) {
        if base.isNode, base.stride == 0, base.offset >= 0, size == 8 || isExact,
            let classes = resolver.onlyClasses(of: base.node)
        {
            for type in classes { readInstance(of: type, Step(offset: base.offset, length: size), path, cursor) }
        } else {
            read(base, Step(offset: 0, length: size), path, cursor)
        }
    }

    func followWrites(through id: NodeID, _ path: PathID, _ cursor: Cursor, storesOnly: Bool = false) {
        let node = program.graph[node: id]
        guard node.isStoredInto || !storesOnly else { return }
        let isTemporary = node.kind == .temporary
        // What an import writes into a temporary replaces what was there.
        if isTemporary, !storesOnly {
            var isReplaced = false
            for index in node.uses {
                let use = program.graph.uses[index]
                guard use.kind == .argument else { break }
                isReplaced = follow(use, at: Int64(use.offset), path, cursor) || isReplaced
            }
            if isReplaced { return }
        }
        let step = paths.split(path)?.step
        for index in node.uses {
            let use = program.graph.uses[index]
            if (isTemporary && use.kind == .argument) || (storesOnly && use.kind != .storeInto) { continue }
            let mayReach =
                step.map { use.mayReach($0, at: Int64(use.offset)) } ?? (!isTemporary || use.offset < node.size)
            if mayReach { _ = follow(use, at: Int64(use.offset), path, cursor) }
        }
    }

    /// Follows one use of a pointer. Returns whether it is a call that defines what the path leads to.
    func follow(_ use: Use, at offset: Int64, _ path: PathID, _ cursor: Cursor) -> Bool {
        let operand = use.access(at: offset)
        switch use.kind {
        case .storeInto: followStore(use.index, at: operand, path, cursor)
        case .loadFrom:
            guard use.length == 8, mode != .types else { break }
            if let (step, _) = paths.split(path), step.position(in: operand, size: 8) == nil { break }
            guard program.graph[node: use.index].isUsed else { break }
            let isInCell = goals.keys[Int(cursor.goal)].kind == .cell
            guard isInCell || resolver.isWritten(through: use.index), resolver.onlyClasses(of: use.index) == nil else {
                break
            }
            guard let (_, rest) = paths.split(path) else {
                add(use.index, path, .writes, cursor)
                break
            }
            let isDeeper = !isExact || paths.displacement(of: rest) == nil
            if isDeeper { add(use.index, rest, .writes, cursor) }
        case .merge:
            if let moved = rebased(path, to: operand) { add(use.index, moved, .writes, cursor) }
        case .storedValue:
            if mode != .types { followAlias(storedBy: use.index, operand, path, cursor) }
        case .argument:
            guard let moved = rebased(path, to: operand) else { break }
            return followEffects(of: use.index, port: Int(use.position), moved, cursor.crossing(call: use.index))
        }
        return false
    }

    /// The same path, as seen from a pointer that is further on in the object.
    private func rebased(_ path: PathID, to pointer: Operand) -> PathID? {
        guard var (step, rest) = paths.split(path), pointer.offset != 0 || pointer.stride != 0 else { return path }
        let size = pointer.stride > Operand.anyStride ? Int64(pointer.stride) : TypeTable.largestSize
        guard let position = step.position(in: pointer, size: size) else { return nil }
        step.offset = position
        if pointer.stride != 0 { step.stride = 0 }
        rest = paths.prepending(step, to: rest)
        return rest
    }

    private func followStore(_ index: Int32, at base: Operand, _ path: PathID, _ cursor: Cursor) {
        let store = program.graph.stores[Int(index)]
        var (part, rest) = (Step(offset: 0, length: store.length), path)
        if let (step, deeper) = paths.split(path) {
            guard !step.isAlias, let position = step.position(in: base, size: Int64(store.length)) else { return }
            part.offset = max(position, 0)
            part.length = Int32(min(position + Int64(step.length), Int64(store.length)) - part.offset)
            part.stride = store.length > step.stride && base.stride == 0 ? step.stride : 0
            rest = deeper
        }
        let next = cursor.crossing(store: index)
        if store.isCopy {
            read(store.value, part, rest, next)
        } else if part.offset > 0, let number = store.value.number {
            read(.number(number &>> (8 * part.offset)), rest, next)
        } else {
            read(store.value, rest, next, site: UInt32(truncatingIfNeeded: store.address))
        }
    }

    /// A box or a buffer that is put into a closure's context may be written by the closure.
    private func followAlias(storedBy index: Int32, _ operand: Operand, _ path: PathID, _ cursor: Cursor) {
        let base = program.graph.stores[Int(index)].base
        guard base.isNode, program.graph[node: base.node].kind.isNewMemory,
            paths.depth(of: path) < Bounds.aliasDepth, resolver.isContext(base.node),
            let moved = rebased(path, to: operand)
        else { return }
        let slot = Step(offset: base.offset, length: 8, isAlias: true)
        add(base.node, paths.prepending(slot, to: moved), .writes, cursor)
    }
}
