/// Takes out of a function's graph what nothing reads.
///
/// Most phis, and the copies of the stack that go into them, are made for registers and slots that are dead. They would
/// be a quarter of the graph, and a third of the solver's work.
struct Pruner {
    private static var dead: NodeID { -1 }

    private var first: NodeID = 0
    /// For each node: whether it is live, and later its new number.
    private var numbers: [NodeID] = []
    /// For each temporary, a list of the stores into it, which matter only if it does.
    private var lastStores: [Int32] = []
    private var earlierStores: [Int32] = []
    private var pending: [NodeID] = []
    private var operands: [Operand] = []

    /// All that was added since the mark is one function.
    mutating func prune(_ graph: inout Graph, since mark: Graph.Mark) {
        first = NodeID(mark.nodes)
        findLiveNodes(in: graph, since: mark)
        var next = first
        for index in numbers.indices where numbers[index] != Self.dead {
            numbers[index] = next
            next += 1
        }
        guard next < graph.nodes.count else { return }
        operands.removeAll(keepingCapacity: true)
        moveCalls(in: &graph, since: mark)
        moveNodes(in: &graph, since: mark)
        moveStores(in: &graph, since: mark)
        for index in mark.edges..<graph.edges.count { renumber(&graph.edges[index].condition) }
        for index in mark.instances..<graph.instances.count { renumber(&graph.instances[index].pointer) }
        graph.operands.replaceSubrange(mark.operands..., with: operands)
    }

    @inline(__always) private func position(of node: NodeID) -> Int { Int(node &- first) }

    @inline(__always) private mutating func keep(_ operand: Operand) {
        guard operand.isNode, numbers[position(of: operand.node)] == Self.dead else { return }
        numbers[position(of: operand.node)] = 0
        pending.append(operand.node)
    }

    /// Tests and the loads of fields are looked for by themselves, even where nothing uses them.
    @inline(__always) private func isRoot(_ id: NodeID, in graph: Graph) -> Bool {
        switch graph[node: id].kind {
        case .parameter, .operation, .select, .allocation: return true
        case .phi, .temporary, .result: return false
        case .load:
            let base = graph.operand(0, of: id)
            return !base.isNode || graph[node: base.node].kind == .parameter
                || graph[node: base.node].kind == .allocation
        }
    }

    private mutating func findLiveNodes(in graph: Graph, since mark: Graph.Mark) {
        numbers.reset(to: Self.dead, count: graph.nodes.count - mark.nodes)
        lastStores.reset(to: -1, count: numbers.count)
        earlierStores.reset(to: -1, count: graph.stores.count - mark.stores)
        for index in mark.stores..<graph.stores.count {
            let store = graph.stores[index]
            if store.base.isNode, graph[node: store.base.node].kind == .temporary {
                earlierStores[index - mark.stores] = exchange(
                    &lastStores[position(of: store.base.node)], with: Int32(index))
            } else {
                keep(store.base)
                keep(store.value)
            }
        }
        for id in first..<NodeID(graph.nodes.count) where isRoot(id, in: graph) { keep(Operand(node: id)) }
        for index in mark.edges..<graph.edges.count { keep(graph.edges[index].condition) }
        for index in mark.instances..<graph.instances.count { keep(graph.instances[index].pointer) }
        for index in mark.calls..<graph.calls.count {
            keep(graph.calls[index].pointer)
            graph.forEachArgument(of: CallID(index)) { _, argument in keep(argument) }
        }
        while let node = pending.popLast() {
            for index in 0..<graph[node: node].operandCount { keep(graph.operand(index, of: node)) }
            var store = lastStores[position(of: node)]
            while store >= 0 {
                keep(graph.stores[Int(store)].value)
                store = earlierStores[Int(store) - mark.stores]
            }
        }
    }

    @inline(__always) private func renumber(_ operand: inout Operand) {
        if operand.isNode { operand.node = numbers[position(of: operand.node)] }
    }

    /// Returns where they will lie.
    @inline(__always) private mutating func moveOperands(
        from start: Int32, count: Int, in graph: Graph, since mark: Graph.Mark
    )
        -> Int32
    {
        let place = Int32(mark.operands + operands.count)
        for index in Int(start)..<Int(start) + count {
            var operand = graph.operands[index]
            renumber(&operand)
            operands.append(operand)
        }
        return place
    }

    private mutating func moveCalls(in graph: inout Graph, since mark: Graph.Mark) {
        // The new number of the first live node from `position` on, which says what was made after a call.
        var (position, next) = (0, first)
        func number(atOrAfter node: NodeID) -> NodeID {
            while position < self.position(of: node) {
                if numbers[position] != Self.dead { next += 1 }
                position += 1
            }
            return next
        }
        for index in mark.calls..<graph.calls.count {
            var call = graph.calls[index]
            renumber(&call.pointer)
            call.firstArgument = moveOperands(
                from: call.firstArgument, count: call.ports.nonzeroBitCount, in: graph, since: mark)
            if call.firstResult >= first {
                let end = call.firstResult + call.resultCount
                call.firstResult = number(atOrAfter: call.firstResult)
                call.resultCount = number(atOrAfter: end) - call.firstResult
            }
            graph.calls[index] = call
        }
    }

    private mutating func moveNodes(in graph: inout Graph, since mark: Graph.Mark) {
        var end = mark.nodes
        for index in numbers.indices where numbers[index] != Self.dead {
            var node = graph.nodes[mark.nodes + index]
            let count = Int(node.operandCount) + (node.hasEdge ? 1 : 0)
            if count > 0 { node.first = moveOperands(from: node.first, count: count, in: graph, since: mark) }
            graph.nodes[end] = node
            end += 1
        }
        graph.nodes.removeLast(graph.nodes.count - end)
    }

    private func moveStores(in graph: inout Graph, since mark: Graph.Mark) {
        var end = mark.stores
        for index in mark.stores..<graph.stores.count {
            var store = graph.stores[index]
            renumber(&store.base)
            guard store.base.node != Self.dead else { continue }
            renumber(&store.value)
            graph.stores[end] = store
            end += 1
        }
        graph.stores.removeLast(graph.stores.count - end)
    }
}

extension Array {
    /// Keeps its storage.
    fileprivate mutating func reset(to value: Element, count: Int) {
        removeAll(keepingCapacity: true)
        append(contentsOf: repeatElement(value, count: count))
    }
}
