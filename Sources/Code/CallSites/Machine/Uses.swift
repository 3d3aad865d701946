// Follows a result forwards, to the calls that take it and the branches that test it.
extension Machine {
    private static let mostUses = 32

    func testedValues(before call: LoggedCall) -> [Value] {
        sequence(first: call.condition) { conditions[$0].parent }.prefix { $0 != 0 }.prefix(Self.mostUses).map {
            value(of: conditions[$0].tested)
        }
    }

    /// The nodes whose value decides some branch. The arguments of a call are not tested by testing its result.
    func testedNodes() -> [Bool] {
        var isTested = [Bool](repeating: false, count: graph.nodes.count)
        for condition in conditions { isTested[Int(condition.tested.node)] = true }
        for node in graph.nodes.indices.reversed() where isTested[node] && graph.nodes[node].call == nil {
            for input in graph.inputs(of: Int32(node)) { isTested[Int(input.node)] = true }
        }
        return isTested
    }

    func uses(of call: LoggedCall, tested: [Bool]) -> [Call.Use] {
        guard call.node != 0 else { return [] }
        var carries = [Bool](repeating: false, count: graph.nodes.count)
        carries[Int(call.node)] = true
        var uses: [Call.Use] = []
        for node in Int(call.node) + 1..<graph.nodes.count where uses.count < Self.mostUses {
            let inputs = graph.inputs(of: Int32(node))
            guard inputs.contains(where: { carries[Int($0.node)] }) else { continue }
            carries[node] = true
            guard let user = graph.nodes[node].call.map({ log[$0] }) else { continue }
            uses.append(
                Call.Use(
                    name: name(of: user), isIndirect: user.callee == nil,
                    target: user.callee.flatMap { code.callees[$0].localAddress }, address: user.address,
                    arguments: inputs.prefix(4).map { value(of: $0) },
                    conditions: testedValues(before: user), isResultTested: tested[node]))
        }
        return uses
    }
}
