import JavaScript

/// The first few nodes that a value can be: objects, functions and constants, or else the nodes at which nothing more is
/// known, which then stand for an object of their own.
struct Definitions: RandomAccessCollection {
    private var nodes = SIMD8<Node>()
    private(set) var endIndex = 0

    init() {}
    init(_ node: Node) { insert(node) }

    var startIndex: Int { 0 }
    subscript(index: Int) -> Node { nodes[index] }

    mutating func insert(_ node: Node) {
        guard endIndex < nodes.scalarCount, !contains(node) else { return }
        nodes[endIndex] = node
        endIndex += 1
    }

    mutating func formUnion(_ other: Definitions) { for node in other { insert(node) } }
}

/// Answers "which object or function is this?", on demand and once for each node. It does not look into libraries.
final class Resolver {
    private static let deepest = 64
    /// Of the values that are stored under one name.
    private static let mostStored = 16
    private static let unvisited: Int32 = -1
    private static let empty: Int32 = -2

    // Checking each access to the busiest properties at run time would cost a tenth of the analysis.
    @exclusivity(unchecked) var graph: ScriptGraph
    let names: StringPool
    let words: Vocabulary
    let modules: Modules
    let authorship: Authorship
    let models: ModelIndex
    @exclusivity(unchecked) var heap: Heap
    /// The object that each method is a property of.
    var holders: [FunctionID: Node] = [:]
    /// The modelled calls.
    @exclusivity(unchecked) var apis: [Node: ModelledCall] = [:]

    /// For each node: its one definition, or below `empty` a place in `lists`.
    @exclusivity(unchecked) private var answers: [Int32] = []
    @exclusivity(unchecked) private var lists: [Definitions] = []
    /// The first read of a property of which no value is known stands for all such reads.
    @exclusivity(unchecked) private var firstReads: [Int: Node] = [:]
    @exclusivity(unchecked) private var depth = 0
    /// All parts of the analysis draw on it.
    @exclusivity(unchecked) var stepsLeft: Int

    init(_ script: LiftedScript, isHandWritten: Bool) {
        modules = Modules(script.graph, names: script.names, words: script.words)
        authorship = Authorship(script, modules: modules, isHandWritten: isHandWritten)
        var names = script.names
        models = ModelIndex(names: &names)
        (graph, self.names, words) = (script.graph, names, script.words)
        heap = Heap(nodeCount: script.graph.nodes.count, writeCount: script.graph.writes.count)
        stepsLeft = 500_000 + 8 * script.graph.nodes.count
        answers.reserveCapacity(2 * graph.nodes.count)
        lists.reserveCapacity(graph.nodes.count / 4)
        forget()
    }

    /// For when more has been stored in the heap.
    func forget() {
        answers.removeAll(keepingCapacity: true)
        answers += repeatElement(Self.unvisited, count: graph.nodes.count)
        lists.removeAll(keepingCapacity: true)
    }

    func definitions(of node: Node) -> Definitions {
        switch graph[node].kind {
        case .nothing: return Definitions()
        case .variable, .global, .either, .parameter, .this, .read, .element, .call, .construct: break
        default: return Definitions(node)
        }
        if node >= answers.count { answers += repeatElement(Self.unvisited, count: graph.nodes.count - answers.count) }
        let known = answers[Int(node)]
        if known >= 0 { return Definitions(known) }
        if known == Self.empty { return Definitions() }
        if known != Self.unvisited { return lists[Int(Self.empty - 1 - known)] }
        guard depth < Self.deepest, stepsLeft > 0 else { return Definitions(node) }

        // A cycle adds nothing.
        answers[Int(node)] = Self.empty
        depth += 1
        stepsLeft -= 1
        var found = resolve(node)
        depth -= 1
        if found.isEmpty { found.insert(node) }
        if found.count > 1 { lists.append(found) }
        answers[Int(node)] = found.count == 1 ? found[0] : Self.empty - Int32(lists.count)
        return found
    }

    private func resolve(_ node: Node) -> Definitions {
        let record = graph[node]
        var found = Definitions()
        switch record.kind {
        case .variable, .global:
            if record.kind == .global, models.knows(record.first) { found.insert(node) }
            if record.second >= 0 { found.formUnion(definitions(of: record.second)) }
        case .either:
            found = definitions(of: record.first)
            found.formUnion(definitions(of: record.second))
        case .parameter:
            let role = modules.role(of: record)
            if role == .module || role == .exports { found.insert(graph[function: record.first].node) }
        case .this:
            if let holder = holders[record.first] { found = definitions(of: holder) }
            found.insert(graph[function: record.first].node)
        case .read, .element:
            let name = record.kind == .read ? record.second : text(of: record.second) ?? .anyKey
            guard name != .anyKey else { break }
            for object in definitions(of: record.first) { found.formUnion(member(name, of: object, readAt: node)) }
        default: found = result(of: node)
        }
        return found
    }

    /// The string that a value always is.
    func text(of node: Node) -> Name? {
        let found = definitions(of: node)
        return found.count == 1 && graph[found[0]].kind == .text ? graph[found[0]].first : nil
    }

    /// Whether reading this property gives the object itself.
    func isView(_ name: Name, of object: Node) -> Bool {
        if name == words.default { return heap.entries(of: object, named: name).isEmpty }
        return words.views.contains(name) || (name == words.exports && graph[object].kind == .function)
    }

    private func member(_ name: Name, of object: Node, readAt reader: Node) -> Definitions {
        var found = stored(name, in: object)
        if isView(name, of: object) { found.insert(object) }
        guard object > ScriptGraph.false, !graph[object].isConstant else { return found }
        let key = Heap.key(object, name)
        if let first = firstReads[key] {
            found.insert(first)
        } else if found.isEmpty {
            firstReads[key] = reader
            found.insert(reader)
        }
        return found
    }

    func stored(_ name: Name, in object: Node, inherited levels: Int = 3) -> Definitions {
        var found = Definitions()
        stepsLeft -= 1
        guard stepsLeft > 0 else { return found }
        if let item = item(name, of: object) { found = definitions(of: item) }
        for entry in heap.entries(of: object, named: name).prefix(Self.mostStored) {
            found.formUnion(definitions(of: entry.value))
        }
        guard found.isEmpty, levels > 0 else { return found }
        for entry in heap.entries(of: object, named: .spread).prefix(Self.mostStored) {
            for parent in definitions(of: entry.value) {
                found.formUnion(stored(name, in: parent, inherited: levels - 1))
            }
        }
        return found
    }

    func item(_ name: Name, of array: Node) -> Node? {
        graph[array].kind == .array ? words.indices.firstIndex(of: name).map { graph.operand($0, of: array) } : nil
    }

    /// The functions that a value can be, apart from modules and those of libraries.
    func functions(_ node: Node) -> [FunctionID] {
        definitions(of: node).compactMap { isOwnFunction($0) ? graph[$0].first : nil }
    }

    func isOwnFunction(_ node: Node) -> Bool {
        graph[node].kind == .function && !authorship.isLibrary(graph[node].first)
            && !modules.contains(graph[node].first)
    }

    func module(requiredBy call: Node) -> FunctionID? {
        // Asking the modules copies the graph's arrays, and few calls are of a parameter.
        guard graph[graph.following(graph[call].first)].kind == .parameter else { return nil }
        return modules.required(by: call, in: graph, names: names)
    }

    func exports(of module: FunctionID) -> Definitions {
        let node = graph[function: module].node
        var found = stored(words.exports, in: node)
        found.insert(node)
        return found
    }

    private func result(of call: Node) -> Definitions {
        if let module = module(requiredBy: call) { return exports(of: module) }
        var found = Definitions()
        let passed = passedThrough(call)
        for value in passed { found.formUnion(definitions(of: value)) }
        guard passed.isEmpty else { return found }
        for function in definitions(of: graph[call].first) where isOwnFunction(function) {
            guard graph[call].kind == .call else {
                found.insert(function)
                continue
            }
            for returned in definitions(of: graph[function: graph[function].first].result) {
                let record = graph[returned]
                if record.kind == .parameter, record.first == graph[function].first {
                    found.formUnion(definitions(of: graph.argument(Int(record.second), of: call)))
                } else {
                    found.insert(returned)
                }
            }
        }
        return found
    }
}
