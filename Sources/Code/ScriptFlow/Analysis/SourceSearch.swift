import Bytes
import DataFlow
import JavaScript
import Text

/// What names say, which the analysis of scripts leaves to others.
package struct ScriptNameJudge: Sendable {
    /// For a property: whether what it holds is a password, a token or the like.
    let holdsCredential: @Sendable (String) -> Bool
    /// The same for the key of a store, which an app often begins with its own name.
    let keysCredential: @Sendable (String) -> Bool
    /// For the name that a constant is given: whether that would make it a secret.
    let namesSecret: @Sendable (ByteView) -> Bool

    package init(
        holdsCredential: @escaping @Sendable (String) -> Bool, keysCredential: @escaping @Sendable (String) -> Bool,
        namesSecret: @escaping @Sendable (ByteView) -> Bool
    ) {
        self.holdsCredential = holdsCredential
        self.keysCredential = keysCredential
        self.namesSecret = namesSecret
    }

    static func kind(ofCredential name: String) -> SourceKind {
        ["password", "passwd", "pwd", "passcode"].contains(where: name.asciiLowercased.ends) ? .password : .secret
    }
}

/// Finds the sources of a value, breadth first, so that each comes with its shortest way.
final class SourceSearch {
    struct Found {
        let kind: SourceKind
        let title: String
        let node: Node
        /// Only a name says that it is one.
        var isNamed = false
        /// The calls on the way, from the source on.
        var way: [(title: String, node: Node)] = []
        var treatments: Treatments = []
        var guards: Set<GuardKind> = []
        var isUnchanged = true
        /// It came from one of several callers.
        var isFromCaller = false
    }

    private struct Visit {
        let query: Query
        let parent: Int
        var title: String?
        var place: Node?
        var treatments: Treatments = []
        var isUnchanged = true
        var isFromCaller = false
    }

    private struct Key: Hashable {
        let query: Query
        let treatments: Treatments

        func hash(into hasher: inout Hasher) { hasher.combine(query.digest) }
    }

    private let origins: Origins
    private let reader: TextReader
    private let judge: ScriptNameJudge
    private var credentialNames: [Name: Bool] = [:]
    private var visits: [Visit] = []
    private var found: [Found] = []

    private var resolver: Resolver { origins.resolver }

    init(_ origins: Origins, reader: TextReader, judge: ScriptNameJudge) {
        self.origins = origins
        self.reader = reader
        self.judge = judge
    }

    func sources(of start: Query, limit: Int) -> [Found] {
        visits.removeAll(keepingCapacity: true)
        visits.append(Visit(query: start, parent: -1))
        found = []
        var seen = Set<Key>(minimumCapacity: 48)
        seen.insert(Key(query: start, treatments: []))
        var index = 0
        while index < min(visits.count, limit), resolver.stepsLeft > 0 {
            let visit = visits[index]
            noteIfNamed(at: index)
            for step in origins.steps(from: visit.query) {
                // Constants are the most of all values, and have no sources.
                guard let next = follow(step, from: index), !resolver.graph[next.query.node].isConstant else {
                    continue
                }
                if seen.insert(Key(query: next.query, treatments: next.treatments)).inserted { visits.append(next) }
            }
            index += 1
        }
        return found
    }

    private func follow(_ step: Origins.Step, from index: Int) -> Visit? {
        let visit = visits[index]
        func next(_ query: Query) -> Visit {
            Visit(
                query: query, parent: index, treatments: visit.treatments, isUnchanged: visit.isUnchanged,
                isFromCaller: visit.isFromCaller)
        }
        switch step {
        case .same(let query): return next(query)
        case .holds(let query, let name):
            if namesCredential(name), mayBeSecret(query) {
                noteCredential(resolver.names[name], node: query.node, at: index)
            }
            var visit = next(query)
            visit.isUnchanged = false
            return visit
        case .computed(let query, let treatments, let title):
            var computed = next(query)
            (computed.title, computed.place, computed.isUnchanged) = (title, visit.query.node, false)
            computed.treatments.formUnion(treatments)
            return computed
        case .passed(let query, let invocation):
            var passed = next(query)
            let name = resolver.functionName(invocation.function)
            (passed.title, passed.place, passed.isFromCaller) = (name.map { $0 + "()" }, invocation.call, true)
            return passed
        case .source(let kind, let title):
            // A part of a typed text or of a keychain item is the secret only if it is named so, or merely unwraps it.
            let isPartOfSecret = (kind == .password || kind == .keychain) && !isUnwrapped(visit.query.path)
            if !isPartOfSecret || visit.query.path.all.contains(where: namesCredential) {
                note(Found(kind: kind, title: title, node: visit.query.node), at: index)
            }
        case .named(let key, let title):
            guard isUnwrapped(visit.query.path), let name = reader.read(key).value.text, judge.keysCredential(name)
            else { break }
            note(
                Found(
                    kind: ScriptNameJudge.kind(ofCredential: name), title: "\(title)(\"\(name)\")",
                    node: visit.query.node, isNamed: true), at: index)
        case .unknown: break
        }
        return nil
    }

    private func isUnwrapped(_ path: Query.Path) -> Bool { path.all.allSatisfy(resolver.words.wrappers.contains) }

    private func namesCredential(_ name: Name) -> Bool {
        guard name >= 0 else { return false }
        let verdict =
            credentialNames[name]
            ?? (resolver.names.withView(of: name) { $0.count >= 3 && $0.count < 64 }
                && judge.holdsCredential(resolver.names[name]))
        credentialNames[name] = verdict
        return verdict
    }

    /// Not a label, a flag, a function or an object with parts of its own.
    func mayBeSecret(_ query: Query) -> Bool {
        resolver.definitions(of: query.node).contains { definition in
            let record = resolver.graph[definition]
            switch record.kind {
            case .text: return resolver.names.withView(of: record.first, \.isEmpty)
            case .true, .false, .integer, .function, .object, .array: return false
            default: return true
            }
        }
    }

    private func noteIfNamed(at index: Int) {
        let query = visits[index].query
        let record = resolver.graph[query.node]
        let name = record.kind == .read ? record.second : record.isVariable ? record.first : .none
        guard namesCredential(name), isUnwrapped(query.path), mayBeSecret(query) else { return }
        noteCredential(resolver.names[name], node: query.node, at: index)
    }

    private func noteCredential(_ name: String, node: Node, at index: Int) {
        let place = node > ScriptGraph.globalObject ? node : visits[index].query.node
        note(Found(kind: ScriptNameJudge.kind(ofCredential: name), title: name, node: place, isNamed: true), at: index)
    }

    private func note(_ source: Found, at index: Int) {
        let visit = visits[index]
        // One of each kind is enough, but a way with no escaping must not hide behind one with it.
        guard
            !found.contains(where: {
                $0.kind == source.kind && $0.isNamed == source.isNamed && $0.treatments == visit.treatments
                    && $0.isFromCaller == visit.isFromCaller
            })
        else { return }
        var source = source
        (source.treatments, source.isUnchanged, source.isFromCaller) = (
            visit.treatments, visit.isUnchanged, visit.isFromCaller
        )
        let way = sequence(first: index) { self.visits[$0].parent < 0 ? nil : self.visits[$0].parent }.map {
            visits[$0]
        }
        source.way = way.compactMap { step in step.title.flatMap { title in step.place.map { (title, $0) } } }
        // A test counts if it is made of a value on the way, in a function on the way.
        let functions = Set(way.map { resolver.graph.function(of: $0.query.node) })
        for definition in way.flatMap({ resolver.definitions(of: $0.query.node) }) {
            for test in origins.index.guards[definition] ?? [] where functions.contains(test.function) {
                source.guards.insert(test.kind)
            }
        }
        resolver.stepsLeft -= way.count
        found.append(source)
    }
}
