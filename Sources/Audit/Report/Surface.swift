import Bytes

/// What the app takes in and where that goes, whether or not it is a weakness. `…` stands for text that is not known.
package struct Surface: Codable, Sendable, Equatable {
    /// Once for each kind of source and each place of a sink.
    package var flows: [FlowRecord]
    package var links: [Link] = []
    package var endpoints: [Endpoint] = []
    package var bridges: [Bridge] = []
    package var storage: [StoredItem] = []
    package var crypto: [Algorithm] = []
    package var listeners: [Listener] = []

    package init(flows: [FlowRecord] = []) { self.flows = flows }

    package init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        flows = try fields.decode([FlowRecord].self, forKey: .flows)
        links = try fields.decodeIfPresent([Link].self, forKey: .links) ?? []
        endpoints = try fields.decodeIfPresent([Endpoint].self, forKey: .endpoints) ?? []
        bridges = try fields.decodeIfPresent([Bridge].self, forKey: .bridges) ?? []
        storage = try fields.decodeIfPresent([StoredItem].self, forKey: .storage) ?? []
        crypto = try fields.decodeIfPresent([Algorithm].self, forKey: .crypto) ?? []
        listeners = try fields.decodeIfPresent([Listener].self, forKey: .listeners) ?? []
    }

    /// Makes one entry of those that are about the same thing, and puts the app's own first.
    package mutating func consolidate() {
        links = Self.consolidated(links)
        endpoints = Self.consolidated(endpoints)
        bridges = Self.consolidated(bridges)
        storage = Self.consolidated(storage)
        crypto = Self.consolidated(crypto)
        listeners = Self.consolidated(listeners)
    }

    package mutating func editPlaces(_ edit: (inout Evidence) -> Void) {
        flows.editEach { $0.trace.editEach(edit) }
        editEntries { $0.places.editEach(edit) }
    }

    /// Rewrites the text that came from the app, places aside.
    mutating func rewriteNames(_ rewrite: (String) -> String) {
        flows.editEach { flow in
            flow.path = rewrite(flow.path)
            flow.function = flow.function.map(rewrite)
            flow.sourceFile = flow.sourceFile.map(rewrite)
        }
        editEntries { $0.rewriteNames(rewrite) }
    }

    private mutating func editEntries(_ edit: (inout any SurfaceEntry) -> Void) {
        func editAll<Entry: SurfaceEntry>(_ entries: inout [Entry]) {
            entries.editEach { entry in
                var edited: any SurfaceEntry = entry
                edit(&edited)
                entry = edited as? Entry ?? entry
            }
        }
        editAll(&links)
        editAll(&endpoints)
        editAll(&bridges)
        editAll(&storage)
        editAll(&crypto)
        editAll(&listeners)
    }

    private static let mostPlaces = 8

    private static func consolidated<Entry: SurfaceEntry>(_ entries: [Entry]) -> [Entry] {
        let groups = Dictionary(grouping: entries) { [$0.owner == .app ? "" : $0.owner.rawValue] + $0.identity }
        return groups.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map { _, group in
            var entry = group[0]
            entry.absorb(group)
            let places = group.flatMap(\.places).uniqued { [$0.path, $0.address, $0.keyPath, $0.offset?.description] }
            entry.places = Array(places.prefix(mostPlaces))
            return entry
        }
    }
}

/// One line of the attack surface.
package protocol SurfaceEntry: Codable, Sendable, Equatable {
    var owner: Owner { get }
    /// The first few places that show it.
    var places: [Evidence] { get set }
    /// The same for entries about the same thing, in this build or another.
    var identity: [String] { get }

    /// Takes over the lists of a group of entries with its identity.
    mutating func absorb(_ group: [Self])
    mutating func rewriteNames(_ rewrite: (String) -> String)
}
