/// The places that may write a field at a constant offset. The offset alone would join the whole program, so each of
/// them is put under the class of its object.
final class FieldIndex {
    private let program: Program
    private let classes: ClassFinder
    /// Each with what turns its operand's offset into the field's address.
    private var uses: [FieldID: [(Use, Int64)]] = [:]
    private var instances: [CompositeID: [Instance]] = [:]
    private var indexedInstances = 0
    private var hasEmbeddedViews = false
    private var indexed = Interner<UInt64>()
    private var searchedClasses: Set<CompositeID> = []

    init(_ program: Program, classes: ClassFinder) {
        self.program = program
        self.classes = classes
    }

    func uses(of field: FieldID) -> [(Use, Int64)] {
        guard let owner = program.types.field(field)?.owner, program.types[composite: owner].isClass else { return [] }
        if program.scope == .whole {
            if indexed.keys.isEmpty { for function in program.lifted { index(function) } }
        } else if searchedClasses.insert(owner).inserted {
            for function in program.types.methods(of: owner).compactMap(program.frontEnd.function(calledThrough:)) {
                if program.lift(function) { index(function) }
            }
        }
        return uses[field] ?? []
    }

    func instances(of type: CompositeID) -> [Instance] {
        for instance in program.graph.instances[indexedInstances...] {
            instances[instance.type, default: []].append(instance)
        }
        indexedInstances = program.graph.instances.count
        if program.scope == .whole, !hasEmbeddedViews {
            hasEmbeddedViews = true
            for instance in EmbeddedViews(program).instances() {
                instances[instance.type, default: []].append(instance)
            }
        }
        return instances[type] ?? []
    }

    private func index(_ function: FunctionID) {
        guard !program.frontEnd.isPlainC(function), indexed.intern(UInt64(function)).isNew else { return }
        for id in program.graph.functions[Int(function)].nodes {
            let node = program.graph[node: id]
            guard node.firstUse >= 0, node.kind != .temporary, node.kind != .operation else { continue }
            guard node.kind != .parameter || node.detail != Port.indirectResult else { continue }
            let writes = possibleWrites(through: id)
            guard !writes.isEmpty else { continue }
            let evident = classes.solver.resolver.evidentTypes(of: id, node)
            let isSearched = evident.isEmpty && node.kind != .allocation && program.scope == .whole
            for type in isSearched ? classes.classes(of: Operand(node: id)).local : evident {
                for (use, range) in writes {
                    program.types.forEachField(of: type, in: range) { field, offset in
                        uses[field, default: []].append((use, Int64(bitPattern: Location.ofField(field)) - offset))
                    }
                }
            }
        }
    }

    /// A store, the address of a field as an argument, or the load of an object that is then changed.
    private func possibleWrites(through id: NodeID) -> [(Use, Range<Int64>)] {
        var found: [(Use, Range<Int64>)] = []
        var index = program.graph[node: id].firstUse
        while index >= 0 {
            let use = program.graph.uses[Int(index)]
            index = use.next
            let operand = program.graph.operand(of: use)
            guard operand.stride == 0, (8..<TypeTable.largestSize).contains(operand.offset) else { continue }
            if use.kind == .loadFrom, !mayBeChanged(use.index) { continue }
            let length = use.kind == .storeInto ? max(program.graph.stores[Int(use.index)].length, 1) : 1
            found.append((use, operand.offset..<operand.offset + Int64(length)))
        }
        return found
    }

    private func mayBeChanged(_ id: NodeID) -> Bool {
        var index = program.graph[node: id].size == 8 ? program.graph[node: id].firstUse : -1
        while index >= 0 {
            let use = program.graph.uses[Int(index)]
            if use.kind == .storeInto || (use.kind == .argument && use.position == 0) { return true }
            index = use.next
        }
        return false
    }
}
