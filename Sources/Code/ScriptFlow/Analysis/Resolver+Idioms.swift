import JavaScript

// The helpers that compilers and bundlers write. Their names are minified away, so they are known by how they are called.
extension Resolver {
    /// The values that a call's result is, if a model or the shape of the call says so.
    func passedThrough(_ call: Node) -> Definitions {
        guard graph[call].kind == .call else { return Definitions() }
        var found = Definitions()
        if let api = api(of: call) {
            for model in api.models {
                guard case .returns(let accesses) = model.effect else { continue }
                for value in accesses.flatMap({ operands(at: $0, of: call) }) { found.insert(value) }
            }
            return found
        }
        let (count, first) = (graph.argumentCount(of: call), graph.argument(0, of: call))
        let callee = graph[graph[call].first]
        let name = callee.kind == .read && callee.second != words.default ? callee.second : .none

        if let body = asyncBody(of: call) { return Definitions(graph[function: body].result) }
        // asyncToGenerator(function* () {…})
        if count == 1, isGenerator(first) || name == words.mark { return Definitions(first) }
        if count == 2, isMemberList(graph.argument(1, of: call)) { return Definitions(first) }
        if count == 3, isMemberList(graph.argument(1, of: call)) || isMemberList(graph.argument(2, of: call)) {
            return Definitions(first)
        }
        // interopRequireDefault(require(…))
        if count >= 1, count <= 2, graph[first].kind == .call, isImport(first) { return Definitions(first) }
        guard name == .none else { return found }
        // slicedToArray(pair, 2)
        let length = graph[graph.argument(1, of: call)]
        if count == 2, length.kind == .integer, (1...8).contains(length.first), graph[first].isCall {
            return Definitions(first)
        }
        // objectSpread({}, first, second)
        if count >= 2, isMergeTarget(first) {
            for index in 0..<count { found.insert(graph.argument(index, of: call)) }
            return found
        }
        // callSuper(this, Class, arguments)
        let receiver = graph[first].kind == .this ? first : graph.receiver(of: call)
        return graph[receiver].kind == .this && graph[function: graph[receiver].first].node == superCaller(call)
            ? Definitions(receiver) : found
    }

    /// The body of an `async` function that a call runs at once: a generator, or Babel's state machine.
    func asyncBody(of call: Node) -> FunctionID? {
        let count = graph.argumentCount(of: call)
        let callee = graph[graph[call].first]
        let first = graph[graph.argument(0, of: call)]
        if callee.kind == .read, callee.second == words.wrap || callee.second == words.async, first.kind == .function,
            count > 1
        {
            return first.first
        }
        guard count == 3 || count == 4 else { return nil }
        return [0, count - 1].map { graph.argument($0, of: call) }.first(where: isGenerator).map { graph[$0].first }
    }

    private func isImport(_ call: Node) -> Bool { module(requiredBy: call) != nil }

    private func isGenerator(_ node: Node) -> Bool {
        let record = graph[node]
        if record.kind == .call, graph[record.first].kind == .read { return graph[record.first].second == words.mark }
        return record.kind == .function && graph[function: record.first].isGenerator
    }

    /// The constructor that a call lies in, unless it calls a function that is known.
    private func superCaller(_ call: Node) -> Node? {
        let function = graph.function(of: call)
        return holders[function] == nil ? graph[function: function].node : nil
    }

    private func isMergeTarget(_ start: Node) -> Bool {
        var node = start
        for _ in 0..<8 where graph[node].kind == .call { node = graph.argument(0, of: node) }
        return graph[node].kind == .object && heap.entries(of: node).isEmpty
    }

    /// The items of an array literal. Hermes writes those that are no constants one by one.
    func items(of array: Node) -> [Node] {
        graph[array].kind == .array ? graph.operands(of: array) + heap.entries(of: array).map(\.value) : []
    }

    /// `[{ key: "name", value: function () {…} }, …]`, from which Babel makes a class.
    func isMemberList(_ node: Node) -> Bool {
        guard graph[node].kind == .array else { return false }
        let item = heap.entries(of: node).first { _ in true }?.value ?? graph.operand(0, of: node)
        let definition = heap.entries(of: item).prefix(4).first { $0.name == words.value || $0.name == words.get }
        return definition.map { graph[$0.value].kind == .function } == true
            && !heap.entries(of: item, named: words.key).isEmpty
    }
}
