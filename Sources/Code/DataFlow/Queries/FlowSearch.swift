import Bytes

/// Asks the solver about every sink, and reads the flows off its answers.
final class FlowSearch {
    /// Where a flow ends.
    struct End {
        let call: CallID
        var kind: SinkKind?
        var boundary: Flow.Boundary?
        var place: Place?
        var label: Place?
        var knownLabel: Value?
        var goals: [Solver.GoalID] = []
    }

    /// The flows from one source to one sink differ in these only.
    private struct Variant: Hashable {
        let source: SourceKind?
        let origin: Flow.Boundary?
        let treatments: Treatments
    }

    private static let mostOrigins = 8

    private let solvers: Solvers
    private let evaluator: Evaluator
    private let tracer: FlowTracer
    private var ends: [End] = []
    private(set) var flows: [Flow] = []
    private(set) var coverage: [SinkKind: Coverage] = [:]

    init(evaluator: Evaluator, tracer: FlowTracer) {
        solvers = evaluator.solvers
        self.evaluator = evaluator
        self.tracer = tracer
    }

    private var program: Program { solvers.program }
    private var solver: Solver { solvers.data }

    func addSinks(at call: CallID, of kinds: Set<SinkKind>) {
        let callee = program.callees[program.graph[call: call].target]
        guard let summary = solvers.resolver.targets(of: call).summary else { return }
        for (kind, sinks) in Dictionary(grouping: summary.sinks, by: \.kind).sorted(by: {
            $0.key.rawValue < $1.key.rawValue
        })
        where kinds.contains(kind) {
            add(End(call: call, kind: kind, place: sinks[0].place, label: sinks[0].label), reading: sinks.map(\.place))
        }
        if summary.compares, kinds.contains(.comparison) { addComparison(at: call, of: callee) }
        // It would be a sink if its receiver were of some class, which is not known.
        if summary.sinks.isEmpty, callee.isSelector, solvers.resolver.receiver(of: call).isUnknown {
            for variant in callee.classSummaries where variant.receivers.contains(where: program.callees.isImported) {
                for kind in Set(variant.sinks.map(\.kind)).intersection(kinds) {
                    count(
                        kind,
                        gap:
                            "the receiver of \(callee.name) at \(program.graph[call: call].address.hexAddress) is not known"
                    )
                }
            }
        }
    }

    func addComparison(at call: CallID, of callee: Callee) {
        let sides = ([callee.shape.receiver] + callee.shape.arguments).compactMap { $0 }.prefix(2)
        guard sides.count == 2 else { return }
        for (constant, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
            guard mayBeConstant(constant, at: call), evaluator.evaluate(constant, at: call).text?.isEmpty == false
            else {
                continue
            }
            return add(End(call: call, kind: .comparison, place: other, label: constant), reading: [other])
        }
    }

    /// A literal, or what is read from a field or a global. Nothing else is worth evaluating.
    private func mayBeConstant(_ place: Place, at call: CallID) -> Bool {
        guard let operand = program.graph.argument(place.port, of: call), operand.isNode else { return true }
        let node = program.graph[node: operand.node]
        return node.kind == .temporary || node.kind == .result
            || (node.kind == .load && program.graph.operand(0, of: operand.node).stride == 0)
    }

    /// Each argument of a call into another binary of the app.
    func addBoundary(at call: CallID) {
        let callee = program.callees[program.graph[call: call].target]
        for place in ([callee.shape.receiver] + callee.shape.arguments).compactMap({ $0 })
        where place.port < Port.overflow {
            guard program.graph.argument(place.port, of: call)?.isNode == true else { continue }
            for port in place.port..<place.port + place.count {
                add(End(call: call, boundary: .argument(of: callee.symbol, port: port)), reading: [place])
            }
        }
    }

    /// What a library returns to other binaries.
    func addResult(of function: FunctionID, named name: String) {
        let calls = program.graph.functions[Int(function)].calls
        guard let exit = calls.last(where: { program.graph[call: $0].kind == .return }) else { return }
        let cursor = solver.newQuery()
        solver.readResult(of: function, solver.paths.prepending(.whole, to: PathTable.empty), cursor)
        ends.append(End(call: exit, boundary: .result(of: name), goals: [cursor.goal]))
    }

    func add(_ end: End, reading places: [Place]) {
        let cursor = solver.newQuery()
        let path = end.kind == .cryptoKey ? PathID(Treatments.key.rawValue) : PathTable.empty
        for place in places { solver.read(place, at: end.call, word: .whole, path, cursor) }
        var end = end
        end.goals = [cursor.goal]
        ends.append(end)
    }

    func count(_ kind: SinkKind, gap: String?) {
        coverage[kind, default: Coverage()].sinkCount += 1
        if gap == nil { coverage[kind]?.followedCount += 1 }
        if coverage[kind]?.gap == nil { coverage[kind]?.gap = gap }
    }

    func run() {
        solver.solve()
        let incoming = incomingLinks()
        let leadsToSource = spread(over: incoming) { self.hasOrigin($0) ? true : nil }
        let gaps = spread(over: incoming) { self.solver.answers[Int($0)].gap }
        for end in ends {
            let goal = end.goals[0]
            if let kind = end.kind { count(kind, gap: gaps[Int(goal)].map(describe)) }
            if leadsToSource[Int(goal)] != nil { collectFlows(to: end, among: leadsToSource) }
            if end.kind == .cryptoKey, let flow = tracer.constantFlow(to: end) { flows.append(flow) }
        }
    }

    private func incomingLinks() -> Adjacency {
        Adjacency(count: solver.links.count, groupCount: solver.answers.count) { solver.links[$0].target }
    }

    /// Gives each goal the mark of one that it is linked to, however far away.
    private func spread<Mark>(over incoming: Adjacency, _ mark: (Solver.GoalID) -> Mark?) -> [Mark?] {
        var marks = solver.answers.indices.map { mark(Solver.GoalID($0)) }
        var pending = marks.indices.filter { marks[$0] != nil }
        while let goal = pending.popLast() {
            incoming.forEach(in: Solver.GoalID(goal)) { link in
                let user = Int(solver.linkCursors[link].goal)
                guard marks[user] == nil else { return }
                marks[user] = marks[goal]
                pending.append(user)
            }
        }
        return marks
    }

    private func hasOrigin(_ goal: Solver.GoalID) -> Bool { solver.answers[Int(goal)].leaves >= 0 }

    /// Breadth first, so that each source is shown by its shortest way.
    private func collectFlows(to end: End, among candidates: [Bool?]) {
        var arrivals: [Solver.GoalID: Solver.Cursor] = [:]
        var (pending, next) = (end.goals, 0)
        var seen: Set<Variant> = []
        var found: [Flow] = []
        while next < pending.count {
            guard program.spend(1) || next < Bounds.summariesPerQuery else {
                if let kind = end.kind { count(kind, gap: describe(.budget)) }
                break
            }
            let answer = solver.answers[Int(pending[next])]
            next += 1
            for index in sequence(first: answer.leaves, next: { $0 < 0 ? nil : self.solver.leaves[Int($0)].next })
            where index >= 0 {
                let (leaf, cursor) = (solver.leaves[Int(index)].leaf, solver.leafCursors[Int(index)])
                guard let start = tracer.start(at: leaf) else { continue }
                guard start.origin == nil || seen.count < Self.mostOrigins,
                    seen.insert(Variant(source: start.source, origin: start.origin, treatments: start.treatments))
                        .inserted
                else { continue }
                let cursors = Array(sequence(first: cursor) { arrivals[$0.goal] })
                found.append(tracer.flow(from: start, through: cursors, to: end))
            }
            for index in sequence(first: answer.links, next: { $0 < 0 ? nil : self.solver.links[Int($0)].next })
            where index >= 0 {
                let target = solver.links[Int(index)].target
                guard candidates[Int(target)] != nil, arrivals[target] == nil else { continue }
                arrivals[target] = solver.linkCursors[Int(index)]
                pending.append(target)
            }
        }
        // A hash is a sink, and only a comparison looks past it.
        found.removeAll { end.kind != .comparison && $0.treatments.contains(.hashed) }
        // A file's content says nothing of its name, but is as foreign as a document or a link that named it.
        flows += found.filter { !$0.treatments.contains(.read) || $0.source == .document || $0.source == .link }
    }

    private func describe(_ gap: Gap) -> String {
        switch gap {
        case .budget: "the analysis reached its limit"
        case .unseenView(let view): "the code that creates \(program.types[composite: view].title) was not found"
        case .largeFunction(let function):
            "the function at \(program.frontEnd.address(of: function).hexAddress) is too large"
        case .pointers(let function):
            "the function at \(program.frontEnd.address(of: function).hexAddress) is too complex to follow"
        case .unresolvedCall(let call):
            "the target of the call at \(program.graph[call: call].address.hexAddress) is not known"
        case .unknownCaller(let function):
            "the caller of the closure at \(program.frontEnd.address(of: function).hexAddress) is not known"
        }
    }
}
