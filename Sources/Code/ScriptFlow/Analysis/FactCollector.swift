import Bytes
import DataFlow
import JavaScript
import Text

/// Follows each sink of a script back to its sources, and reads the values that rules and the inventory ask for.
final class FactCollector {
    /// A call, with the calls through which its values were followed: the nearest first.
    private struct Context {
        var callers: [CallIndex.Invocation] = []
        var frame: Int32 = -1
    }

    private struct Sink {
        let call: Node
        let api: ModelledCall
        let title: String
        let kind: SinkKind
        let operand: Node
        let access: ScriptModel.Access
        let label: ScriptModel.Access?
    }

    private static let mostVisits = 2000
    private static let mostVisitsForComparison = 24
    private static let mostContexts = 512
    private static let mostCallerLevels = 4
    private static let mostFacts = 20_000

    let resolver: Resolver
    let judge: ScriptNameJudge
    private let origins: Origins
    private let reader: TextReader
    private let search: SourceSearch
    var facts = ScriptFacts()

    var graph: ScriptGraph { _read { yield resolver.graph } }

    init(_ resolver: Resolver, judge: ScriptNameJudge) {
        self.resolver = resolver
        self.judge = judge
        origins = Origins(resolver, index: CallIndex(resolver))
        reader = TextReader(origins)
        search = SourceSearch(origins, reader: reader, judge: judge)
    }

    var isWithinBounds: Bool {
        resolver.stepsLeft > 0 && facts.uses.count + facts.flows.count + facts.constants.count < Self.mostFacts
    }

    func collect() -> ScriptFacts {
        for call in origins.index.sites where isWithinBounds {
            guard let api = resolver.apis[call] else { continue }
            for model in api.models {
                switch model.effect {
                case .sink(let access, let kind, let label):
                    let title =
                        kind == .webContent || kind == .script
                        ? ([api.title] + access.members).joined(separator: ".") : api.title
                    for operand in resolver.operands(at: access, of: call).prefix(8) {
                        follow(
                            Sink(
                                call: call, api: api, title: title, kind: kind, operand: operand, access: access,
                                label: label))
                    }
                case .notes(let topic, let values): note(topic, values, of: call, title: api.title)
                default: break
                }
            }
        }
        for comparison in graph.comparisons where isWithinBounds && !resolver.authorship.isLibrary(comparison.function)
        {
            follow(comparison)
        }
        collectConstants()
        collectURLOwners()
        if !isWithinBounds { facts.gap = "its JavaScript is too tangled to analyse in full" }
        return facts
    }

    func place(position: UInt32, in function: FunctionID, excerpt: @autoclosure () -> String? = nil) -> CodePlace {
        let address = UInt64(position)
        if facts.locations[address]?.excerpt == nil {
            facts.locations[address] = ScriptFacts.Location(
                excerpt: excerpt(), owner: resolver.authorship.owner(of: function))
        }
        let start = UInt64(graph[graph[function: function].node].position)
        return CodePlace(
            address: address, function: CodeFunction(address: start, name: resolver.functionName(function)))
    }

    private func place(of node: Node) -> CodePlace {
        place(position: graph[node].position, in: graph.function(of: node))
    }

    private func place(ofCall call: Node, title: String, showing shown: [String]) -> CodePlace {
        place(
            position: graph[call].position, in: graph.function(of: call),
            excerpt: resolver.excerpt(of: call, title: title, showing: shown))
    }

    /// Where a use is reported: at the outermost call that was needed to know its values.
    private func place(ofCall call: Node, title: String, in context: Context, showing shown: [String]) -> CodePlace {
        guard let outer = context.callers.last(where: { graph[$0.call].first != ScriptGraph.unknown }) else {
            return place(ofCall: call, title: title, showing: shown)
        }
        return place(ofCall: outer.call, title: resolver.functionName(outer.function) ?? "…", showing: shown)
    }

    private func read(_ access: ScriptModel.Access?, of call: Node, in context: Context) -> Reading {
        guard let access, let operand = resolver.operands(at: access, of: call).first,
            let query = origins.query(at: access, from: operand, frame: context.frame)
        else { return Reading() }
        return reader.read(query)
    }

    /// A helper that takes a key or a URL is looked at once for each of its callers, as far up as they add to `readings`.
    private func contexts(for readings: (Context) -> [Reading]) -> [Context] {
        var room = Self.mostContexts
        func expand(_ context: Context) -> [(context: Context, values: [Value])] {
            let known = readings(context)
            let own = [(context: context, values: known.map(\.value))]
            guard context.callers.count < Self.mostCallerLevels, isWithinBounds,
                let function = known.lazy.compactMap(\.dependsOn).first, let calls = origins.index.callers[function],
                calls.count <= room
            else { return own }
            room -= calls.count
            let inner = calls.flatMap { call in
                let callers = context.callers + [CallIndex.Invocation(function: function, call: call)]
                let frame = callers.reversed().reduce(Int32(-1)) { origins.frame(entering: $1, from: $0) ?? $0 }
                return expand(Context(callers: callers, frame: frame))
            }
            return inner.allSatisfy { $0.values == own[0].values } ? own : inner
        }
        return expand(Context()).map(\.context)
    }

    private func note(
        _ topic: ScriptUse.Topic, _ accesses: [(name: String, access: ScriptModel.Access)], of call: Node, title: String
    ) {
        let contexts = contexts { context in accesses.map { read($0.access, of: call, in: context) } }
        for context in contexts {
            var values: [String: Value] = [:]
            for (name, access) in accesses {
                let reading = read(access, of: call, in: context)
                if !reading.isAbsent { values[name] = symbol(at: access, of: call) ?? reading.value }
            }
            let place = place(ofCall: call, title: title, in: context, showing: values["label"]?.texts ?? [])
            facts.uses.append(ScriptUse(topic: topic, api: title, place: place, values: values))
        }
    }

    /// A library's constant, such as `CryptoJS.mode.ECB`.
    private func symbol(at access: ScriptModel.Access, of call: Node) -> Value? {
        let found = resolver.definitions(at: access, of: call)
        guard found.count == 1, graph[found[0]].kind == .read, case let name = resolver.names[graph[found[0]].second],
            name.utf8.allSatisfy(\.isUppercase)
        else { return nil }
        return Value(form: .symbol(name))
    }

    private func follow(_ sink: Sink) {
        guard let start = origins.query(at: sink.access, from: sink.operand, frame: -1) else { return }
        let whole = reader.read(start)
        guard !whole.isAbsent else { return }
        let isAddress = sink.kind == .url || sink.kind == .openURL
        let contexts = contexts { context in
            let content = Query(node: start.node, path: start.path, frame: context.frame)
            return [isAddress ? reader.read(content) : read(sink.label, of: sink.call, in: context)]
        }

        // What does not depend on the caller is reported once, at the sink itself.
        let found = search.sources(of: start, limit: Self.mostVisits)
        let isShared = contexts.first?.callers.isEmpty == false
        let label = read(sink.label, of: sink.call, in: Context()).value
        let own = (found + namedSources(of: sink, content: whole, label: label, start: start)).filter {
            !isShared || !$0.isFromCaller
        }
        report(own, to: sink, content: whole.value, label: label, in: Context())

        for context in contexts where isWithinBounds {
            let query = Query(node: start.node, path: start.path, frame: context.frame)
            let (content, label) = (reader.read(query), read(sink.label, of: sink.call, in: context).value)
            if sink.kind != .log, sink.kind != .request, !content.isAbsent {
                let place = place(ofCall: sink.call, title: sink.api.title, in: context, showing: label.texts)
                facts.uses.append(
                    ScriptUse(
                        topic: .sink(sink.kind), api: sink.title, place: place,
                        values: ["content": content.value, "label": label]))
            }
            guard isShared else { continue }
            let all =
                search.sources(of: query, limit: Self.mostVisits)
                + namedSources(of: sink, content: content, label: label, start: query)
            let new = all.filter { source in !own.contains { $0.kind == source.kind && $0.title == source.title } }
            report(new, to: sink, content: content.value, label: label, in: context)
        }
    }

    /// Credentials that only the sink's key, or the words before them in a URL or a message, show to be that.
    private func namedSources(of sink: Sink, content: Reading, label: Value, start: Query) -> [SourceSearch.Found] {
        var names: [String] = []
        let isOpen = content.forms.joined().contains { if case .hole = $0 { true } else { false } }
        if let key = label.text, isOpen, sink.kind != .file, judge.keysCredential(key) { names.append(key) }
        var forms = content.forms
        if sink.kind == .log, let position = graph.operands(of: sink.call, limit: 17).firstIndex(of: sink.operand),
            position > 1,
            let before = resolver.text(of: graph.operand(position - 1, of: sink.call))
        {
            forms = forms.map { [.text(resolver.names[before])] + $0 }
        }
        for form in forms {
            for case (.text(let text), .hole(let query)) in zip(form, form.dropFirst()) where search.mayBeSecret(query)
            {
                let name =
                    sink.kind == .log
                    ? Self.label(ofMessage: text) : sink.kind == .hash ? nil : Self.parameter(ending: text)
                if let name, judge.holdsCredential(name) { names.append(name) }
            }
        }
        return names.uniqued().map {
            SourceSearch.Found(
                kind: ScriptNameJudge.kind(ofCredential: $0), title: "the value named " + $0, node: sink.call,
                isNamed: true, isUnchanged: false)
        }
    }

    /// The `name` of a text that ends in `?name=` or `&name=`.
    static func parameter(ending text: String) -> String? {
        text.withView { bytes in
            let start = bytes.startOfRun(before: bytes.count - 1, limit: 40) { $0.isAlphanumeric || $0.isOne(of: "_-") }
            let isParameter = bytes.peek(bytes.count - 1).is("=") && bytes.peek(start - 1).isOne(of: "?&")
            return isParameter ? bytes.clamped(from: start, to: bytes.count - 1).string : nil
        }
    }

    /// A message of two words at most may name the value after it. A longer one, or one with a verb, tells of an event.
    private static func label(ofMessage text: String) -> String? {
        let words = text.utf8.split { !$0.isAlphanumeric && !$0.is("_") }.map { String(decoding: $0, as: UTF8.self) }
        let events = [
            "reset", "change", "update", "set", "get", "error", "fail", "invalid", "wrong", "no", "verif", "send",
            "resend", "check",
        ]
        guard (1...2).contains(words.count), !events.contains(where: words[0].asciiLowercased.begins) else {
            return nil
        }
        return words.joined(separator: " ")
    }

    private func report(
        _ sources: [SourceSearch.Found], to sink: Sink, content: Value, label: Value, in context: Context
    ) {
        // A source that is known to be one says more than a name.
        for source in sources
        where !source.isNamed || !sources.contains(where: { $0.kind == source.kind && !$0.isNamed }) {
            let end = place(ofCall: sink.call, title: sink.api.title, showing: label.texts)
            let place = place(ofCall: sink.call, title: sink.api.title, in: context, showing: label.texts)
            let origin = source.node == sink.call ? place : self.place(of: source.node)
            let callers = context.callers.reversed().compactMap { caller in
                resolver.functionName(caller.function).map { ($0 + "()", caller.call) }
            }
            let way = (source.way + callers).uniqued(by: \.0).suffix(6).map {
                Flow.Step(title: $0.0, place: self.place(of: $0.1))
            }
            facts.flows.append(
                Flow(
                    from: source.kind, to: sink.kind,
                    steps: [Flow.Step(title: source.title, place: origin)] + way + [
                        Flow.Step(title: sink.title, place: end)
                    ],
                    place: place, api: sink.title, label: label, content: content, treatments: source.treatments,
                    guards: source.guards, isCertain: !source.isNamed && sink.api.isCertain,
                    isUnchanged: source.isUnchanged))
        }
    }

    private func follow(_ comparison: ScriptGraph.Comparison) {
        let isLongEnough = resolver.names.withView(of: graph[comparison.text].first) {
            $0.count >= 4 && $0.offset(of: 0x20) == nil
        }
        guard isLongEnough else { return }
        let sources = search.sources(of: Query(node: comparison.value), limit: Self.mostVisitsForComparison)
        guard let source = sources.first(where: { $0.kind == .password && $0.isUnchanged }) else { return }
        // What a form's library, or `String(null)`, puts in a password's place.
        let text = resolver.names[graph[comparison.text].first]
        guard !["undefined", "null", "true", "false", "required", "invalid", "error", "text", "none"].contains(text)
        else { return }
        let place = place(position: comparison.position, in: comparison.function)
        facts.flows.append(
            Flow(
                from: .password, to: .comparison,
                steps: [
                    Flow.Step(title: source.title, place: self.place(of: source.node)),
                    Flow.Step(title: "==", place: place),
                ], place: place,
                api: "==", label: Value(form: .text(text)), content: .unknown, treatments: [], guards: [],
                isCertain: !source.isNamed, isUnchanged: true))
    }
}
