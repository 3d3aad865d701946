/// What is stored in each object, by the name of the property.
struct Heap {
    struct Entry {
        let name: Name
        let value: Node
        fileprivate let previousOfObject: Int32
        fileprivate let previousOfName: Int32
        /// How many its object had before it.
        fileprivate let rank: Int32
    }

    struct Entries: Sequence, IteratorProtocol {
        fileprivate let entries: [Entry]
        fileprivate var index: Int32
        fileprivate let isByName: Bool

        var isEmpty: Bool { index < 0 }

        mutating func next() -> Entry? {
            guard index >= 0 else { return nil }
            let entry = entries[Int(index)]
            index = isByName ? entry.previousOfName : entry.previousOfObject
            return entry
        }
    }

    /// Most objects have fewer entries, which are quicker to search than to hash.
    private static var mostUnhashed: Int32 { 12 }

    private var entries: [Entry] = []
    private var latestOfObject: [Int32] = []
    /// Only for the larger objects.
    private var latestOfName: [Int: Int32] = [:]

    /// With room for the nodes that the analysis adds, so that no array is copied to grow.
    init(nodeCount: Int, writeCount: Int) {
        latestOfObject.reserveCapacity(2 * nodeCount)
        entries.reserveCapacity(2 * writeCount)
    }

    static func key(_ object: Node, _ name: Name) -> Int { Int(object) << 32 + Int(name) }

    mutating func store(_ value: Node, named name: Name, in object: Node) {
        while object >= latestOfObject.count { latestOfObject.append(-1) }
        let (index, previous) = (Int32(entries.count), latest(of: object))
        let rank = previous < 0 ? 0 : entries[Int(previous)].rank + 1
        let namesake = latest(of: object, named: name)
        entries.append(
            Entry(name: name, value: value, previousOfObject: previous, previousOfName: namesake, rank: rank))
        latestOfObject[Int(object)] = index
        if rank > Self.mostUnhashed { latestOfName[Self.key(object, name)] = index }
        guard rank == Self.mostUnhashed else { return }
        for entry in entries(of: object) {
            latestOfName[Self.key(object, entry.name)] = search(from: index, for: entry.name)
        }
    }

    /// The latest first.
    func entries(of object: Node) -> Entries { Entries(entries: entries, index: latest(of: object), isByName: false) }

    func entries(of object: Node, named name: Name) -> Entries {
        Entries(entries: entries, index: latest(of: object, named: name), isByName: true)
    }

    private func latest(of object: Node) -> Int32 { object < latestOfObject.count ? latestOfObject[Int(object)] : -1 }

    private func latest(of object: Node, named name: Name) -> Int32 {
        let last = latest(of: object)
        guard last >= 0, entries[Int(last)].rank >= Self.mostUnhashed else { return search(from: last, for: name) }
        return latestOfName[Self.key(object, name)] ?? -1
    }

    private func search(from start: Int32, for name: Name) -> Int32 {
        var index = start
        while index >= 0, entries[Int(index)].name != name { index = entries[Int(index)].previousOfObject }
        return index
    }
}
