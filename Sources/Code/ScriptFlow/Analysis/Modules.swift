import Bytes
import JavaScript

/// The modules that Metro or webpack has put into a bundle. Each is a function, whose node also stands for its exports.
final class Modules {
    /// What the bundler passes to a module's function.
    enum Role {
        case global, require, module, exports, dependencies
    }

    private final class Module {
        let roles: [Role]
        /// The numbers of the modules that it imports, where it has a list of them.
        let dependencies: [Int32]

        init(roles: [Role], dependencies: [Int32]) { (self.roles, self.dependencies) = (roles, dependencies) }
    }

    /// By the number of parameters, which has grown with Metro's releases.
    private static let metroRoles: [Int32: [Role]] = [
        4: [.global, .require, .module, .exports], 5: [.global, .require, .module, .exports, .dependencies],
        7: [.global, .require, .require, .require, .module, .exports, .dependencies],
    ]

    /// By function.
    @exclusivity(unchecked) private var modules: [Module?]
    private var byNumber: [Int32: FunctionID] = [:]
    /// Those that the top level runs. The last is the app's own entry.
    private(set) var started: [FunctionID] = []
    private(set) var isMetro = false

    init(_ graph: ScriptGraph, names: StringPool, words: Vocabulary) {
        modules = Array(repeating: nil, count: graph.functions.count)
        var startedNumbers: [Int32] = []
        for run in graph.runs() where run.function == 0 {
            for call in run.nodes where graph[call].kind == .call && graph[graph[call].first].kind == .global {
                let (callee, first) = (graph[graph[call].first].first, graph[graph.argument(0, of: call)])
                if callee == words.run || callee == words.require, first.kind == .integer {
                    startedNumbers.append(first.first)
                }
                let (number, list) = (graph[graph.argument(1, of: call)], graph.argument(2, of: call))
                guard callee == words.define, first.kind == .function, number.kind == .integer,
                    let roles = Self.metroRoles[graph[function: first.first].parameterCount]
                else { continue }
                let items = graph[list].kind == .array ? graph.operands(of: list) : []
                modules[Int(first.first)] = Module(
                    roles: roles, dependencies: items.map { graph[$0].kind == .integer ? graph[$0].first : -1 })
                byNumber[number.first] = first.first
            }
        }
        isMetro = !byNumber.isEmpty
        started = startedNumbers.compactMap { byNumber[$0] }
        if !isMetro { findWebpackModules(graph, names: names) }
    }

    /// They are the numbered properties of an object near the top level.
    private func findWebpackModules(_ graph: ScriptGraph, names: StringPool) {
        for write in graph.writes where graph[write.value].kind == .function && graph[write.object].kind == .object {
            let function = graph[write.value].first
            guard graph[function: write.function].parent == 0, graph[function: function].parameterCount <= 3,
                let number = Self.number(named: write.name, in: names)
            else { continue }
            modules[Int(function)] = Module(roles: [.module, .exports, .require], dependencies: [])
            byNumber[number] = function
        }
    }

    private static func number(named name: Name, in names: StringPool) -> Int32? {
        names.withView(of: name) { $0.peek(0).isDigit ? Int32($0.string) : nil }
    }

    func contains(_ function: FunctionID) -> Bool { modules[Int(function)] != nil }

    func role(of parameter: ScriptGraph.Record) -> Role? {
        guard parameter.kind == .parameter, let roles = modules[Int(parameter.first)]?.roles else { return nil }
        return roles.indices.contains(Int(parameter.second)) ? roles[Int(parameter.second)] : nil
    }

    func listedDependencies(of module: FunctionID) -> [FunctionID] {
        modules[Int(module)]?.dependencies.compactMap { byNumber[$0] } ?? []
    }

    /// The module that a value is an export of.
    func source(of value: Node, in graph: ScriptGraph, names: StringPool) -> FunctionID? {
        var node = graph.following(value)
        for _ in 0..<4 where graph[node].kind == .read || graph[node].kind == .call {
            if graph[node].kind == .call, let module = required(by: node, in: graph, names: names) { return module }
            node = graph.following(graph[node].kind == .read ? graph[node].first : graph.argument(0, of: node))
        }
        return nil
    }

    /// The module that a call imports.
    func required(by call: Node, in graph: ScriptGraph, names: StringPool) -> FunctionID? {
        guard graph.argumentCount(of: call) >= 1 else { return nil }
        let callee = graph[graph.following(graph[call].first)]
        guard role(of: callee) == .require else { return nil }
        let argument = graph[graph.following(graph.argument(0, of: call))]
        if argument.kind == .integer { return byNumber[argument.first] }
        guard argument.kind == .read, let index = Self.number(named: argument.second, in: names),
            let list = modules[Int(callee.first)]?.dependencies, index < list.count
        else { return nil }
        return byNumber[list[Int(index)]]
    }
}
