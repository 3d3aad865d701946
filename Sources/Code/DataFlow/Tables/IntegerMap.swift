/// A dictionary of addresses, or of other numbers that lie far apart.
struct IntegerMap<Element> {
    private var keys = Interner<UInt64>()
    private var elements: [Element] = []

    @inline(__always) subscript(key: UInt64) -> Element? { keys.id(of: key).map { elements[Int($0)] } }

    subscript(key: UInt64, default initial: @autoclosure () -> Element) -> Element {
        get { self[key] ?? initial() }
        _modify {
            let (id, isNew) = keys.intern(key)
            if isNew { elements.append(initial()) }
            yield &elements[Int(id)]
        }
    }

    mutating func insert(_ element: Element, for key: UInt64) {
        let (id, isNew) = keys.intern(key)
        if isNew { elements.append(element) } else { elements[Int(id)] = element }
    }
}

extension IntegerMap: Sendable where Element: Sendable {}

struct IntegerSet {
    private var members = Interner<UInt64>()

    var isEmpty: Bool { members.keys.isEmpty }

    func contains(_ member: UInt64) -> Bool { members.id(of: member) != nil }

    /// Returns whether it is new.
    @discardableResult mutating func insert(_ member: UInt64) -> Bool { members.intern(member).isNew }
}
