import Bytes
import DataFlow
import JavaScript
import Text

// The strings of a script, which the search for secrets and URLs sees without their names and owners.
extension FactCollector {
    /// Those under a property's name, after `Bearer`, or after a parameter's name in a URL.
    func collectConstants() {
        // Resolving a value costs more than judging a name, and most names recur.
        var verdicts: [Name: Bool] = [:]
        for write in graph.writes where write.name >= 0 && isWithinBounds {
            let kind = graph[write.value].kind
            guard kind != .function, kind != .object, kind != .text || candidate(write.value) != nil else { continue }
            let isSecret = verdicts[write.name] ?? resolver.names.withView(of: write.name, judge.namesSecret)
            verdicts[write.name] = isSecret
            guard isSecret, let text = candidate(write.value) else { continue }
            add(text, named: resolver.names[write.name], at: write.position, in: write.function)
        }
        for run in graph.runs() where !resolver.authorship.isLibrary(run.function) && isWithinBounds {
            for node in run.nodes {
                let record = graph[node]
                if record.kind == .text,
                    resolver.names.withView(of: record.first, { $0.count > 16 && $0.matches("Bearer ") })
                {
                    let token = resolver.names[record.first].removing(prefix: "Bearer ") ?? ""
                    add(token, named: "Authorization", at: record.position, in: run.function)
                } else if record.kind == .sum, let name = name(endingText: record.first),
                    let text = candidate(record.second)
                {
                    add(text, named: name, at: record.position, in: run.function)
                }
            }
        }
    }

    /// The string that a value always is, if it is long enough for a secret.
    private func candidate(_ node: Node) -> String? {
        resolver.text(of: node).flatMap { name in
            resolver.names.withView(of: name) {
                (8...256).contains($0.count) && $0.offset(of: 0x20) == nil ? $0.string : nil
            }
        }
    }

    private func name(endingText node: Node) -> String? {
        let end = graph[graph.following(graph[node].kind == .sum ? graph[node].second : node)]
        guard end.kind == .text, resolver.names.withView(of: end.first, { $0.peek($0.count - 1).isOne(of: " =") })
        else {
            return nil
        }
        let text = resolver.names[end.first]
        if text.ends(with: "Bearer ") { return "Authorization" }
        return Self.parameter(ending: text).flatMap { $0 == "key" ? "api key" : $0 }
    }

    private func add(_ text: String, named name: String, at position: UInt32, in function: FunctionID) {
        facts.constants.append(
            ScriptFacts.NamedConstant(name: name, text: text, place: place(position: position, in: function)))
    }

    func collectURLOwners() {
        var owners: [Name: ScriptFacts.Owner] = [:]
        for run in graph.runs() {
            for node in run.nodes where graph[node].kind == .text {
                let name = graph[node].first
                guard resolver.names.withView(of: name, { $0.count > 8 && $0.offset(ofText: "://") != nil }) else {
                    continue
                }
                owners[name] = Self.nearest(owners[name], resolver.authorship.owner(of: run.function))
            }
        }
        for (name, owner) in owners.sorted(by: { $0.key < $1.key }) {
            // A URL may stand in the middle of a message.
            let words = resolver.names[name].utf8.split { $0.isWhitespace || $0.isOne(of: "?#\"'`<>()") }
            for word in words.map({ String(decoding: $0, as: UTF8.self) }) where word.includes("://") {
                let url = word.removing(suffix: ".") ?? word.removing(suffix: ",") ?? word
                facts.urlOwners[url] = Self.nearest(facts.urlOwners[url], owner)
            }
        }
    }

    /// Of two that hold the same URL, the one nearer to the app.
    private static func nearest(_ known: ScriptFacts.Owner?, _ other: ScriptFacts.Owner) -> ScriptFacts.Owner {
        switch (known, other) {
        case (nil, _), (_, .app), (.library, .unknown): other
        case (let known?, _): known
        }
    }
}
