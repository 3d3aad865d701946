// The walk through fields and globals. Each is one cell, and a read of it may see any store to it.
extension Solver {
    /// How many words of constant data one step may read.
    private static let mostConstantWords: Int64 = 8

    /// Returns whether the node is known to be an instance, in which case its fields were read.
    func followTyped(_ id: NodeID, _ node: Node, _ path: PathID, _ cursor: Cursor) -> Bool {
        let types = resolver.evidentTypes(of: id, node)
        guard !types.isEmpty else { return false }
        // A summary stays in terms of its parameter, where a caller can say more.
        let isShared = types.count > 1 || !program.types[composite: types[0]].isClass
        if isShared, goals.keys[Int(cursor.goal)].stopsAtParameters, goals.keys[Int(cursor.goal)].kind != .localQuery {
            return false
        }
        for type in types {
            if let displacement = paths.displacement(of: path) {
                guard isExact else { continue }
                let isObject = displacement == 0 && program.types[composite: type].isClass
                add(isObject ? .instance(type, allocation: node.kind == .allocation ? id : nil) : .unknown, cursor)
            } else if let (step, rest) = paths.split(path) {
                readInstance(of: type, step, rest, cursor)
            }
        }
        return true
    }

    func readInstance(of type: CompositeID, _ step: Step, _ rest: PathID, _ cursor: Cursor) {
        let types = program.types
        guard !step.isMember else { return }
        if step.offset == 0, types[composite: type].isClass {
            // Its first word is its class, which may be a subclass.
            for subclass in isExact ? types.descendants(of: type) : [] {
                read(.address(types[composite: subclass].address), rest, cursor)
            }
            return
        }
        var isFound = false
        types.forEachField(of: type, in: step.offset..<max(step.end, step.offset)) { field, offset in
            isFound = true
            let start = max(step.offset, offset)
            let end = min(step.end, offset + (types.field(field)?.size ?? 0))
            let address = Int64(bitPattern: Location.ofField(field)) + start - offset
            readField(field, Step(offset: address, length: Int32(clamping: end - start)), rest, cursor)
        }
        if !isFound, isExact { add(.unknown, cursor) }
    }

    func readAddress(_ step: Step, _ rest: PathID, _ cursor: Cursor) {
        let address = UInt64(bitPattern: step.offset)
        if let field = Location.field(at: address) { return readField(field, step, rest, cursor) }
        guard program.frontEnd.isWritable(address) else { return readConstant(step, rest, cursor) }
        guard let path = path(step, rest) else { return add(.unknown, cursor) }
        link(to: Goal(kind: .cell, path: path), cursor)
    }

    private func readConstant(_ step: Step, _ rest: PathID, _ cursor: Cursor) {
        guard isExact else { return }
        let (address, size) = (UInt64(bitPattern: step.offset), Int(min(step.length, 8)))
        if step.stride != 0 { add(.unknown, cursor) }
        for offset in stride(from: 0, to: min(Int64(step.length), 8 * Self.mostConstantWords), by: 8) {
            // A key of one byte asks for the whole of the first word.
            let value = program.frontEnd.initialValue(
                at: address &+ UInt64(offset), size: mode == .definitions ? size : 8)
            read(value, rest, cursor, site: UInt32(truncatingIfNeeded: address))
        }
    }

    private func readField(_ field: FieldID, _ step: Step, _ rest: PathID, _ cursor: Cursor) {
        guard program.types.field(field) != nil else { return }
        let declared = program.types.declaredType(of: field)
        let isValue = paths.displacement(of: rest) != nil
        if isExact, paths.isEmpty(rest) { add(.field(field), cursor) }
        if case .local(let type) = declared.object, !declared.isWrapper || !isValue || mode == .types {
            var inner = rest
            for _ in 0..<declared.depth { inner = paths.split(inner)?.rest ?? inner }
            if paths.depth(of: rest) > declared.depth, let (first, deeper) = paths.split(inner), first.length != 0 {
                return readInstance(of: type, first, deeper, cursor)
            }
            if paths.depth(of: rest) == declared.depth, paths.isEmpty(inner), isExact {
                return add(.instance(type, allocation: nil), cursor)
            }
            if !isExact, declared.depth == 0 { return }
        }
        guard mode != .types else {
            if !isValue || declared.object == nil { add(.unknown, cursor) }
            return
        }
        guard let path = path(step, rest) else { return add(.unknown, cursor) }
        link(to: Goal(kind: .cell, path: path), cursor)
    }

    func expandCell(_ path: PathID, _ cursor: Cursor) {
        guard let (step, rest) = paths.split(path) else { return }
        let address = UInt64(bitPattern: step.offset)
        // Lifting all of a class for one argument costs a library too much.
        guard address < Location.limit || program.scope == .whole || !isExact else { return add(.unknown, cursor) }
        let before = (facts.keys.count, leaves.count, links.count)
        let named = Location.field(at: address).map { program.types.field($0)?.offsetSlot } ?? address
        if named.map(program.isWidelyUsed) == true { note(.budget, cursor) }
        var uses = program.uses(near: address)
        if let field = Location.field(at: address) {
            uses += resolver.fields?.uses(of: field) ?? []
            readInstances(holding: field, step, rest, cursor)
            noteCredential(in: field, rest, cursor)
        }
        _ = program.spend(uses.count / 4)
        for cell in uses where cell.use.mayReach(step, at: cell.address) {
            _ = follow(cell.use, at: cell.address, path, cursor)
        }
        guard isExact else { return }
        let isWritten = uses.contains {
            $0.use.kind == .storeInto && step.position(in: $0.use.access(at: $0.address), size: 8) != nil
        }
        if address < Location.limit, !isWritten {
            let initial = program.frontEnd.initialValue(at: address, size: 8)
            if initial != .unknown { return readConstant(step, rest, cursor) }
        }
        if before == (facts.keys.count, leaves.count, links.count) { add(.unknown, cursor) }
    }

    /// A view's fields are filled before SwiftUI takes it.
    private func readInstances(holding id: FieldID, _ step: Step, _ rest: PathID, _ cursor: Cursor) {
        guard let field = program.types.field(id), let offset = field.offset else { return }
        var inView = step
        inView.offset += offset - Int64(bitPattern: Location.ofField(id))
        let instances = resolver.fields?.instances(of: field.owner) ?? []
        let declared = program.types.declaredType(of: id)
        if instances.isEmpty, !isExact, !program.types[composite: field.owner].isClass,
            declared.isBinding || (declared.mayBeText && !declared.isWrapper)
        {
            note(.unseenView(field.owner), cursor)
        }
        for instance in instances {
            if instance.maker < 0 {
                read(instance.pointer, inView, rest, cursor)
            } else if program.lift(instance.maker), let path = path(inView, rest),
                let result = program.graph.parameter(Port.indirectResult, of: instance.maker)
            {
                add(result, path, .writes, cursor)
            }
        }
    }

    private func noteCredential(in id: FieldID, _ rest: PathID, _ cursor: Cursor) {
        guard !isExact, let field = program.types.field(id), program.types.declaredType(of: id).mayBeText,
            namesCredential(field.title)
        else { return }
        add(.source(.secret, .field(id), paths.treatments(of: rest)), cursor)
    }
}
