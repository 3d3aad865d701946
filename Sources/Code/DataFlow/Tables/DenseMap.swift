/// A number for each node or call, -1 at first. Those of one function lie side by side, which a hash would scatter, and
/// most functions are never asked about, so room is made a page at a time.
struct PagedNumbers {
    private static var pageSize: Int { 32 }

    private var pageStarts: [Int32] = []
    private var numbers: [Int32] = []

    subscript(id: Int32) -> Int32 {
        @inline(__always) get {
            let (page, offset) = Int(id).quotientAndRemainder(dividingBy: Self.pageSize)
            return page < pageStarts.count && pageStarts[page] >= 0 ? numbers[Int(pageStarts[page]) + offset] : -1
        }
        @inline(__always) set {
            let (page, offset) = Int(id).quotientAndRemainder(dividingBy: Self.pageSize)
            if page >= pageStarts.count || pageStarts[page] < 0 { add(page) }
            numbers[Int(pageStarts[page]) + offset] = newValue
        }
    }

    mutating func reserveCapacity(_ count: Int) { numbers.reserveCapacity(count + count / 8) }

    private mutating func add(_ page: Int) {
        if page >= pageStarts.count { pageStarts += repeatElement(-1, count: page + 1 - pageStarts.count) }
        pageStarts[page] = Int32(truncatingIfNeeded: numbers.count)
        numbers += repeatElement(-1, count: Self.pageSize)
    }
}

/// A dictionary of the numbers of nodes, calls or functions.
struct DenseMap<Element> {
    private var positions = PagedNumbers()
    private var elements: [Element] = []

    @inline(__always) subscript(id: Int32) -> Element? {
        let position = positions[id]
        return position < 0 ? nil : elements[Int(position)]
    }

    mutating func insert(_ element: Element, for id: Int32) {
        positions[id] = Int32(truncatingIfNeeded: elements.count)
        elements.append(element)
    }
}
