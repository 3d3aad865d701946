import DataFlow
import JavaScript

/// A part of a value, as it is during certain calls.
struct Query: Hashable {
    /// The properties that lead to the part, the first in the lowest lane.
    struct Path: Hashable {
        private var names = SIMD4<Name>(repeating: .none)

        var first: Name? { names[0] == .none ? nil : names[0] }
        var isEmpty: Bool { first == nil }
        var rest: Path { Path(names: SIMD4(names[1], names[2], names[3], .none)) }
        fileprivate var digest: Int { Int((names &* SIMD4(3, 1021, 65_537, 8_388_617)).wrappedSum()) }
        var all: [Name] { (0..<4).map { names[$0] }.filter { $0 != .none } }

        /// Nil if it would be too long.
        func prepending(_ name: Name) -> Path? {
            names[3] == .none ? Path(names: SIMD4(name, names[0], names[1], names[2])) : nil
        }
    }

    var node: Node
    var path = Path()
    /// A place in `Origins.frames`, or -1 outside any call.
    var frame: Int32 = -1

    /// One word, since each that is fed to a hasher takes as long as a step.
    var digest: Int { Int(node) &+ Int(frame) << 24 &+ path.digest << 32 }

    func hash(into hasher: inout Hasher) { hasher.combine(digest) }

    func moved(to node: Node, path: Path? = nil) -> Query { Query(node: node, path: path ?? self.path, frame: frame) }
}

/// Takes one step backwards from a value. Both the search for sources and the reading of constants are made of these.
final class Origins {
    enum Step {
        /// It is that value.
        case same(Query)
        /// It holds that value under a name.
        case holds(Query, Name)
        /// It is computed from that value, by the API of this title if there is one.
        case computed(Query, Treatments, String?)
        /// It is what this call passes, which is one of several that may.
        case passed(Query, CallIndex.Invocation)
        case source(SourceKind, String)
        /// It is looked up by this key.
        case named(Query, String)
        /// Nothing is known beyond here.
        case unknown
    }

    private struct Frame: Hashable {
        let invocation: CallIndex.Invocation
        let outer: Int32
        let depth: Int
    }

    private static let deepestCall = 6
    private static let mostCallers = 128
    private static let mostEntries = 64

    let resolver: Resolver
    let index: CallIndex
    private var frames: [Frame] = []
    private var frameNumbers: [Frame: Int32] = [:]
    private var steps: [Step] = []

    private var graph: ScriptGraph { _read { yield resolver.graph } }

    init(_ resolver: Resolver, index: CallIndex) {
        self.resolver = resolver
        self.index = index
    }

    /// Nil if the calls would be too deep.
    func frame(entering invocation: CallIndex.Invocation, from outer: Int32) -> Int32? {
        let frame = Frame(invocation: invocation, outer: outer, depth: outer < 0 ? 1 : frames[Int(outer)].depth + 1)
        guard frame.depth <= Self.deepestCall else { return nil }
        if let known = frameNumbers[frame] { return known }
        frames.append(frame)
        frameNumbers[frame] = Int32(frames.count - 1)
        return Int32(frames.count - 1)
    }

    func query(at access: ScriptModel.Access, from operand: Node, frame: Int32) -> Query? {
        var path = Query.Path()
        for member in access.members.reversed() {
            guard let longer = resolver.names.find(member).flatMap(path.prepending) else { return nil }
            path = longer
        }
        return Query(node: operand, path: path, frame: frame)
    }

    func steps(from query: Query) -> [Step] {
        steps = []
        let record = graph[query.node]
        switch record.kind {
        case .unknown, .nothing, .true, .false, .integer, .text, .globalObject, .arguments: break
        case .variable, .global:
            if record.second >= 0 { steps.append(.same(query.moved(to: record.second))) } else { addMembers(of: query) }
        case .either: steps = [.same(query.moved(to: record.first)), .same(query.moved(to: record.second))]
        case .sum:
            steps = [record.first, record.second].map { .computed(query.moved(to: $0, path: Query.Path()), [], nil) }
        case .object, .array, .function: addMembers(of: query)
        case .this:
            steps = query.path.isEmpty ? [] : resolver.definitions(of: query.node).map { .same(query.moved(to: $0)) }
        case .parameter: addArguments(for: query)
        case .read, .element: addRead(query)
        case .call, .construct: addResult(of: query)
        case .source: steps = [.source(index.sources[Int(record.first)].kind, index.sources[Int(record.first)].title)]
        }
        resolver.stepsLeft -= 1 + steps.count
        return steps
    }

    /// What is stored in the object that the query's node stands for.
    private func addMembers(of query: Query) {
        let object = query.node
        let isArray = graph[object].kind == .array
        guard let name = query.path.first, name != .anyKey else {
            guard graph[object].kind != .function else { return }
            let rest = query.path.rest
            for entry in resolver.heap.entries(of: object).prefix(Self.mostEntries) {
                let isWhole = entry.name == .spread
                steps.append(
                    isWhole
                        ? .same(query.moved(to: entry.value))
                        : query.path.isEmpty
                            ? .holds(query.moved(to: entry.value), entry.name)
                            : .same(query.moved(to: entry.value, path: rest)))
            }
            for index in 0..<(isArray ? min(graph.operandCount(of: object), Self.mostEntries) : 0) {
                let item = query.moved(to: graph.operand(index, of: object), path: rest)
                steps.append(query.path.isEmpty ? .holds(item, .anyKey) : .same(item))
            }
            return
        }
        let own = resolver.heap.entries(of: object, named: name)
        let values = own.prefix(Self.mostEntries).map(\.value) + [resolver.item(name, of: object)].compactMap { $0 }
        steps += values.map { .same(query.moved(to: $0, path: query.path.rest)) }
        if resolver.isView(name, of: object) { steps.append(.same(query.moved(to: object, path: query.path.rest))) }
        guard own.isEmpty else { return }
        steps += resolver.heap.entries(of: object, named: .spread).prefix(Self.mostEntries).map {
            .same(query.moved(to: $0.value))
        }
    }

    private func addRead(_ query: Query) {
        let record = graph[query.node]
        let name = record.kind == .read ? record.second : resolver.text(of: record.second) ?? .anyKey
        for model in resolver.api(named: name, on: record.first, isProperty: true, call: nil)?.models ?? [] {
            if case .opaque = model.effect { return }
            if case .source(let access, let kind) = model.effect, access.base == .result {
                return steps.append(.source(kind, model.name))
            }
        }
        let isView = resolver.words.views.contains(name)
        guard let path = isView ? query.path : query.path.prepending(name) else {
            return steps.append(.unknown)
        }
        steps.append(.same(query.moved(to: record.first, path: path)))
        for definition in resolver.definitions(of: query.node) where graph[definition].kind == .read {
            addMembers(of: query.moved(to: definition))
        }
    }

    private func addArguments(for query: Query) {
        let record = graph[query.node]
        guard resolver.modules.role(of: record) == nil else {
            steps += resolver.definitions(of: query.node).filter { $0 != query.node }.map { .same(query.moved(to: $0)) }
            return
        }
        addMembers(of: query)
        var number = query.frame
        while number >= 0 {
            let frame = frames[Int(number)]
            if frame.invocation.function == record.first {
                let argument = graph.argument(Int(record.second), of: frame.invocation.call)
                return steps.append(.same(Query(node: argument, path: query.path, frame: frame.outer)))
            }
            number = frame.outer
        }
        let calls = index.callers[record.first] ?? []
        if calls.isEmpty || calls.count > Self.mostCallers { steps.append(.unknown) }
        for call in calls.prefix(Self.mostCallers) {
            let argument = query.moved(to: graph.argument(Int(record.second), of: call))
            steps.append(.passed(argument, CallIndex.Invocation(function: record.first, call: call)))
        }
    }

    private func addResult(of query: Query) {
        let call = query.node
        if let module = resolver.module(requiredBy: call) {
            if resolver.authorship.isLibrary(module) { return steps.append(.unknown) }
            steps += resolver.exports(of: module).map { .same(query.moved(to: $0)) }
            return
        }
        addMembers(of: query)
        let passed = resolver.passedThrough(call)
        steps += passed.map { .same(query.moved(to: $0)) }
        if let api = resolver.apis[call] { return addResult(of: query, by: api) }
        guard passed.isEmpty else { return }
        let functions = resolver.functions(graph[call].first)
        if functions.isEmpty { steps.append(.unknown) }
        for function in functions {
            if graph[call].kind == .construct {
                steps.append(.same(query.moved(to: graph[function: function].node)))
            } else {
                enter(CallIndex.Invocation(function: function, call: call), for: query)
            }
        }
    }

    private func enter(_ invocation: CallIndex.Invocation, for query: Query) {
        guard let frame = frame(entering: invocation, from: query.frame) else {
            return steps.append(.unknown)
        }
        steps.append(.same(Query(node: graph[function: invocation.function].result, path: query.path, frame: frame)))
    }

    private func addResult(of query: Query, by api: ModelledCall) {
        let call = query.node
        for model in api.models {
            switch model.effect {
            case .source(let access, let kind) where access.base == .result:
                let isThere =
                    access.members.isEmpty || query.path.first.map { resolver.names[$0] } == access.members.first
                if isThere { steps.append(.source(kind, api.title)) }
            case .passes(let accesses, let treatments):
                // A round trip through JSON keeps an object's parts apart, and other results have no parts.
                let path = api.title == "JSON.parse" || api.title == "JSON.stringify" ? query.path : Query.Path()
                for operand in accesses.flatMap({ resolver.operands(at: $0, of: call) }) {
                    steps.append(.computed(query.moved(to: operand, path: path), treatments, api.title))
                }
            case .runs(_, _, let isEach):
                let part = isEach ? query.moved(to: call, path: query.path.rest) : query
                for invocation in index.callbacks[call] ?? [] { enter(invocation, for: part) }
            case .named(let access):
                let keys = resolver.operands(at: access, of: call).compactMap {
                    self.query(at: access, from: $0, frame: query.frame)
                }
                steps += keys.map { .named($0, api.title) }
            default: break
            }
        }
    }
}
