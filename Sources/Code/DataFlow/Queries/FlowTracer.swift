import Bytes
import Text

/// Builds the trace of one flow from the solver's predecessors, and reads the tests along it.
final class FlowTracer {
    /// Where a flow begins.
    struct Start {
        var source: SourceKind?
        var origin: Flow.Boundary?
        let treatments: Treatments
        let step: Flow.Step
        var call: CallID?
        var outlets: [Flow.Outlet] = []
    }

    private enum Waypoint {
        case call(CallID)
        case store(Int32)
        case field(FieldID)
        case keyedCell
    }

    /// A block, and the first node of its function whose tests count.
    private struct GuardedBlock: Hashable {
        let function: FunctionID
        let block: Int32
        let firstNode: NodeID
    }

    /// The sinks that a test can make safe.
    private static let guardedSinks: Set<SinkKind> = [.webContent, .script, .openURL, .filePath]
    private static let mostSteps = 12

    private let evaluator: Evaluator
    private let guards: Guards
    private let places: PlaceNamer
    private lazy var secureFields = findSecureFields()
    /// Many flows pass through the same few blocks.
    private var knownGuards: [GuardedBlock: Set<GuardKind>] = [:]

    init(evaluator: Evaluator, guards: Guards, places: PlaceNamer) {
        self.evaluator = evaluator
        self.guards = guards
        self.places = places
    }

    private var program: Program { evaluator.program }
    private var resolver: Resolver { evaluator.solvers.resolver }
    private var solver: Solver { evaluator.solvers.data }

    private func step(_ call: CallID) -> Flow.Step {
        let instruction = program.graph[call: call]
        let title =
            switch instruction.kind {
            case .return: "its result"
            case .named, .toSuper: program.callees[instruction.target].title
            case .direct, .indirect, .closure: "a function"
            }
        return Flow.Step(title: title, place: places.chain(of: call)[0])
    }

    private func step(entering function: FunctionID, title: String) -> Flow.Step {
        Flow.Step(title: title, place: places.place(program.frontEnd.address(of: function)))
    }

    func start(at leaf: Leaf) -> Start? {
        switch leaf {
        case .source(let kind, .call(let call), let treatments):
            var start = Start(source: kind, treatments: treatments, step: step(call), call: call)
            if kind == .input, program.callees[program.graph[call: call].target].isSelector {
                identifyField(&start, at: call)
            }
            return start
        case .source(let kind, .method(let function, let selector), let treatments):
            return Start(
                source: kind, treatments: treatments,
                step: step(entering: function, title: program.callees[selector].name))
        case .source(let kind, .field(let field), let treatments):
            return Start(
                source: kind, treatments: treatments, step: Flow.Step(title: program.types.title(of: field), place: nil)
            )
        case .source(let kind, .literal, let treatments):
            return Start(source: kind, treatments: treatments, step: Flow.Step(title: "a literal", place: nil))
        case .imported(let call, let treatments):
            let name = program.callees[program.graph[call: call].target].symbol
            return Start(origin: .result(of: name), treatments: treatments, step: step(call), call: call)
        case .entry(let function, let port, let treatments):
            let selector = program.selectors(of: function).first.map { program.callees[$0].name }
            guard let name = selector ?? program.frontEnd.exportedName(of: function) else { return nil }
            return Start(
                origin: .argument(of: name, port: port), treatments: treatments,
                step: step(entering: function, title: name))
        default: return nil
        }
    }

    /// A text field is a secure one if any code makes it so. Its outlets let a nib say the same.
    private func identifyField(_ start: inout Start, at call: CallID) {
        let identities = identities(ofReceiverOf: call)
        if identities.contains(where: secureFields.contains) { start.source = .password }
        for case .field(let id) in identities {
            guard let field = program.types.field(id) else { continue }
            start.outlets.append(
                Flow.Outlet(className: program.types[composite: field.owner].name.string, name: field.title))
        }
    }

    private func identities(ofReceiverOf call: CallID) -> [Leaf] {
        evaluator.solvers.targets.leaves(of: Place(side: .argument), at: call).filter {
            switch $0 {
            case .field, .allocation, .instance(_, _?): true
            default: false
            }
        }
    }

    private func findSecureFields() -> [Leaf] {
        (0..<CalleeID(program.callees.count)).filter { program.callees[$0].summary.secures }.flatMap(program.sends)
            .filter { program.graph.argument(2, of: $0)?.number != 0 }.flatMap(identities)
    }

    /// The cursors run from the source to the sink, one for each goal on the way.
    func flow(from start: Start, through cursors: [Solver.Cursor], to end: FlowSearch.End) -> Flow {
        let waypoints = cursors.flatMap(waypoints)
        var flow = flow(to: end, first: start.step)
        (flow.source, flow.origin, flow.treatments, flow.outlets) = (
            start.source, start.origin, start.treatments, start.outlets
        )
        var steps: [Flow.Step] = []
        for waypoint in waypoints {
            if case .call(let call) = waypoint, call == start.call || call == end.call { continue }
            if let step = step(at: waypoint, of: &flow), step.title != (steps.last ?? start.step).title {
                steps.append(step)
            }
        }
        let shown =
            steps.count > Self.mostSteps
            ? steps.prefix(Self.mostSteps / 2) + steps.suffix(Self.mostSteps / 2) : steps[...]
        flow.steps.insert(contentsOf: shown, at: 1)
        if end.kind.map(Self.guardedSinks.contains) != false {
            flow.guards = guardKinds(along: waypoints + [.call(end.call)], sinceExtraction: end.kind != .filePath)
        }
        return flow
    }

    /// A key that is built into the code.
    func constantFlow(to end: FlowSearch.End) -> Flow? {
        guard let place = end.place, evaluator.evaluate(place, at: end.call).constantData?.isEmpty == false else {
            return nil
        }
        var flow = flow(to: end, first: Flow.Step(title: "a literal", place: nil))
        flow.source = .constant
        return flow
    }

    private func flow(to end: FlowSearch.End, first: Flow.Step) -> Flow {
        let last = step(end.call)
        var flow = Flow(
            sink: end.kind, destination: end.boundary, steps: [first, last], place: places.chain(of: end.call)[0],
            api: last.title)
        flow.label = end.knownLabel ?? end.label.map { evaluator.evaluate($0, at: end.call) } ?? .unknown
        flow.passedCalls = Set(places.chain(of: end.call).map(\.address))
        if [.url, .openURL, .webContent, .log].contains(end.kind), var place = end.place {
            place.member = nil
            flow.content = evaluator.evaluate(place, at: end.call)
        }
        return flow
    }

    private func waypoints(from cursor: Solver.Cursor) -> [Waypoint] {
        var found: [Waypoint] = []
        var (fact, crossing) = (cursor.fact, cursor.crossing)
        while true {
            if crossing != Solver.Cursor.nothing { found.append(crossing >= 0 ? .call(crossing) : .store(~crossing)) }
            guard fact >= 0 else { break }
            (fact, crossing) = solver.predecessors[Int(fact)]
        }
        let goal = solver.goals.keys[Int(cursor.goal)]
        if goal.kind == .keyedCell {
            found.append(resolver.keyedCells?[goal.subject].field.map(Waypoint.field) ?? .keyedCell)
        } else if goal.kind == .cell, let (step, _) = solver.paths.split(goal.path) {
            found.append(Location.field(at: UInt64(bitPattern: step.offset)).map(Waypoint.field) ?? .keyedCell)
        }
        return found
    }

    /// Nil for what a reader would not look for.
    private func step(at waypoint: Waypoint, of flow: inout Flow) -> Flow.Step? {
        switch waypoint {
        case .store: return nil
        case .keyedCell:
            flow.isDirect = false
            return nil
        case .field(let field):
            flow.isDirect = false
            return Flow.Step(title: program.types.title(of: field), place: nil)
        case .call(let call):
            let instruction = program.graph[call: call]
            let targets = resolver.targets(of: call)
            if !targets.functions.isEmpty {
                flow.passedCalls.formUnion([instruction.address, instruction.inlinedAt, instruction.outerAddress])
            }
            if instruction.kind == .closure {
                if asksUser(instruction.function) { flow.isDirect = false }
                return Flow.Step(title: "a closure", place: places.chain(of: call)[0])
            }
            if targets.functions.count > 1 || (targets.summary?.isAssumed == true && targets.functions.isEmpty) {
                flow.isCertain = false
            }
            if let summary = targets.summary, instruction.kind == .named {
                let kinds = Set(summary.transfers.map(\.kind))
                let isPlumbing =
                    program.callees[instruction.target].isPlumbing || summary.isPlumbing && !summary.isAssumed
                if kinds.contains(.appends) || !(isPlumbing || kinds.contains(.converts)) { flow.isUnchanged = false }
            }
            if let function = targets.functions.first, targets.summary == nil {
                return places.function(function).name.map { Flow.Step(title: $0, place: places.chain(of: call)[0]) }
            }
            guard instruction.kind == .named, evaluator.source(call).isTelling, targets.summary?.isPlumbing != true
            else { return nil }
            return step(call)
        }
    }

    private func asksUser(_ function: FunctionID) -> Bool {
        program.graph.functions[Int(function)].calls.contains { call in
            program.graph[call: call].kind == .named && resolver.targets(of: call).summary?.prompts == true
        }
    }

    /// Only the tests after the last part was taken out of the data are about what reaches the sink.
    private func guardKinds(along waypoints: [Waypoint], sinceExtraction: Bool) -> Set<GuardKind> {
        let extraction = waypoints.lastIndex {
            if sinceExtraction, case .call(let call) = $0 {
                resolver.targets(of: call).summary?.extracts == true
            } else {
                false
            }
        }
        var first: (function: FunctionID, node: NodeID)?
        if case .call(let call)? = extraction.map({ waypoints[$0] }) {
            first = (program.graph[call: call].function, program.graph[call: call].firstResult)
        }
        func guarded(_ block: Int32, in function: FunctionID) -> GuardedBlock {
            GuardedBlock(
                function: function, block: block, firstNode: first?.function == function ? first?.node ?? 0 : 0)
        }
        let blocks = waypoints[(extraction.map { $0 + 1 } ?? 0)...].compactMap { waypoint -> GuardedBlock? in
            switch waypoint {
            case .call(let call): guarded(program.graph[call: call].block, in: program.graph[call: call].function)
            case .store(let index):
                guarded(program.graph.stores[Int(index)].block, in: program.graph.stores[Int(index)].function)
            case .field, .keyedCell: nil
            }
        }
        return blocks.uniqued().suffix(2 * Self.mostSteps).reduce(into: []) { $0.formUnion(guardKinds(before: $1)) }
    }

    private func guardKinds(before place: GuardedBlock) -> Set<GuardKind> {
        if let known = knownGuards[place] { return known }
        var kinds: Set<GuardKind> = []
        if place.block != 0, testsGuard(place.function) {
            let approach = guards.approach(to: place.block, in: place.function, after: place.firstNode)
            let tested = approach.edges.reduce(into: Set<GuardKind>()) { $0.formUnion($1.branch?.establishes ?? []) }
            kinds = tested.filter(approach.isGuarded)
        }
        knownGuards[place] = kinds
        return kinds
    }

    /// Reading a function's tests costs much, and most functions compare nothing.
    private func testsGuard(_ function: FunctionID) -> Bool {
        program.graph.functions[Int(function)].calls.contains { call in
            let instruction = program.graph[call: call]
            guard instruction.kind == .named else { return instruction.kind == .direct }
            let callee = program.callees[instruction.target]
            return callee.summary.compares || callee.summary.guardKind != nil || callee.isSelector
        }
    }
}
