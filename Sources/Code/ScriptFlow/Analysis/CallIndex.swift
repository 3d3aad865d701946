import DataFlow
import JavaScript

/// Goes once through all that is not a library's: it fills the heap, and finds who calls each function and each API.
final class CallIndex {
    /// One way in which a function is run: by a call, or by an API that calls it back.
    struct Invocation: Hashable {
        let function: FunctionID
        /// A call, which has the arguments.
        let call: Node
    }

    private let resolver: Resolver
    private(set) var callers: [FunctionID: [Node]] = [:]
    /// What a call such as `then` runs, and whose result it has.
    private(set) var callbacks: [Node: [Invocation]] = [:]
    /// The calls and assignments that have a model.
    private(set) var sites: [Node] = []
    private(set) var sources: [(kind: SourceKind, title: String)] = []
    /// The results of `useContext`, each with its context.
    private var contextReads: [(call: Node, context: Node)] = []
    /// The definitions that some test is made of, with the function that makes it.
    private(set) var guards: [Node: [(kind: GuardKind, function: FunctionID)]] = [:]

    @inline(__always) private var graph: ScriptGraph { _read { yield resolver.graph } }
    private var words: Vocabulary { _read { yield resolver.words } }

    init(_ resolver: Resolver) {
        self.resolver = resolver
        let runs = graph.runs().filter { !resolver.authorship.isLibrary($0.function) }
        var calls: [Node] = []
        for run in runs { for node in run.nodes where graph[node].isCall { calls.append(node) } }
        resolver.graph.writes.removeAll { [authorship = resolver.authorship] in authorship.isLibrary($0.function) }
        let writes = graph.writes

        // Literals first, since finding the object of any other write may mean reading them.
        func isToLiteral(_ write: ScriptGraph.Write) -> Bool {
            let kind = graph[write.object].kind
            return kind == .object || kind == .array || kind == .function
        }
        for write in writes {
            if isToLiteral(write) { resolver.heap.store(write.value, named: write.name, in: write.object) }
            noteMethod(write.value, named: write.name, of: write.object)
        }
        for call in calls where resolver.stepsLeft > 0 { noteDefinitions(in: call) }
        resolver.forget()
        for write in writes where !isToLiteral(write) { store(write.value, named: write.name, in: write.object) }
        resolver.forget()

        for call in calls { index(call) }
        for write in writes where resolver.models.knows(write.name) { index(write) }
        for run in runs {
            for node in run.nodes where graph[node].kind == .read { noteGuard(reading: node, in: run.function) }
        }
        resolver.forget()
        for (call, context) in contextReads {
            for holder in resolver.definitions(of: context) {
                for value in resolver.stored(words.provider, in: holder) {
                    resolver.heap.store(value, named: .spread, in: call)
                }
            }
        }
        resolver.forget()
        // Functions that are handed on as arguments or props are known only now that their receivers' callers are.
        for call in calls { indexHandedFunctions(calledBy: call) }
    }

    private func store(_ value: Node, named name: Name, in object: Node) {
        for target in resolver.definitions(of: object) where target > ScriptGraph.globalObject {
            resolver.heap.store(value, named: name, in: target)
        }
    }

    private func noteMethod(_ value: Node, named name: Name, of object: Node) {
        guard graph[value].kind == .function, name != words.default, name != words.exports else { return }
        resolver.holders[graph[value].first] = object
    }

    /// `Object.defineProperty`, Babel's classes and webpack's exports.
    private func noteDefinitions(in call: Node) {
        let count = graph.argumentCount(of: call)
        guard count == 2 || count == 3, graph[call].kind == .call else { return }
        let callee = graph[graph[call].first]
        let (object, second, third) = (
            graph.argument(0, of: call), graph.argument(1, of: call), graph.argument(2, of: call)
        )
        if callee.kind == .read, callee.second == words.defineProperty, graph[second].kind == .text {
            define(graph[second].first, in: object, by: third)
        } else if callee.kind == .read, resolver.modules.role(of: graph[graph.following(callee.first)]) == .require {
            let getters =
                graph[second].kind == .text
                ? [(graph[second].first, third)] : resolver.heap.entries(of: second).map { ($0.name, $0.value) }
            resolver.stepsLeft -= getters.count
            for (name, getter) in getters where graph[getter].kind == .function {
                store(graph[function: graph[getter].first].result, named: name, in: object)
            }
        }
        guard graph[second].kind == .array || graph[third].kind == .array else { return }
        for list in [second, third] where resolver.isMemberList(list) {
            for descriptor in resolver.items(of: list) {
                resolver.stepsLeft -= 1
                for key in resolver.stored(words.key, in: descriptor) where graph[key].kind == .text {
                    define(graph[key].first, in: object, by: descriptor)
                }
            }
        }
    }

    private func define(_ name: Name, in object: Node, by descriptor: Node) {
        for entry in Array(resolver.heap.entries(of: descriptor).prefix(4)) {
            let record = graph[entry.value]
            if entry.name == words.value {
                store(entry.value, named: name, in: object)
            } else if entry.name == words.get, record.kind == .function {
                store(graph[function: record.first].result, named: name, in: object)
            }
            noteMethod(entry.value, named: name, of: object)
            if record.kind == .function, [words.value, words.get].contains(graph[function: record.first].name) {
                resolver.graph.functions[Int(record.first)].name = name
            }
        }
    }

    /// A call that the script does not spell out, at the place of one that it does.
    private func addCall(_ callee: Node, _ operands: [Node], like call: Node) -> Node {
        resolver.graph.position = Int(graph[call].position)
        resolver.graph.enter(graph.function(of: call))
        return resolver.graph.add(.call, callee, operands: operands[...])
    }

    private func index(_ call: Node) {
        if let api = resolver.api(of: call) { return apply(api, to: call) }
        if let body = resolver.asyncBody(of: call), case let list = graph.argument(2, of: call),
            graph[list].kind == .arguments
        {
            // Hermes passes the arguments of an `async` function on to its generator.
            let outer = graph[list].first
            let parameters = (0..<min(graph[function: outer].parameterCount, 8)).map {
                resolver.graph.add(.parameter, outer, $0)
            }
            callers[body, default: []].append(
                addCall(ScriptGraph.unknown, [ScriptGraph.nothing] + parameters, like: call))
        }
        _ = invoke(resolver.definitions(of: graph[call].first), by: call)
    }

    private func index(_ write: ScriptGraph.Write) {
        guard resolver.models.models(named: write.name).contains(where: \.model.isProperty) else { return }
        resolver.graph.position = Int(write.position)
        resolver.graph.enter(write.function)
        let call = resolver.graph.add(.call, ScriptGraph.unknown, operands: [write.object, write.value])
        if let api = resolver.api(named: write.name, on: write.object, isProperty: true, call: call) {
            apply(api, to: call)
        }
    }

    private func invoke(_ callees: Definitions, by call: Node) -> [Invocation] {
        var invocations: [Invocation] = []
        for callee in callees {
            let record = graph[callee]
            if resolver.isOwnFunction(callee) {
                callers[record.first, default: []].append(call)
                invocations.append(Invocation(function: record.first, call: call))
            } else if record.kind == .read, record.second == words.indices[1] {
                // The second item of what `useState` gives sets the first.
                for state in resolver.definitions(of: record.first) where isState(state) {
                    let given = graph.argument(0, of: call)
                    let update = graph[given].kind == .function ? graph[function: graph[given].first].result : given
                    resolver.heap.store(update, named: words.indices[0], in: state)
                }
            }
        }
        return invocations
    }

    private func isState(_ node: Node) -> Bool {
        resolver.apis[node]?.models.contains { if case .keepsState = $0.effect { true } else { false } } == true
    }

    private func apply(_ api: ModelledCall, to call: Node) {
        resolver.apis[call] = api
        sites.append(call)
        var hasSource = false
        for model in api.models {
            switch model.effect {
            case .source(let access, let kind):
                guard let position = access.parameter, !hasSource else { continue }
                hasSource = true
                let handed = addCall(ScriptGraph.unknown, [ScriptGraph.nothing], like: call)
                let source = resolver.graph.add(.source, Int32(sources.count))
                sources.append((kind, access.members.last ?? api.title))
                let operands = Array(repeating: ScriptGraph.nothing, count: position + 1) + [source]
                _ = invoke(
                    resolver.definitions(at: access, of: call), by: addCall(ScriptGraph.unknown, operands, like: handed)
                )
            case .runs(let function, let access, let isEach):
                var given = access.flatMap { resolver.operands(at: $0, of: call).first } ?? ScriptGraph.nothing
                if isEach { given = resolver.graph.add(.element, given, ScriptGraph.unknown) }
                let run = addCall(ScriptGraph.unknown, [ScriptGraph.nothing, given], like: call)
                callbacks[call] = invoke(resolver.definitions(at: function, of: call), by: run)
            case .pairs(let access, let key):
                let name = key.flatMap { resolver.operands(at: $0, of: call).first }.flatMap(resolver.text) ?? .anyKey
                for value in resolver.operands(at: access, of: call) {
                    store(value, named: name, in: graph.receiver(of: call))
                }
            case .guards(let kind):
                let function = graph.function(of: call)
                for operand in graph.operands(of: call, limit: 2) { noteGuard(kind, of: operand, in: function) }
            case .renders: render(call)
            case .keepsState:
                // Its setter may be handed to code that is not read, so it is never just its first value.
                resolver.heap.store(ScriptGraph.unknown, named: words.indices[0], in: call)
                let first = graph.argument(0, of: call)
                let initial = graph[first].kind == .function ? graph[function: graph[first].first].result : first
                resolver.heap.store(initial, named: words.indices[0], in: call)
            case .setsState: store(graph.argument(0, of: call), named: words.state, in: graph.receiver(of: call))
            case .readsContext: contextReads.append((call, graph.argument(0, of: call)))
            default: break
            }
        }
    }

    /// An element is a call of its component with its props.
    private func render(_ element: Node) {
        let (component, props) = (graph.argument(0, of: element), graph.argument(1, of: element))
        let record = graph[component]
        guard record.kind != .text, props != ScriptGraph.nothing else { return }
        if record.kind == .read, record.second == words.provider {
            for object in resolver.definitions(of: props) {
                for value in resolver.stored(words.value, in: object) {
                    store(value, named: words.provider, in: record.first)
                }
            }
            return
        }
        let call = addCall(component, [ScriptGraph.nothing, props], like: element)
        if let api = resolver.api(of: call) {
            // A component is never `createElement` itself, whatever a script says.
            if !api.models.contains(where: { if case .renders = $0.effect { true } else { false } }) {
                apply(api, to: call)
            }
            return
        }
        for invocation in invoke(resolver.definitions(of: component), by: call) {
            resolver.heap.store(props, named: words.props, in: graph[function: invocation.function].node)
        }
    }

    /// For a callee that is a parameter, or a property of one: the functions that its callers pass.
    private func indexHandedFunctions(calledBy call: Node) {
        guard graph.argumentCount(of: call) > 0 else { return }
        for callee in resolver.definitions(of: graph[call].first) {
            let record = graph[callee]
            let parameter = graph[record.kind == .read ? graph.following(record.first) : callee]
            guard parameter.kind == .parameter, let outerCalls = callers[parameter.first], outerCalls.count <= 4 else {
                continue
            }
            for outer in outerCalls {
                var handed = resolver.definitions(of: graph.argument(Int(parameter.second), of: outer))
                if record.kind == .read {
                    handed = handed.reduce(into: Definitions()) { $0.formUnion(resolver.stored(record.second, in: $1)) }
                }
                _ = invoke(handed, by: call)
            }
        }
    }

    private func noteGuard(reading node: Node, in function: FunctionID) {
        for (_, model) in resolver.models.models(named: graph[node].second) where model.isProperty {
            if case .guards(let kind) = model.effect { noteGuard(kind, of: graph[node].first, in: function) }
        }
    }

    private func noteGuard(_ kind: GuardKind, of value: Node, in function: FunctionID) {
        for definition in resolver.definitions(of: value) {
            // A test of `new URL(text)` is one of the text.
            let parsed =
                graph[definition].isCall ? resolver.definitions(of: graph.argument(0, of: definition)) : Definitions()
            for tested in [definition] + parsed
            where tested > ScriptGraph.globalObject && guards[tested]?.count ?? 0 < 8 {
                guards[tested, default: []].append((kind, function))
            }
        }
    }
}
