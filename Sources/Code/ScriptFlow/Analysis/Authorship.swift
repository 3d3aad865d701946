import Bytes
import JavaScript
import Text

/// Whose each function of a script is.
///
/// It judges *units*: modules, or where a bundler has dissolved those, the outermost functions and classes. A unit with
/// a package's mark is that package's, and so is all that it imports, since no library imports the app. A unit with the
/// app's own words is the app's, and so is all that imports it.
final class Authorship {
    private enum Verdict: Equatable {
        case app, unknown
        /// Its place in `ScriptLibrary.all`.
        case library(Int)
    }

    /// A function of more nodes is a wrapper around a whole bundle or package, and no unit.
    private static let largestUnit: Int32 = 8000
    private static let reactNative = ScriptLibrary.all.firstIndex { $0.package == "react-native" } ?? 0

    /// For each function; 0 for what lies in no unit.
    @exclusivity(unchecked) private var units: [FunctionID] = []
    @exclusivity(unchecked) private var verdicts: [Verdict]
    private var imports: [FunctionID: [FunctionID]] = [:]
    /// Units with text for the screen, with a server's address or a storage key, and with expo-router's list of routes.
    private var screens: Set<FunctionID> = []
    private var configurations: Set<FunctionID> = []
    private var routeLists: Set<FunctionID> = []

    /// `isHandWritten` says that it is no bundle, so that all of it is the app's unless it has a mark.
    init(_ script: LiftedScript, modules: Modules, isHandWritten: Bool) {
        let graph = script.graph
        verdicts = Array(repeating: .unknown, count: graph.functions.count)
        for (index, function) in graph.functions.enumerated() {
            let outer = index == 0 ? 0 : units[Int(function.parent)]
            let isUnit = modules.contains(FunctionID(index)) || (outer == 0 && function.size <= Self.largestUnit)
            units.append(isUnit ? FunctionID(index) : outer)
        }
        survey(script, modules: modules)

        if modules.isMetro {
            // Outside the modules lie Metro's runtime and the polyfills.
            for unit in units.indices where units[unit] == unit && !modules.contains(FunctionID(unit)) {
                verdicts[unit] = .library(Self.reactNative)
            }
            for module in modules.started.dropLast() where verdicts[Int(module)] == .unknown {
                verdicts[Int(module)] = .library(Self.reactNative)
            }
        }
        markImportsOfLibraries()
        let isPlain = isHandWritten && verdicts.allSatisfy { $0 == .unknown }
        guard !isPlain else {
            verdicts = verdicts.map { _ in .app }
            return
        }
        var importers: [FunctionID: [FunctionID]] = [:]
        for (unit, imported) in imports { for other in imported { importers[other, default: []].append(unit) } }
        markAsApp(screens.union(routeLists).union(modules.started.suffix(1)), importers: importers)
        // A package's entry seldom talks to servers or stores itself. What it then imports could still be the rest of one.
        let ownConfigurations = configurations.filter { unit in
            let appImporters = Set(importers[unit] ?? []).count { verdicts[Int($0)] == .app }
            let isLeaf =
                imports[unit]?.contains { verdicts[Int($0)] == .unknown && !configurations.contains($0) } != true
            return appImporters >= (isLeaf ? 1 : 2)
        }
        markAsApp(ownConfigurations, importers: importers)
    }

    func library(of function: FunctionID) -> ScriptLibrary? {
        if case .library(let index) = verdicts[Int(units[Int(function)])] { ScriptLibrary.all[index] } else { nil }
    }

    func isLibrary(_ function: FunctionID) -> Bool {
        if case .library = verdicts[Int(units[Int(function)])] { true } else { false }
    }

    func owner(of function: FunctionID) -> ScriptFacts.Owner {
        library(of: function).map { .library($0.package) }
            ?? (verdicts[Int(units[Int(function)])] == .app ? .app : .unknown)
    }

    private func survey(_ script: LiftedScript, modules: Modules) {
        let (graph, names) = (script.graph, script.names)
        var marks = [Int16](repeating: -1, count: names.count)
        for (index, library) in ScriptLibrary.all.enumerated() {
            for name in library.marks.compactMap(names.find) { marks[Int(name)] = Int16(index) }
        }
        let screenKeys = ["children", "placeholder"].compactMap(names.find)
        let storageCalls = ["getItem", "setItem", "getItemAsync", "setItemAsync"].compactMap(names.find)
        let (createElement, assetFolder) = (names.find("createElement"), names.find("httpServerLocation"))
        let component = names.find("component")

        for run in graph.runs() {
            let unit = units[Int(run.function)]
            guard unit != 0 else { continue }
            let isModule = modules.contains(unit)
            for node in run.nodes {
                let record = graph[node]
                if record.kind == .text, record.first >= 0 {
                    note(mark: marks[Int(record.first)], in: unit)
                    names.withView(of: record.first) { text in
                        if text.matches("https://") || text.matches("http://") { configurations.insert(unit) }
                    }
                }
                guard record.isCall else { continue }
                let callee = graph[record.first]
                if callee.kind == .read, storageCalls.contains(callee.second) { configurations.insert(unit) }
                if callee.kind == .read, callee.second == createElement,
                    Self.isProse(graph.argument(2, of: node), in: script)
                {
                    screens.insert(unit)
                }
                if let other = isModule
                    ? modules.required(by: node, in: graph, names: names) : unitCalled(by: record, in: graph),
                    other != unit
                {
                    imports[unit, default: []].append(other)
                }
            }
        }
        for unit in units.indices where units[unit] == unit && modules.contains(FunctionID(unit)) {
            imports[FunctionID(unit), default: []] += modules.listedDependencies(of: FunctionID(unit))
        }
        for write in graph.writes where write.name >= 0 {
            let unit = units[Int(write.function)]
            guard unit != 0 else { continue }
            note(mark: marks[Int(write.name)], in: unit)
            if screenKeys.contains(write.name), Self.isProse(write.value, in: script) { screens.insert(unit) }
            // A screen that is given to a navigator.
            if write.name == component, let screen = modules.source(of: write.value, in: graph, names: names) {
                screens.insert(screen)
            }
            if write.name == assetFolder, !names[graph[write.value].first].includes("node_modules") {
                screens.insert(unit)
            }
            if graph[write.value].kind == .object, names.withView(of: write.name, Self.isRoute) {
                routeLists.insert(unit)
            }
        }
    }

    private func note(mark: Int16, in unit: FunctionID) {
        guard mark >= 0 else { return }
        // The later of two packages is the one that builds on the other.
        if case .library(let known) = verdicts[Int(unit)], known > mark { return }
        verdicts[Int(unit)] = .library(Int(mark))
    }

    /// Without modules, a unit imports the functions that it calls by name.
    private func unitCalled(by call: ScriptGraph.Record, in graph: ScriptGraph) -> FunctionID? {
        let callee = graph[graph.following(call.first)]
        return callee.kind == .function && units[Int(callee.first)] != 0 ? units[Int(callee.first)] : nil
    }

    private static func isRoute(_ name: ByteView) -> Bool {
        name.matches("./") && [".js", ".jsx", ".ts", ".tsx"].contains(where: name.string.ends)
    }

    /// Two words or more, or words in another script than Latin.
    private static func isProse(_ node: Node, in script: LiftedScript) -> Bool {
        guard script.graph[node].kind == .text else { return false }
        return script.names.withView(of: script.graph[node].first) { text in
            text.count >= 6 && (text[0] >= 0x80 || (text[0].isUppercase && text.offset(of: 0x20) != nil))
        }
    }

    private func markImportsOfLibraries() {
        let marked = verdicts.enumerated().compactMap { unit, verdict in
            if case .library(let index) = verdict { (library: index, unit: FunctionID(unit)) } else { nil }
        }
        for (library, start) in marked.sorted(by: <) {
            var pending = [start]
            while let unit = pending.popLast() {
                for other in imports[unit] ?? [] where verdicts[Int(other)] == .unknown && !routeLists.contains(other) {
                    verdicts[Int(other)] = .library(library)
                    pending.append(other)
                }
            }
        }
    }

    private func markAsApp(_ seeds: Set<FunctionID>, importers: [FunctionID: [FunctionID]]) {
        var pending = Array(seeds) + seeds.intersection(routeLists).flatMap { imports[$0] ?? [] }
        while let unit = pending.popLast() {
            guard verdicts[Int(unit)] == .unknown else { continue }
            verdicts[Int(unit)] = .app
            pending += importers[unit] ?? []
        }
    }
}
