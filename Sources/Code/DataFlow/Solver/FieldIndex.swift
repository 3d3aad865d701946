/// The places that may write a field at a constant offset. The offset alone would join the whole program, so each of
/// them is put under the class of its object.
final class FieldIndex {
    private let program: Program
    private let classes: ClassFinder
    private var uses = IntegerMap<[CellUse]>()
    private var instances: [CompositeID: [Instance]] = [:]
    private var indexedInstances = 0
    private var hasEmbeddedViews = false
    private var indexed = IntegerSet()
    private var searchedClasses: Set<CompositeID> = []

    init(_ program: Program, classes: ClassFinder) {
        self.program = program
        self.classes = classes
    }

    func uses(of field: FieldID) -> [CellUse] {
        guard let owner = program.types.field(field)?.owner, program.types[composite: owner].isClass else { return [] }
        if program.scope == .whole {
            if indexed.isEmpty { for function in program.lifted { index(function) } }
        } else if searchedClasses.insert(owner).inserted {
            for function in program.types.methods(of: owner).compactMap(program.frontEnd.function(calledThrough:)) {
                if program.lift(function) { index(function) }
            }
        }
        return uses[UInt64(field)] ?? []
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
        guard !program.frontEnd.isPlainC(function), indexed.insert(UInt64(function)) else { return }
        for id in program.graph.functions[Int(function)].nodes {
            let node = program.graph[node: id]
            guard node.isUsed, node.kind != .temporary, node.kind != .operation else { continue }
            guard node.kind != .parameter || node.detail != Port.indirectResult else { continue }
            guard program.containsUse(of: id, where: mayWriteField) else { continue }
            let evident = classes.solver.resolver.evidentTypes(of: id, node)
            let isSearched = evident.isEmpty && node.kind != .allocation && program.scope == .whole
            for type in isSearched ? classes.classes(of: Operand(node: id)).local : evident {
                for index in node.uses where mayWriteField(program.graph.uses[index]) {
                    add(program.graph.uses[index], toFieldsOf: type)
                }
            }
        }
    }

    private func add(_ use: Use, toFieldsOf type: CompositeID) {
        let (start, length) = (Int64(use.offset), use.kind == .storeInto ? Int64(max(use.length, 1)) : 1)
        program.types.forEachField(of: type, in: start..<start + length) { field, offset in
            let address = Int64(bitPattern: Location.ofField(field)) + start - offset
            uses[UInt64(field), default: []].append(CellUse(use: use, address: address))
        }
    }

    /// A store, the address of a field as an argument, or the load of an object that is then changed.
    private func mayWriteField(_ use: Use) -> Bool {
        guard use.stride == 0, (8..<TypeTable.largestSize).contains(Int64(use.offset)) else { return false }
        guard use.kind == .loadFrom else { return true }
        return use.length == 8
            && program.containsUse(of: use.index) {
                $0.kind == .storeInto || ($0.kind == .argument && $0.position == 0)
            }
    }
}
