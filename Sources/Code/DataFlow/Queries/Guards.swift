import Bytes
import Text

/// Reads the tests that lie between the start of a function and one of its blocks.
final class Guards {
    /// What a condition says where it is true, and where it is false.
    private struct Verdict {
        var ifTrue: Set<GuardKind> = []
        var ifFalse: Set<GuardKind> = []

        var negated: Verdict { Verdict(ifTrue: ifFalse, ifFalse: ifTrue) }

        static func + (left: Verdict, right: Verdict) -> Verdict {
            Verdict(ifTrue: left.ifTrue.union(right.ifTrue), ifFalse: left.ifFalse.union(right.ifFalse))
        }
    }

    /// The tests before one call that are read. Those further from it count as unknown.
    private static let mostTests = 96
    private static let deepestCondition = 8

    private let evaluator: Evaluator
    private var tests: [Operand: (tested: Value, verdict: Verdict)] = [:]
    private var lastBlocks: BlockGraph?

    init(_ evaluator: Evaluator) { self.evaluator = evaluator }

    private var program: Program { evaluator.program }

    private func blocks(of function: FunctionID) -> BlockGraph {
        if let last = lastBlocks, last.function == function { return last }
        let blocks = BlockGraph(function, in: program.graph)
        _ = program.spend(program.graph.functions[Int(function)].edges.count)
        lastBlocks = blocks
        return blocks
    }

    /// Whether the function can return without passing through the block.
    func isConditional(_ block: Int32, in function: FunctionID) -> Bool {
        let (count, returns) = blocks(of: function).reach(avoiding: block)
        _ = program.spend(count)
        return returns
    }

    /// With `after`, only the tests of values that were made after that node count.
    func approach(
        to block: Int32, in function: FunctionID, after first: NodeID = 0, avoiding closed: [Edge] = []
    ) -> Approach {
        let leading = blocks(of: function).edges(leadingTo: block, avoiding: closed)
        var count = 0
        let edges = leading.map { edge -> Approach.Way in
            guard edge.isConditional else { return (edge.from, edge.to, nil) }
            count += 1
            let isRead = count <= Self.mostTests && edge.condition.node >= first
            let (tested, verdict) = isRead ? test(edge.condition) : (.unknown, Verdict())
            let taken = edge.holds ? verdict : verdict.negated
            return (
                edge.from, edge.to, Approach.Branch(tested: tested, establishes: taken.ifTrue, refutes: taken.ifFalse)
            )
        }
        return Approach(edges: edges, target: block)
    }

    /// The ways on which a call gets something in a port. The compiler joins it with the calls that get nil.
    func approach(to call: CallInstruction, with argument: Operand) -> Approach {
        let graph = program.graph
        let ways = approach(to: call.block, in: call.function, avoiding: edgesBringingNil(to: argument, depth: 0))
        guard argument.isNode, graph[node: argument.node].kind == .select,
            let empty = (0..<2).first(where: { graph.operand($0, of: argument.node).number == 0 })
        else { return ways }
        let (tested, verdict) = test(graph.operand(2, of: argument.node))
        let taken = empty == 1 ? verdict : verdict.negated
        let branch = Approach.Branch(tested: tested, establishes: taken.ifTrue, refutes: taken.ifFalse)
        return Approach(edges: ways.edges + [(call.block, -1, branch)], target: -1)
    }

    private func edgesBringingNil(to value: Operand, depth: Int) -> [Edge] {
        let graph = program.graph
        guard value.isNode, depth < Self.deepestCondition, graph[node: value.node].hasEdge
        else { return [] }
        let all = graph.functions[Int(graph[node: value.node].function)].edges
        let last = Int32(truncatingIfNeeded: graph.operand(2, of: value.node).offset)
        guard all.contains(last) else { return [] }
        let (first, second) = (graph.operand(0, of: value.node), graph.operand(1, of: value.node))
        let edge = graph.edges[Int(last)]
        let earlier = graph.edges[Int(all.lowerBound)..<Int(last)].filter { $0.to == edge.to }
        return (first.number == 0 ? earlier : edgesBringingNil(to: first, depth: depth + 1))
            + (second.number == 0 ? [edge] : [])
    }

    private func test(_ condition: Operand) -> (tested: Value, verdict: Verdict) {
        if let known = tests[condition] { return known }
        let test = (evaluator.evaluate(condition, as: .value), verdict(of: condition, depth: 0))
        tests[condition] = test
        return test
    }

    private func verdict(of condition: Operand, depth: Int) -> Verdict {
        guard condition.isNode, depth < Self.deepestCondition else { return Verdict() }
        var whole = Verdict()
        for leaf in evaluator.leaves(of: Evaluator.Word(operand: condition, site: 0)).prefix(8) {
            switch leaf {
            case .computed(let node): whole = whole + verdict(ofOperation: node, depth: depth + 1)
            case .external(let call, .result, _, false): whole = whole + verdict(ofCall: call)
            default: break
            }
        }
        // A function of the app's own that makes such a test most often returns a constant on each way.
        let node = program.graph[node: condition.node]
        if node.kind == .result {
            let inside = evaluator.solvers.resolver.targets(of: node.first).functions.flatMap {
                kinds(calledBy: $0, depth: 0)
            }
            whole.ifTrue.formUnion(Set(inside).subtracting(whole.ifFalse))
        }
        return whole
    }

    private func verdict(ofOperation id: NodeID, depth: Int) -> Verdict {
        let (left, right) = (program.graph.operand(0, of: id), program.graph.operand(1, of: id))
        switch (program.graph[node: id].operation, right.number) {
        case (.equal, 0), (.xor, 1), (.xor, -1): return verdict(of: left, depth: depth).negated
        case (.and, _?), (.signExtend, _): return verdict(of: left, depth: depth)
        case (.and, nil):
            return Verdict(
                ifTrue: verdict(of: left, depth: depth).ifTrue.union(verdict(of: right, depth: depth).ifTrue))
        case (.or, nil):
            let (first, second) = (verdict(of: left, depth: depth), verdict(of: right, depth: depth))
            return Verdict(
                ifTrue: first.ifTrue.intersection(second.ifTrue), ifFalse: first.ifFalse.union(second.ifFalse))
        case (.equal, let number):
            let compared = [left, right].flatMap { evaluator.evaluate($0, as: .value).sources.compactMap(\.guardKind) }
            // A Boolean is compared with 1, and the tag of an optional too.
            guard number != 1 else {
                return verdict(of: left, depth: depth) + Verdict(ifTrue: Set(compared).intersection([.trust]))
            }
            return Verdict(ifTrue: Set(compared))
        default: return Verdict()
        }
    }

    private func verdict(ofCall call: CallID) -> Verdict {
        guard let summary = evaluator.solvers.resolver.targets(of: call).summary else { return Verdict() }
        if let kind = summary.guardKind {
            // The others return what is then compared, and a test of them alone is one for nil.
            return Verdict(ifTrue: kind == .trust && summary.transfers.isEmpty ? [.trust] : [])
        }
        let callee = program.callees[program.graph[call: call].target]
        guard summary.compares else { return Verdict() }
        let inputs = ([callee.shape.receiver] + callee.shape.arguments.prefix(2)).compactMap { $0 }.map {
            evaluator.evaluate($0, at: call)
        }
        var kinds = Set(inputs.flatMap(\.sources).compactMap(\.guardKind)).subtracting([.trust])
        for text in inputs.compactMap(\.text) {
            guard let rest = text.pieces(separatedBy: ":").dropFirst().first?.removing(prefix: "//") else { continue }
            kinds.formUnion(rest.includes("/") ? [.scheme, .host] : [.scheme])
        }
        // A path that has no ".." in it stays in its folder.
        if inputs.contains(where: { $0.text == ".." || $0.text == "../" }) { return Verdict(ifFalse: [.folder]) }
        return summary.isZeroWhereEqual ? Verdict(ifFalse: kinds) : Verdict(ifTrue: kinds)
    }

    private func kinds(calledBy function: FunctionID, depth: Int) -> [GuardKind] {
        guard program.lift(function) else { return [] }
        return program.graph.functions[Int(function)].calls.prefix(64).flatMap { call -> [GuardKind] in
            let instruction = program.graph[call: call]
            if instruction.kind == .named {
                return program.callees[instruction.target].summary.guardKind.map { [$0] } ?? []
            }
            return instruction.kind == .direct && depth == 0 ? kinds(calledBy: instruction.target, depth: 1) : []
        }
    }
}
