/// Where Hermes keeps the variables that closures share. An environment is a node, and each of its slots a variable.
struct Environments {
    private var parents: [Node: Node] = [:]
    private var slots: [Int: Node] = [:]
    /// V1 keeps environments in the slots of others, and may load one before the store is seen.
    private var held: [Node: Node] = [:]
    private var replacements: [Node: Node] = [:]

    mutating func make(within parent: Node, in graph: inout ScriptGraph) -> Node {
        let environment = graph.add(.unknown)
        parents[environment] = resolve(parent, in: &graph)
        return environment
    }

    mutating func ancestor(of start: Node, levels: Int, in graph: inout ScriptGraph) -> Node {
        var environment = resolve(start, in: &graph)
        for _ in 0..<levels { environment = parents[environment].map { replacements[$0] ?? $0 } ?? ScriptGraph.unknown }
        return environment
    }

    mutating func load(slot: Int, of environment: Node, in graph: inout ScriptGraph) -> Node {
        let holder = resolve(environment, in: &graph)
        guard holder != ScriptGraph.unknown else { return ScriptGraph.unknown }
        let key = Int(holder) << 16 | slot
        if let known = slots[key] { return known }
        let variable = graph.add(.variable)
        slots[key] = variable
        return variable
    }

    mutating func store(_ value: Node, slot: Int, of environment: Node, in graph: inout ScriptGraph) {
        let variable = load(slot: slot, of: environment, in: &graph)
        guard variable != ScriptGraph.unknown else { return }
        guard graph[value].kind == .unknown, let parent = parents[value] else {
            return graph.assign(value, to: variable)
        }
        if let placeholder = held[variable], placeholder != value {
            replacements[value] = placeholder
            parents[placeholder] = parent
        } else {
            held[variable] = value
        }
    }

    /// The environment that a register holds, or the unknown node.
    private mutating func resolve(_ value: Node, in graph: inout ScriptGraph) -> Node {
        var node = value
        // The last to arrive where paths meet.
        for _ in 0..<64 where graph[node].kind == .either { node = graph[node].second }
        switch graph[node].kind {
        case .unknown: return replacements.isEmpty ? node : replacements[node] ?? node
        case .variable:
            let environment = held[node] ?? graph.add(.unknown)
            held[node] = environment
            return environment
        default: return ScriptGraph.unknown
        }
    }
}
