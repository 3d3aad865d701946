/// Groups the edges of a graph by one of their ends, in two flat arrays.
struct Adjacency {
    private var first: [Int32]
    private var next: [Int32]

    init(count: Int, groupCount: Int, group: (Int) -> Int32) {
        first = [Int32](repeating: -1, count: groupCount)
        next = [Int32](repeating: -1, count: count)
        for index in (0..<count).reversed() { next[index] = exchange(&first[Int(group(index))], with: Int32(index)) }
    }

    /// In their order.
    @inline(__always) func forEach(in group: Int32, _ body: (Int) -> Void) {
        var index = first[Int(group)]
        while index >= 0 {
            body(Int(index))
            index = next[Int(index)]
        }
    }
}
