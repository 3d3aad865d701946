import Text

/// Finds the child views that optimised code writes straight into their parent's body, with no call and no type.
///
/// The type of the body says which children there are. A child lies where the parent stores bindings just as far
/// apart as the child's own.
struct EmbeddedViews {
    private let program: Program

    init(_ program: Program) { self.program = program }

    func instances() -> [Instance] {
        let views = program.types.bodyTypes.keys.sorted()
        return views.flatMap { parent -> [Instance] in
            let children = program.types.children(of: parent).filter { !bindingOffsets(in: $0).isEmpty }
            guard !children.isEmpty else { return [] }
            return functions(of: parent) { _ in true }.flatMap { instances(of: children, in: $0) }
        }
    }

    private func bindingOffsets(in view: CompositeID) -> [Int64] {
        program.types[composite: view].fields.filter { program.types.declaredType(of: $0).isBinding }
            .compactMap { program.types.field($0)?.offset }
    }

    /// Its methods, and what they call and make closures of.
    func functions(of view: CompositeID, through isFollowed: (CallInstruction) -> Bool) -> [FunctionID] {
        var found = program.types.methods(of: view).compactMap(program.frontEnd.function(calledThrough:))
        var (seen, next) = (Set(found), 0)
        while next < min(found.count, Bounds.functionsPerView) {
            for id in program.graph.functions[Int(found[next])].calls {
                let call = program.graph[call: id]
                if call.kind == .direct || call.kind == .closure, isFollowed(call), seen.insert(call.target).inserted {
                    found.append(call.target)
                }
            }
            next += 1
        }
        return found
    }

    private func instances(of children: [CompositeID], in function: FunctionID) -> [Instance] {
        storedBindings(in: function).sorted { $0.key < $1.key }.flatMap { base, offsets in
            var free = offsets
            // The child with the most bindings has the surest match.
            return children.map { ($0, bindingOffsets(in: $0)) }.sorted { $0.1.count > $1.1.count }
                .flatMap { child, own -> [Instance] in
                    let starts = free.map { $0 - own[0] }.sorted().filter { start in
                        guard own.allSatisfy({ free.contains(start + $0) }) else { return false }
                        if own.count > 1 { free.subtract(own.map { start + $0 }) }
                        return true
                    }
                    return starts.map { Instance(type: child, pointer: Operand(offset: $0, node: base)) }
                }
        }
    }

    /// The offsets at which a function stores the bindings that it gets, by the node that they are stored into.
    private func storedBindings(in function: FunctionID) -> [NodeID: Set<Int64>] {
        let graph = program.graph
        let body = graph.functions[Int(function)]
        let results = Set(body.calls.filter(givesBinding).compactMap { graph.argument(Port.indirectResult, of: $0) })
        guard !results.isEmpty else { return [:] }
        let keys = Set(
            body.calls.filter { graph[call: $0].kind == .named }.compactMap {
                graph.argument(Port.context, of: $0)?.node
            })
        var found: [NodeID: Set<Int64>] = [:]
        for store in body.stores.map({ graph.stores[Int($0)] })
        where store.base.isNode && !keys.contains(store.base.node) {
            let isLoaded = store.value.isNode && graph[node: store.value.node].kind == .load
            let source = store.isCopy ? store.value : isLoaded ? graph.operand(0, of: store.value.node) : .unknown
            if results.contains(source) { found[store.base.node, default: []].insert(store.base.offset) }
        }
        return found
    }

    private func givesBinding(_ id: CallID) -> Bool {
        let call = program.graph[call: id]
        guard call.kind == .named else { return false }
        let name = program.callees[call.target].name
        return name.begins(with: "SwiftUI.") && (name.ends(with: ".projectedValue") || name.includes("(dynamicMember:"))
    }
}
