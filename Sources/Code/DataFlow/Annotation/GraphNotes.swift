/// What only a function's graph knows of its instructions, by their addresses. Empty for one that is not lifted.
struct GraphNotes {
    private(set) var fields: [UInt64: FieldID] = [:]
    /// The imports and selectors that a call reaches, itself or in the code that was inlined at it.
    private(set) var callees: [UInt64: [CalleeID]] = [:]

    init(_ function: FunctionID, in program: Program) {
        let body = program.graph.functions[Int(function)]
        let start = program.frontEnd.address(of: function)
        for id in body.nodes where program.graph[node: id].kind == .load {
            guard let field = Self.field(at: program.graph.operand(0, of: id), in: program) else { continue }
            // A site has the low half of an address.
            let address = start &+ UInt64(program.graph[node: id].site &- UInt32(truncatingIfNeeded: start))
            fields[address] = fields[address] ?? field
        }
        for index in body.stores {
            let store = program.graph.stores[Int(index)]
            guard let field = Self.field(at: store.base, in: program) else { continue }
            fields[store.address] = fields[store.address] ?? field
        }
        for id in body.calls {
            let call = program.graph[call: id]
            if call.kind == .named || call.kind == .toSuper {
                callees[call.outerAddress, default: []].append(call.target)
            }
        }
    }

    /// Through its offset variable, or at a fixed offset in `self` or in a new object.
    private static func field(at pointer: Operand, in program: Program) -> FieldID? {
        if let address = pointer.address {
            return Location.field(at: address).flatMap { program.types.field($0) == nil ? nil : $0 }
        }
        guard pointer.isNode, pointer.stride == 0, (0..<TypeTable.largestSize).contains(pointer.offset) else {
            return nil
        }
        let node = program.graph[node: pointer.node]
        var owner: CompositeID?
        if node.kind == .parameter {
            let receivers = program.receivers(of: node.function, port: Int(node.detail))
            owner = receivers.count == 1 ? receivers[0] : nil
        } else if node.kind == .allocation {
            owner = program.graph.operand(0, of: pointer.node).address.flatMap(program.types.classObject(at:))
        }
        guard let owner else { return nil }
        var found: FieldID?
        program.types.forEachField(of: owner, in: pointer.offset..<pointer.offset + 1) { field, _ in found = field }
        return found
    }
}
