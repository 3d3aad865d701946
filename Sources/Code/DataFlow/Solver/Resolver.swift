import Bytes
import Text

/// The call graph, as far as the solvers below a given one can work it out.
final class Resolver {
    /// What a call may run.
    final class Targets {
        let functions: [FunctionID]
        /// For an import, or a method of another image.
        let summary: Summary?
        let isUnresolved: Bool

        init(functions: [FunctionID] = [], summary: Summary? = nil, isUnresolved: Bool = false) {
            self.functions = functions
            self.summary = summary
            self.isUnresolved = isUnresolved
        }
    }

    /// The ways in which a function is called through its address.
    struct PointerCallers {
        var calls: [CallID] = []
        /// The imports that are given it, and call it back.
        var callbacks: [(call: CallID, summary: Summary, closurePort: Int)] = []
    }

    private static let blockCode = Step(offset: 16, length: 8)

    let program: Program
    /// Nil for the lowest solver, which has only what a function itself shows.
    let classes: ClassFinder?
    let fields: FieldIndex?
    var keyedCells: KeyedCells?
    /// Finds what a pointer may be.
    private let pointers: Solver?
    @exclusivity(unchecked) private var knownTargets = DenseMap<Targets>()
    @exclusivity(unchecked) private var knownCallers = IntegerMap<[CallID]>()
    private var pointerCallers = IntegerMap<PointerCallers>()
    @exclusivity(unchecked) private var writes: WriteFinder?
    private var indexed = IntegerSet()

    init(_ program: Program, classes: ClassFinder? = nil, fields: FieldIndex? = nil, pointers: Solver? = nil) {
        self.program = program
        self.classes = classes
        self.fields = fields
        self.pointers = pointers
    }

    func targets(of call: CallID) -> Targets {
        if let known = knownTargets[call] { return known }
        let instruction = program.graph[call: call]
        let found: Targets =
            switch instruction.kind {
            case .direct, .closure: Targets(functions: [instruction.target])
            case .return: Targets()
            // Without types, the search for what a C pointer or a C++ table holds goes everywhere and finds little.
            case .indirect where program.graph.functions[Int(instruction.function)].isPlainC:
                Targets(isUnresolved: true)
            case .indirect: targets(through: instruction.pointer)
            case .named, .toSuper:
                program.callees[instruction.target].isSelector
                    ? targets(ofMessage: call) : Targets(summary: program.callees[instruction.target].summary)
            }
        knownTargets.insert(found, for: call)
        return found
    }

    private func targets(through pointer: Operand) -> Targets {
        guard let leaves = pointers?.leaves(of: pointer) else { return Targets(isUnresolved: true) }
        let functions = functions(among: leaves)
        guard functions.count <= Bounds.callTargets else { return Targets(isUnresolved: true) }
        return Targets(functions: functions, isUnresolved: functions.isEmpty)
    }

    private func functions(among leaves: [Leaf]) -> [FunctionID] {
        leaves.compactMap { leaf -> FunctionID? in
            guard case .constant(let value, _) = leaf else { return nil }
            return value.address.flatMap(program.frontEnd.function(calledThrough:))
        }.uniqued()
    }

    private func targets(ofMessage call: CallID) -> Targets {
        let instruction = program.graph[call: call]
        let (callee, types) = (program.callees[instruction.target], program.types)
        let implementers = types.implementers(ofSelectorAt: callee.selectorAddress)
        let methods = implementers.all
        guard !methods.isEmpty || !callee.classSummaries.isEmpty else { return Targets(summary: callee.summary) }
        let receiver = receiver(of: call)
        let summary = callee.classSummaries.first { $0.receivers.contains(where: receiver.names(in: types).contains) }
        let fallback = receiver.isUnknown ? callee.classSummaries.first { $0.receivers.contains("?") } : nil
        var chosen: [MethodIndex.Method] = []
        var isForeign = !receiver.foreign.isEmpty
        for type in receiver.local {
            let above = types.ancestors(of: type).dropFirst(instruction.kind == .toSuper ? 1 : 0)
            let inherited = above.lazy.compactMap {
                implementers.methods(of: [$0], isClassMethod: receiver.isClass).first
            }.first
            let below = instruction.kind == .toSuper ? [] : types.descendants(of: type).dropFirst()
            chosen += [inherited].compactMap { $0 } + implementers.methods(of: below, isClassMethod: receiver.isClass)
            isForeign = isForeign || inherited == nil
        }
        let categories = isForeign ? implementers.ofForeignClasses : []
        chosen += categories
        var isUnresolved = false
        if receiver.isUnknown {
            isUnresolved = methods.count > Bounds.untypedMessageTargets
            chosen = isUnresolved || callee.isInitialiser ? [] : methods
            isForeign = chosen.isEmpty || callee.hasModels
        }
        return Targets(
            functions: chosen.compactMap { program.frontEnd.function(calledThrough: $0.address) }.uniqued(),
            summary: summary ?? (isForeign && categories.isEmpty ? fallback ?? callee.summary : nil),
            isUnresolved: isUnresolved && !callee.hasModels && !callee.isInitialiser)
    }

    func receiver(of call: CallID) -> ClassFinder.Classes {
        guard let operand = program.graph.argument(0, of: call) else { return ClassFinder.Classes() }
        if let classes { return classes.classes(of: operand) }
        let evident = operand.isNode ? evidentTypes(of: operand.node, program.graph[node: operand.node]) : []
        let leaves = operand.isNode ? evident.map { Leaf.instance($0, allocation: nil) } : [.constant(operand, site: 0)]
        return ClassFinder.Classes(leaves, in: program)
    }

    /// The types that a node has by what it is: `self`, or a new instance.
    func evidentTypes(of id: NodeID, _ node: Node) -> [CompositeID] {
        switch node.kind {
        case .parameter where node.detail == 0 || node.detail == Port.context:
            program.receivers(of: node.function, port: Int(node.detail))
        case .allocation:
            classObjects(in: program.graph.operand(0, of: id), depth: 0)
        default: []
        }
    }

    private func classObjects(in operand: Operand, depth: Int) -> [CompositeID] {
        if let address = operand.address { return program.types.classObject(at: address).map { [$0] } ?? [] }
        guard depth < 3, operand.isNode, program.graph[node: operand.node].kind.isMerge else {
            return []
        }
        return (0..<2).flatMap { classObjects(in: program.graph.operand($0, of: operand.node), depth: depth + 1) }
    }

    /// The classes of a pointer, if it is never anything but an instance of one.
    func onlyClasses(of id: NodeID) -> [CompositeID]? {
        let node = program.graph[node: id]
        guard let classes, node.kind != .temporary, node.kind != .allocation,
            !program.graph.functions[Int(node.function)].isPlainC
        else { return nil }
        // A summary stays in terms of its parameter.
        guard node.kind != .parameter else { return nil }
        return classes.onlyClasses(of: id)
    }

    /// The calls that name it, by its address or by its selector, and the places that make a closure of it.
    func namedCallers(of function: FunctionID) -> [CallID] {
        if let known = knownCallers[UInt64(function)] { return known }
        let sends = program.selectors(of: function).flatMap(program.sends).filter {
            targets(of: $0).functions.contains(function)
        }
        let callers = program.calls(into: function) + sends
        knownCallers.insert(callers, for: UInt64(function))
        return callers
    }

    func isMadeIntoClosure(_ function: FunctionID) -> Bool {
        program.calls(into: function).contains { program.graph[call: $0].kind == .closure }
    }

    func isClosure(_ function: FunctionID, contextPort port: Int) -> Bool {
        (port == 0 || port == Port.context)
            && program.calls(into: function).contains {
                program.graph[call: $0].kind == .closure && program.graph[call: $0].has(port)
            }
    }

    /// Whether an object is the context of a closure, or is given to a function of the binary.
    func isContext(_ id: NodeID) -> Bool {
        program.containsUse(of: id) { use in
            guard use.kind == .argument else { return false }
            return program.graph[call: use.index].kind == .closure || program.graph[call: use.index].kind == .direct
        }
    }

    /// What a closure writes through its context is seen where it is made. A thunk that many closures share would
    /// otherwise let each of them write into the others' contexts.
    func writers(among targets: Targets, through port: Int, at call: CallID) -> [FunctionID] {
        guard program.graph[call: call].kind == .indirect else { return targets.functions }
        return targets.functions.filter { !isClosure($0, contextPort: port) }
    }

    func isWritten(through node: NodeID) -> Bool {
        if let known = writes?.known(node) { return known }
        // It asks this resolver for the targets of calls meanwhile.
        var finder = writes.take() ?? WriteFinder()
        defer { writes = finder }
        return finder.isWritten(through: node, self)
    }

    func mayWrite(through port: Int, of function: FunctionID) -> Bool {
        guard program.frontEnd.role(of: function) != .sort else { return false }
        guard program.lift(function), let parameter = program.graph.parameter(port, of: function) else { return true }
        return isWritten(through: parameter)
    }

    func reads(_ port: Int, of function: FunctionID) -> Bool {
        guard program.lift(function), let parameter = program.graph.parameter(port, of: function) else { return true }
        return program.graph[node: parameter].isUsed
    }

    /// Whether another binary of the app may call it.
    func isEntry(_ function: FunctionID) -> Bool {
        program.isLibrary
            && (program.frontEnd.exportedName(of: function) != nil || !program.selectors(of: function).isEmpty)
    }

    /// Whether it goes to another binary of the app, of which there is no model.
    func leavesBinary(_ call: CallID) -> Bool {
        let instruction = program.graph[call: call]
        guard instruction.kind == .named, program.callees.hasBundledImports else { return false }
        let callee = program.callees[instruction.target]
        guard !callee.hasModels else { return false }
        guard callee.isSelector else { return callee.isBundled }
        return receiver(of: call).names(in: program.types).contains(where: program.callees.isBundled)
    }

    /// The functions that an argument of an import may be.
    func closures(_ place: Place, at call: CallID) -> [FunctionID] {
        guard let pointers, let operand = program.graph.argument(place.closurePort, of: call) else { return [] }
        switch place.closureForm {
        case .pair: return Array(functions(among: pointers.leaves(of: operand)).prefix(Bounds.callTargets))
        case .block:
            return Array(
                functions(among: pointers.leaves(of: operand, along: [Self.blockCode])).prefix(Bounds.callTargets))
        case .selector:
            let methods = operand.address.map(program.types.implementers(ofSelectorAt:))?.all ?? []
            return methods.prefix(Bounds.callTargets).compactMap {
                program.frontEnd.function(calledThrough: $0.address)
            }
        }
    }

    func pointerCallers(of function: FunctionID) -> PointerCallers {
        guard pointers != nil else { return PointerCallers() }
        if program.scope == .onDemand {
            for call in program.calls(into: function) where program.graph[call: call].kind == .closure {
                indexCalls(in: program.graph[call: call].function)
            }
        } else if indexed.isEmpty {
            for function in program.lifted where !program.graph.functions[Int(function)].isPlainC {
                indexCalls(in: function)
            }
        }
        return pointerCallers[UInt64(function)] ?? PointerCallers()
    }

    private func indexCalls(in function: FunctionID) {
        guard indexed.insert(UInt64(function)) else { return }
        for call in program.graph.functions[Int(function)].calls {
            let instruction = program.graph[call: call]
            if instruction.kind == .indirect {
                for target in targets(of: call).functions {
                    pointerCallers[UInt64(target), default: PointerCallers()].calls.append(call)
                }
            } else if instruction.kind == .named, program.callees[instruction.target].takesClosure,
                let summary = targets(of: call).summary
            {
                for place in summary.outputs.filter({ $0.side == .closureParameter }).uniqued(by: \.closurePort) {
                    for target in closures(place, at: call) {
                        pointerCallers[UInt64(target), default: PointerCallers()].callbacks.append(
                            (call, summary, place.closurePort))
                    }
                }
            }
        }
    }
}
