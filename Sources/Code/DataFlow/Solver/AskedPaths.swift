/// The different paths that each node has been asked about.
struct AskedPaths {
    /// A node's list has room for this many at first, and is moved to a run twice as long whenever it is full.
    private static var firstRoom: Int { 2 }

    private var starts = PagedNumbers()
    /// Lists of paths, each after its length. A search of one stays within a few cache lines.
    private var lists: [Int32] = []

    mutating func reserveCapacity(forNodes count: Int) {
        starts.reserveCapacity(count)
        lists.reserveCapacity(4 * count)
    }

    /// False for a new path, where the node has had `limit` others.
    @inline(__always) mutating func admit(_ path: PathID, for node: NodeID, upTo limit: Int) -> Bool {
        var start = Int(starts[node])
        let count = start < 0 ? 0 : Int(lists[start])
        for index in 0..<count where lists[start + 1 + index] == path { return true }
        guard count < limit else { return false }
        if count == 0 || (count >= Self.firstRoom && count.nonzeroBitCount == 1) {
            start = move(from: start, count: count)
            starts[node] = Int32(truncatingIfNeeded: start)
        }
        lists[start] += 1
        lists[start + 1 + count] = path
        return true
    }

    private mutating func move(from old: Int, count: Int) -> Int {
        let start = lists.count
        lists += repeatElement(0, count: 1 + max(2 * count, Self.firstRoom))
        lists[start] = Int32(count)
        for index in 0..<count { lists[start + 1 + index] = lists[old + 1 + index] }
        return start
    }
}
