import Bytes

/// Reads the calls of watched APIs: their arguments, what is tested before them, and what becomes of their results.
final class CallReader {
    private static let mostUses = 32
    private static let mostClosures = 16

    private let evaluator: Evaluator
    private let guards: Guards
    private let places: PlaceNamer

    init(evaluator: Evaluator, guards: Guards, places: PlaceNamer) {
        self.evaluator = evaluator
        self.guards = guards
        self.places = places
    }

    private var program: Program { evaluator.program }
    private var resolver: Resolver { evaluator.solvers.resolver }

    /// One for each chain of callers that gives it arguments of its own.
    func read(_ call: CallID, of api: API, callers: [CallID] = []) -> [Call] {
        let callee = program.callees[program.graph[call: call].target]
        let functions = ([call] + callers).map { program.graph[call: $0].function }
        evaluator.context = zip(functions, callers).map { ($0, $1) }
        defer { evaluator.context = [] }
        var needsCaller = false
        let values = api.parameters.map { parameter -> Value in
            guard let place = parameter.place(in: callee.shape) else { return .unknown }
            let value = evaluator.evaluate(place, at: call)
            needsCaller = needsCaller || functions.last.map(evaluator.openFunctions.contains) == true
            return value
        }
        if needsCaller, callers.count < Bounds.callerDepth, let outermost = functions.last,
            !program.isWidelyUsed(program.frontEnd.address(of: outermost))
        {
            let further = resolver.namedCallers(of: outermost).filter {
                program.graph[call: $0].kind != .closure && !functions.contains(program.graph[call: $0].function)
            }
            if (1...Bounds.callersPerCall >> callers.count).contains(further.count) {
                return further.flatMap { read(call, of: api, callers: callers + [$0]) }
            }
        }
        let chain = places.chain(of: call) + callers.flatMap(places.chain)
        var result = Call(api: api, name: callee.name, parameterTypes: callee.parameterTypes, place: chain[0])
        result.callers = Array(chain.dropFirst())
        result.values = values
        if callee.isSelector, let receiver = callee.shape.receiver {
            result.receiver = evaluator.evaluate(receiver, at: call)
            // A closure that sets up a text field is given a new one each time, however its callers make them.
            if let node = program.graph.argument(receiver.port, of: call).flatMap({ $0.isNode ? $0.node : nil }),
                program.graph[node: node].kind == .parameter, callers.isEmpty
            {
                (result.receiver.identity, result.receiver.dependsOnParameter) = (Int(node), true)
            }
            result.receiverClasses = resolver.receiver(of: call).names(in: program.types)
        }
        result.isConditional = ([call] + callers).contains {
            guards.isConditional(program.graph[call: $0].block, in: program.graph[call: $0].function)
        }
        if api.tracksUses { trackUses(of: call, into: &result) }
        return [result]
    }

    private func approach(to call: CallID) -> Approach {
        guards.approach(to: program.graph[call: call].block, in: program.graph[call: call].function)
    }

    private func trackUses(of call: CallID, into result: inout Call) {
        let function = program.graph[call: call].function
        if result.api.tracksGuards { result.approaches = [approach(to: call)] }
        result.isResultTested = isTested(call)
        result.bitsTested = bitsTested(in: function, after: call)
        var carriers = [call]
        // Its own function, the closures that it makes, and the callers that it may return the result to.
        var family: [(function: FunctionID, makers: [CallID])] = [(function, [])]
        let callers = resolver.namedCallers(of: function).filter { program.graph[call: $0].kind != .closure }
        family += callers.prefix(4).map { (program.graph[call: $0].function, []) }
        var next = 0
        while next < family.count, result.uses.count < Self.mostUses {
            let (current, makers) = family[next]
            next += 1
            for later in program.graph.functions[Int(current)].calls where current != function || later > call {
                let instruction = program.graph[call: later]
                let isFollowed = instruction.kind == .closure || (instruction.kind == .direct && !makers.isEmpty)
                if isFollowed, family.count < Self.mostClosures,
                    !family.contains(where: { $0.function == instruction.target }),
                    program.lift(instruction.target)
                {
                    family.append((instruction.target, makers + [later]))
                }
                guard instruction.kind != .closure, instruction.kind != .return, result.uses.count < Self.mostUses,
                    let argument = argument(of: later, comingFrom: carriers)
                else { continue }
                carriers.append(later)
                var use = use(later)
                if result.api.tracksGuards {
                    use.arguments = (0..<4).map { evaluator.evaluate(Place(side: .argument, port: $0), at: later) }
                    use.approaches = [guards.approach(to: instruction, with: argument)] + makers.map(approach)
                }
                result.uses.append(use)
            }
        }
    }

    private func argument(of call: CallID, comingFrom carriers: [CallID]) -> Operand? {
        [0, 1, 2, 3, Port.context, Port.overflow].first { port in
            guard let operand = program.graph.argument(port, of: call), operand.isNode, isRead(port, by: call) else {
                return false
            }
            let isAddress = program.graph[node: operand.node].kind == .temporary
            let word = Evaluator.Word(operand: operand, step: isAddress ? .firstWord : nil, site: 0, isArgument: true)
            return evaluator.leaves(of: word).contains { comes($0, from: carriers) }
        }.flatMap { program.graph.argument($0, of: call) }
    }

    /// A function of the binary is given every register, and reads only some.
    private func isRead(_ port: Int, by call: CallID) -> Bool {
        let instruction = program.graph[call: call]
        guard port != Port.overflow else { return instruction.kind == .named }
        guard instruction.kind == .direct else { return instruction.kind != .indirect || port != Port.context }
        return resolver.reads(port, of: instruction.target)
    }

    private func comes(_ leaf: Leaf, from carriers: [CallID]) -> Bool {
        switch leaf {
        case .external(let call, _, _, _), .passed(let call), .specialised(let call): carriers.contains(call)
        default: false
        }
    }

    private func use(_ call: CallID) -> Call.Use {
        let instruction = program.graph[call: call]
        let isNamed = instruction.kind == .named || instruction.kind == .toSuper
        return Call.Use(
            name: isNamed ? program.callees[instruction.target].name : "", isIndirect: instruction.kind == .indirect,
            target: instruction.kind == .direct ? program.frontEnd.address(of: instruction.target) : nil,
            address: instruction.address, isResultTested: isTested(call))
    }

    /// Whether a branch or a selection of its function depends on its result.
    private func isTested(_ call: CallID) -> Bool {
        let graph = program.graph
        let body = graph.functions[Int(graph[call: call].function)]
        var pending = body.edges.map { graph.edges[Int($0)].condition }
        pending += body.nodes.filter { graph[node: $0].kind == .select }.map { graph.operand(2, of: $0) }
        pending += body.nodes.filter { graph[node: $0].kind == .operation && graph[node: $0].operation == .equal }.map {
            Operand(node: $0)
        }
        var seen: Set<NodeID> = []
        while let operand = pending.popLast() {
            guard operand.isNode, seen.insert(operand.node).inserted else { continue }
            let node = graph[node: operand.node]
            if node.kind == .result, node.first == call { return true }
            if node.kind != .load { pending += (0..<node.operandCount).map { graph.operand($0, of: operand.node) } }
        }
        return false
    }

    private func bitsTested(in function: FunctionID, after call: CallID) -> UInt64 {
        let graph = program.graph
        let later = graph[call: call].firstResult..<graph.functions[Int(function)].nodes.upperBound
        return later.prefix(64).reduce(0) { bits, id in
            guard graph[node: id].kind == .operation, let number = graph.operand(1, of: id).number else { return bits }
            switch graph[node: id].operation {
            case .and where number.nonzeroBitCount == 1: return bits | UInt64(bitPattern: number)
            case .shiftRight: return bits | 1 &<< UInt64(truncatingIfNeeded: number)
            default: return bits
            }
        }
    }
}
