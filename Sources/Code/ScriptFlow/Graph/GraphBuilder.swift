import JavaScript

/// What both front ends build their graph with. It writes in one way what a script can say in several.
struct GraphBuilder {
    /// How many parameters `apply(this, arguments)` is taken to pass on.
    private static let forwardedCount: Int32 = 6

    var graph: ScriptGraph
    let words: Vocabulary
    /// What the current function last returned, if it may be an `async` function compiled to a state machine.
    var lastReturned = ScriptGraph.nothing
    private var globals: [Name: Node] = [:]

    init(forBytes count: Int, names: inout StringPool) {
        graph = ScriptGraph(forBytes: count)
        words = Vocabulary(&names)
        for name in words.windows { globals[name] = ScriptGraph.globalObject }
    }

    mutating func global(_ name: Name) -> Node {
        if let known = globals[name] { return known }
        let node = graph.add(.global, name)
        globals[name] = node
        return node
    }

    mutating func read(_ name: Name, of object: Node) -> Node {
        if object == ScriptGraph.globalObject { return global(name) }
        let record = graph[object]
        if record.kind == .arguments, let index = words.indices.firstIndex(of: name) {
            return graph.add(.parameter, record.first, Int32(index))
        }
        // Babel's state machine returns what it awaits, and goes on by reading the outcome from its context.
        if name == words.regeneratorSent || name == words.regeneratorValue, lastReturned != ScriptGraph.nothing,
            isFirstParameter(object), graph[lastReturned].isCall || name == words.regeneratorSent
        {
            return lastReturned
        }
        return graph.add(.read, object, name)
    }

    mutating func read(key: Node, of object: Node) -> Node {
        let name = name(ofKey: key)
        return name == .anyKey ? graph.add(.element, object, key) : read(name, of: object)
    }

    mutating func write(_ value: Node, named name: Name, to object: Node) {
        guard value != ScriptGraph.nothing, object > ScriptGraph.false else { return }
        if object == ScriptGraph.globalObject, name >= 0, case let variable = global(name), variable != object {
            graph.assign(value, to: variable)
        }
        if graph[value].kind == .function, graph[function: graph[value].first].name == .none, name >= 0 {
            graph.functions[Int(graph[value].first)].name = name
        }
        graph.writes.append(
            ScriptGraph.Write(
                object: object, name: name, value: value, function: graph.currentFunction,
                position: UInt32(clamping: graph.position)))
    }

    mutating func write(_ value: Node, key: Node, to object: Node) { write(value, named: name(ofKey: key), to: object) }

    /// What a getter returns.
    func result(of getter: Node) -> Node {
        graph[getter].kind == .function ? graph[function: graph[getter].first].result : ScriptGraph.nothing
    }

    mutating func either(_ first: Node, _ second: Node) -> Node {
        if first == second || second == ScriptGraph.nothing { return first }
        return first == ScriptGraph.nothing ? second : graph.add(.either, first, second)
    }

    mutating func compare(_ left: Node, _ right: Node) {
        let (value, text) = graph[left].kind == .text ? (right, left) : (left, right)
        guard graph[text].kind == .text, value > ScriptGraph.globalObject else { return }
        graph.comparisons.append(
            ScriptGraph.Comparison(
                value: value, text: text, function: graph.currentFunction, position: UInt32(clamping: graph.position)))
    }

    mutating func `return`(_ value: Node) {
        graph.assign(value, to: graph[function: graph.currentFunction].result)
        if value != ScriptGraph.nothing { lastReturned = value }
    }

    /// `operands` are the receiver and then the arguments.
    mutating func call(_ callee: Node, _ operands: ArraySlice<Node>) -> Node {
        let record = graph[callee]
        guard record.kind == .read, let receiver = operands.first else {
            return graph.add(.call, callee, operands: operands)
        }
        let arguments = operands.dropFirst()
        switch record.second {
        case words.call where !arguments.isEmpty:
            return graph.add(.call, record.first, operands: arguments)
        case words.apply where arguments.count == 2:
            return apply(record.first, to: arguments[arguments.endIndex - 1], receiver: arguments[arguments.startIndex])
        case words.concat where isText(receiver) || isGlobal(record.first, named: words.hermesInternal):
            return arguments.reduce(receiver) { graph.add(.sum, $0, $1) }
        case words.abrupt where arguments.count == 2:
            return arguments[arguments.endIndex - 1]
        default:
            return graph.add(.call, callee, operands: operands)
        }
    }

    mutating func apply(_ callee: Node, to list: Node, receiver: Node) -> Node {
        var operands = [receiver]
        if graph[list].kind == .arguments {
            let function = graph[list].first
            operands += (0..<Self.forwardedCount).map { graph.add(.parameter, function, $0) }
        } else {
            operands +=
                graph[list].kind == .array && graph.operandCount(of: list) > 0
                ? graph.operands(of: list, limit: 16) : [list]
        }
        return graph.add(.call, callee, operands: operands[...])
    }

    private func name(ofKey key: Node) -> Name {
        let record = graph[key]
        if record.kind == .integer, words.indices.indices.contains(Int(record.first)) {
            return words.indices[Int(record.first)]
        }
        return record.kind == .text ? record.first : .anyKey
    }

    private func isText(_ node: Node) -> Bool { graph[node].kind == .text || graph[node].kind == .sum }
    private func isGlobal(_ node: Node, named name: Name) -> Bool {
        graph[node].kind == .global && graph[node].first == name
    }

    private func isFirstParameter(_ node: Node) -> Bool {
        let record = graph[graph.following(node)]
        return record.kind == .parameter && record.first == graph.currentFunction && record.second == 0
    }
}
