import Bytes
import JavaScript

/// The models, by the numbers that one script gives their names.
final class ModelIndex {
    private let byName: [Name: [(receiver: Name, model: ScriptModel)]]
    /// By name: whether a model has it, as its own or as its receiver's.
    private let isKnown: [Bool]

    init(names: inout StringPool) {
        var known: [Name] = []
        var byName: [Name: [(receiver: Name, model: ScriptModel)]] = [:]
        for model in ScriptModel.all {
            var receiver = Name.none
            if case .named(let text) = model.receiver { receiver = names.intern(text) }
            let name = names.intern(model.name)
            byName[name, default: []].append((receiver, model))
            known += [name, receiver]
        }
        var isKnown = Array(repeating: false, count: names.count)
        for name in known where name >= 0 { isKnown[Int(name)] = true }
        (self.byName, self.isKnown) = (byName, isKnown)
    }

    func knows(_ name: Name) -> Bool { name >= 0 && name < isKnown.count && isKnown[Int(name)] }

    func models(named name: Name) -> [(receiver: Name, model: ScriptModel)] { knows(name) ? byName[name] ?? [] : [] }
}

struct ModelledCall {
    let title: String
    let models: [ScriptModel]
    /// Its receiver is known, and not only its own name.
    let isCertain: Bool
}

extension Resolver {
    func api(of call: Node) -> ModelledCall? {
        if let known = apis[call] { return known }
        let callee = graph[call].first
        let found = definitions(of: callee)
        var candidates = Definitions(graph.following(callee))
        candidates.formUnion(found)
        for candidate in candidates {
            guard let name = name(of: candidate), models.knows(name) else { continue }
            let object =
                graph[candidate].kind == .read && graph[candidate].second == name ? graph[candidate].first : nil
            guard let api = api(named: name, on: object, isProperty: false, call: call),
                api.isCertain || !found.contains(where: isOwnFunction)
            else { continue }
            // Until the heap is complete, a function of the script's own may yet turn up under this name.
            if api.isCertain { apis[call] = api }
            return api
        }
        return nil
    }

    /// The models for a known receiver come before those for any. `call` has the values that conditions ask about.
    func api(named name: Name, on object: Node?, isProperty: Bool, call: Node?) -> ModelledCall? {
        guard models.knows(name) else { return nil }
        let all = models.models(named: name).filter { $0.model.isProperty == isProperty }
        guard !all.isEmpty else { return nil }
        var receivers: [Name] = []
        if let object, object != ScriptGraph.globalObject {
            receivers = ([graph.following(object)] + definitions(of: object)).compactMap { self.name(of: $0) }
        }
        let isGlobal = object == nil || object == ScriptGraph.globalObject
        // What a package exports under a capital, such as WebView, needs no receiver.
        let standsAlone = isGlobal || names.withView(of: name) { $0.peek(0).isUppercase }
        let exact = all.filter { $0.model.receiver == .none ? standsAlone : receivers.contains($0.receiver) }
        let chosen = (exact.isEmpty ? all.filter { $0.model.receiver == .any } : exact).filter { entry in
            entry.model.condition.map { condition in call.map { holds(condition, at: $0) } == true } ?? true
        }
        guard let first = chosen.first else { return nil }
        let title = first.receiver == .none ? names[name] : names[first.receiver] + "." + names[name]
        return ModelledCall(title: title, models: chosen.map(\.model), isCertain: !exact.isEmpty)
    }

    /// What models call a definition: a property's or a global's name, a package's alias, or the name of what made it.
    private func name(of node: Node, levels: Int = 3) -> Name? {
        let record = graph[node]
        guard levels > 0 else { return nil }
        switch record.kind {
        case .global: return record.first
        case .read where record.second != words.default: return record.second
        case .read: return definitions(of: record.first).lazy.compactMap { self.name(of: $0, levels: levels - 1) }.first
        case .function where modules.contains(record.first):
            return authorship.library(of: record.first)?.alias.flatMap(names.find)
        case .call, .construct:
            for case .makes(let made) in apis[node]?.models.map(\.effect) ?? [] { return names.find(made) }
            // As in require("axios"), or Capacitor's registerPlugin("Preferences").
            let argument = graph[graph.argument(0, of: node)]
            if record.kind == .call, argument.kind == .text, isReceiverName(argument.first) { return argument.first }
            let maker = definitions(of: record.first).lazy.compactMap { self.name(of: $0, levels: levels - 1) }.first
            return maker.flatMap { record.kind == .construct || isReceiverName($0) ? $0 : nil }
        default: return nil
        }
    }

    private func isReceiverName(_ name: Name) -> Bool { models.knows(name) && Self.receivers.contains(names[name]) }

    private static let receivers = Set(
        ScriptModel.all.compactMap { if case .named(let text) = $0.receiver { text } else { nil } })

    /// The operands that an access begins at.
    func operands(at access: ScriptModel.Access, of call: Node) -> [Node] {
        let nodes: [Node] =
            switch access.base {
            case .receiver: [graph.receiver(of: call)]
            case .result: [call]
            case .argument(let index): [graph.argument(index, of: call)]
            case .everyArgument: Array(graph.operands(of: call, limit: 17).dropFirst())
            }
        return nodes.filter { $0 != ScriptGraph.nothing }
    }

    func definitions(at access: ScriptModel.Access, of call: Node) -> Definitions {
        var found = Definitions()
        for operand in operands(at: access, of: call) { found.formUnion(definitions(of: operand)) }
        for member in access.members {
            guard let name = names.find(member) else { return Definitions() }
            found = found.reduce(into: Definitions()) { $0.formUnion(stored(name, in: $1)) }
        }
        return found
    }

    private func holds(_ condition: (access: ScriptModel.Access, text: String), at call: Node) -> Bool {
        definitions(at: condition.access, of: call).contains { node in
            switch condition.text {
            case "set": node != ScriptGraph.false
            case "URL": looksLikeURL(node)
            default: graph[node].kind == .text && names[graph[node].first] == condition.text
            }
        }
    }

    /// Some part of it begins a path or names a scheme.
    private func looksLikeURL(_ start: Node) -> Bool {
        var pending = [start]
        for _ in 0..<32 {
            guard let record = pending.popLast().map({ graph[$0] }) else { break }
            if record.kind == .sum { pending += Array(definitions(of: record.second)) + definitions(of: record.first) }
            guard record.kind == .text else { continue }
            if names.withView(
                of: record.first, { $0.matches("/") && $0.peek(1).isLetter || $0.offset(ofText: "://") != nil })
            {
                return true
            }
        }
        return false
    }
}
