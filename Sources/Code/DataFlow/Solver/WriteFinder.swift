/// Tells whether anything is ever written through a pointer, or through one that is loaded from it. Most are only read,
/// and the solver then need not follow them into every function that they are lent to.
struct WriteFinder {
    private enum Answer: UInt8 {
        case unknown
        case visiting
        case no
        case yes
    }

    /// Beyond this many values, the answer is yes.
    private static let mostVisits = 1024
    private static let mostVisitsInLibrary = 24

    private var answers: [Answer] = []

    func known(_ node: NodeID) -> Bool? { answer(node) == .unknown ? nil : answer(node) == .yes }

    mutating func isWritten(through start: NodeID, _ resolver: Resolver) -> Bool {
        var (visited, next) = ([start], 0)
        note(.visiting, start)
        var isWritten = false
        while next < visited.count, !isWritten {
            isWritten =
                next > (resolver.program.scope == .whole ? Self.mostVisits : Self.mostVisitsInLibrary)
                || scan(visited[next], resolver) { node in
                    if answer(node) == .unknown {
                        note(.visiting, node)
                        visited.append(node)
                    }
                    return answer(node) == .yes
                }
            next += 1
        }
        _ = resolver.program.spend(next / 2)
        for node in visited { note(isWritten ? .unknown : .no, node) }
        if isWritten { for node in [start, visited[next - 1]] { note(.yes, node) } }
        return isWritten
    }

    private func answer(_ node: NodeID) -> Answer { node < answers.count ? answers[Int(node)] : .unknown }

    private mutating func note(_ answer: Answer, _ node: NodeID) {
        if answers.count <= node { answers += repeatElement(.unknown, count: Int(node) + 1024 - answers.count) }
        answers[Int(node)] = answer
    }
}

/// Returns whether a use writes. `visit` gets the values that the pointer leads on to.
private func scan(_ id: NodeID, _ resolver: Resolver, visit: (NodeID) -> Bool) -> Bool {
    let program = resolver.program
    func scanCall(_ use: Use) -> Bool {
        let (targets, port) = (resolver.targets(of: use.index), Int(use.position))
        if (targets.summary?.writtenPorts ?? 0) >> port & 1 != 0
            || (targets.isUnresolved && port == Port.indirectResult)
        {
            return true
        }
        return resolver.writers(among: targets, through: port, at: use.index).contains { function in
            // In a library and in C, a callee is lifted only by a query, which has a budget for it.
            let isLifted = program.graph.functions[Int(function)].state == .lifted
            return
                !(isLifted
                || (program.scope == .whole && !program.frontEnd.isPlainC(function) && program.lift(function)))
                || program.graph.parameter(port, of: function).map(visit) == true
        }
    }
    for index in program.graph[node: id].uses {
        let use = program.graph.uses[index]
        switch use.kind {
        case .storeInto: return true
        case .merge: if visit(use.index) { return true }
        case .argument: if scanCall(use) { return true }
        case .loadFrom:
            let load = program.graph[node: use.index]
            // What is written into an instance is found through its fields.
            if load.size == 8, load.isUsed, resolver.onlyClasses(of: use.index) == nil, visit(use.index) {
                return true
            }
        case .storedValue:
            let base = program.graph.stores[Int(use.index)].base
            guard base.isNode, program.graph[node: base.node].kind.isNewMemory else { continue }
            for other in program.graph[node: base.node].uses {
                let passing = program.graph.uses[other]
                guard passing.kind == .argument else { break }
                if program.graph[call: passing.index].kind != .named, scanCall(passing) { return true }
            }
        }
    }
    return false
}
