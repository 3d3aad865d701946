import Text

/// Finds the literals that a link or a page's message is compared with, and the keys that are read from one.
struct RouteSearch {
    private static let caseSwitch = "Swift._findStringSwitchCase(cases:string:)"
    /// A `StaticString` has an address, a length and flags.
    private static let caseStride: Int64 = 24

    private let evaluator: Evaluator
    private let search: FlowSearch

    init(evaluator: Evaluator, tracer: FlowTracer) {
        self.evaluator = evaluator
        search = FlowSearch(evaluator: evaluator, tracer: tracer)
    }

    private var program: Program { evaluator.program }

    func run() -> [Flow] {
        for function in program.lifted where !program.graph.functions[Int(function)].isPlainC {
            for call in program.graph.functions[Int(function)].calls {
                let instruction = program.graph[call: call]
                if instruction.kind == .direct { considerSearch(call) }
                if instruction.kind == .named { consider(call, of: program.callees[instruction.target]) }
            }
        }
        search.run()
        return search.flows.filter { $0.source == .link || $0.source == .page }
    }

    /// Specialised for strings, a dictionary's search takes the key first and the dictionary as `self`. The part that
    /// hashes the key may have been inlined.
    private func considerSearch(_ call: CallID) {
        let instruction = program.graph[call: call]
        let functions = [
            instruction.target, program.frontEnd.function(containing: instruction.address) ?? instruction.target,
        ]
        guard program.graph.argument(1, of: call)?.isConstant == true,
            functions.contains(where: program.frontEnd.hashesString)
        else { return }
        addLookup(at: call, in: Place(side: .argument, port: Port.context), key: Place(side: .argument, count: 2))
    }

    private func consider(_ call: CallID, of callee: Callee) {
        if callee.summary.compares {
            search.addComparison(at: call, of: callee)
        } else if let key = callee.summary.namingArgument, let receiver = callee.shape.receiver {
            addLookup(at: call, in: receiver, key: key)
        } else if callee.name == Self.caseSwitch, let text = callee.shape.argument(1) {
            let cases = Value(collection: cases(ofSwitch: call).map(Value.init(text:)))
            search.add(FlowSearch.End(call: call, kind: .comparison, knownLabel: cases), reading: [text])
        }
    }

    private func addLookup(at call: CallID, in receiver: Place, key: Place) {
        let name = evaluator.evaluate(key, at: call)
        guard !name.texts.isEmpty else { return }
        search.add(FlowSearch.End(call: call, kind: .lookup, knownLabel: name), reading: [receiver])
    }

    /// The raw values of an enum, which an optimised build keeps in a static array.
    private func cases(ofSwitch call: CallID) -> [String] {
        let frontEnd = program.frontEnd
        guard let operand = program.graph.argument(0, of: call),
            case .constant(let array, _)? = evaluator.leaves(of: Evaluator.Word(operand: operand, site: 0)).first,
            let address = array.address, let count = frontEnd.initialValue(at: address &+ 16, size: 8).number
        else { return [] }
        return (0..<min(max(count, 0), Int64(Bounds.collectionItems))).compactMap { index in
            let element = address &+ UInt64(Step.arrayElements + Self.caseStride * index)
            guard let start = frontEnd.initialValue(at: element, size: 8).address else { return nil }
            return frontEnd.bytes(at: start, count: nil).map { String(decoding: $0, as: UTF8.self) }
        }
    }
}
