/// An entry of the attack surface in the one shape that every list, and the diff, shows.
package struct SurfaceLine {
    package struct Fact {
        package enum Vocabulary {
            /// Text from the app.
            case literal
            case words
            /// Kinds of the ends of flows.
            case sources, sinks
        }

        package let title: String
        package let values: [String]
        package let vocabulary: Vocabulary

        init(_ title: String, _ values: [String?], _ vocabulary: Vocabulary = .literal) {
            self.title = title
            self.values = values.compactMap { $0 }
            self.vocabulary = vocabulary
        }
    }

    package let kind: String?
    package let name: String
    package let owner: Owner
    package let places: [Evidence]
    /// The lines of one topic have the same titles, in the same order.
    package let facts: [Fact]

    fileprivate init(_ entry: some SurfaceEntry, kind: String?, name: String, facts: [Fact]) {
        self.kind = kind
        self.name = name
        self.facts = facts
        owner = entry.owner
        places = entry.places
    }
}

extension Surface {
    package enum Topic: String, CaseIterable, Sendable {
        case links, bridges, listeners, endpoints, storage, crypto

        package var title: String {
            switch self {
            case .links: "Deep links and universal links"
            case .bridges: "Bridges from web content"
            case .listeners: "Listening ports"
            case .endpoints: "Endpoints"
            case .storage: "Stored data"
            case .crypto: "Cryptography"
            }
        }
    }

    package func lines(of topic: Topic) -> [SurfaceLine] {
        switch topic {
        case .links: links.map(\.line)
        case .bridges: bridges.map(\.line)
        case .listeners: listeners.map(\.line)
        case .endpoints: endpoints.map(\.line)
        case .storage: storage.map(\.line)
        case .crypto: crypto.map(\.line)
        }
    }
}

private typealias Fact = SurfaceLine.Fact

extension Surface.Link {
    fileprivate var line: SurfaceLine {
        let facts = [
            Fact("Hosts", hosts), Fact("Paths", paths), Fact("Parameters", parameters), Fact("Compared with", values),
            Fact("Reaches", reaches, .sinks),
        ]
        return SurfaceLine(self, kind: kind, name: name, facts: facts)
    }
}

extension Surface.Bridge {
    fileprivate var line: SurfaceLine {
        let facts = [Fact("Handler", [handler]), Fact("Messages", messages), Fact("Reaches", reaches, .sinks)]
        return SurfaceLine(self, kind: kind, name: name, facts: facts)
    }
}

extension Surface.Listener {
    fileprivate var line: SurfaceLine {
        let number = port.map { $0 == 0 ? "any free one" : String($0) } ?? "not known"
        let facts = [Fact("Port", [number], .words), Fact("Reaches", reaches, .sinks)]
        return SurfaceLine(self, kind: transport, name: api, facts: facts)
    }
}

extension Surface.Endpoint {
    fileprivate var line: SurfaceLine {
        SurfaceLine(
            self, kind: nil, name: url, facts: [Fact("Parameters", parameters), Fact("Sends", sources, .sources)])
    }
}

extension Surface.StoredItem {
    fileprivate var line: SurfaceLine {
        let shown = protection ?? (kind == "keychain" ? "none seen, so probably the default" : nil)
        let facts = [Fact("Protection", [shown], .words), Fact("Holds", sources, .sources)]
        return SurfaceLine(self, kind: kind, name: name, facts: facts)
    }
}

extension Surface.Algorithm {
    fileprivate var line: SurfaceLine {
        SurfaceLine(self, kind: kind, name: name, facts: [Fact("Parameters", parameters, .words)])
    }
}
