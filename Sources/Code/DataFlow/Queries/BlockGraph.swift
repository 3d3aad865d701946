/// The ways between the blocks of one function.
struct BlockGraph {
    let function: FunctionID
    private let blockCount: Int
    private let edges: [Edge]
    private let incoming: Adjacency
    private let outgoing: Adjacency
    private let returningBlocks: [Int32]

    init(_ function: FunctionID, in graph: Graph) {
        let body = graph.functions[Int(function)]
        self.function = function
        blockCount = max(Int(body.blockCount), 1)
        let edges = body.edges.map { graph.edges[Int($0)] }
        self.edges = edges
        incoming = Adjacency(count: edges.count, groupCount: blockCount) { edges[$0].to }
        outgoing = Adjacency(count: edges.count, groupCount: blockCount) { edges[$0].from }
        returningBlocks = body.calls.filter { graph[call: $0].kind == .return }.map { graph[call: $0].block }
    }

    /// How many blocks the entry leads to without passing through one, and whether any of them returns.
    func reach(avoiding avoided: Int32) -> (count: Int, returns: Bool) {
        guard avoided != 0 else { return (0, false) }
        var isReached = [Bool](repeating: false, count: blockCount)
        isReached[0] = true
        var (reached, next): ([Int32], Int) = ([0], 0)
        reached.reserveCapacity(blockCount)
        while next < reached.count {
            outgoing.forEach(in: reached[next]) { index in
                let block = edges[index].to
                if block != avoided, !exchange(&isReached[Int(block)], with: true) { reached.append(block) }
            }
            next += 1
        }
        return (reached.count, returningBlocks.contains { isReached[Int($0)] })
    }

    /// The nearest first.
    func edges(leadingTo target: Int32, avoiding closed: [Edge]) -> [Edge] {
        var isReached = [Bool](repeating: false, count: blockCount)
        isReached[Int(target)] = true
        var (leading, reached, next): ([Edge], [Int32], Int) = ([], [target], 0)
        while next < reached.count {
            incoming.forEach(in: reached[next]) { index in
                let edge = edges[index]
                guard !closed.contains(edge) else { return }
                leading.append(edge)
                if !exchange(&isReached[Int(edge.from)], with: true) { reached.append(edge.from) }
            }
            next += 1
        }
        return leading
    }
}
