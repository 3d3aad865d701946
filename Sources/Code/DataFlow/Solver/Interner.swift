/// The standard library's hashing resists attack at a cost that would be most of the solver's time. The budget of steps
/// bounds what colliding keys can do here.
protocol QuickHashable: Equatable {
    var quickHash: UInt64 { get }
}

extension UInt64: QuickHashable {
    @inline(__always) var quickHash: UInt64 { self }

    @inline(__always) func mixed(with other: some BinaryInteger) -> UInt64 {
        (self &* 0x9e37_79b9_7f4a_7c15 ^ self &>> 29) &+ UInt64(truncatingIfNeeded: other)
    }
}

/// Numbers distinct keys in the order in which they are first seen.
struct Interner<Key: QuickHashable> {
    private(set) var keys: [Key] = []
    private var slots = [Int32](repeating: -1, count: 16)

    @inline(__always) private func slot(of key: Key) -> Int {
        let mask = slots.count &- 1
        var slot = Int(truncatingIfNeeded: (key.quickHash &* 0xd6e8_feb8_6659_fd93) &>> 32) & mask
        while slots[slot] >= 0, keys[Int(slots[slot])] != key { slot = (slot &+ 1) & mask }
        return slot
    }

    @inline(__always) func id(of key: Key) -> Int32? {
        let id = slots[slot(of: key)]
        return id < 0 ? nil : id
    }

    @inline(__always) mutating func intern(_ key: Key) -> (id: Int32, isNew: Bool) {
        let slot = slot(of: key)
        if slots[slot] >= 0 { return (slots[slot], false) }
        let id = Int32(truncatingIfNeeded: keys.count)
        slots[slot] = id
        keys.append(key)
        if 2 * keys.count > slots.count { grow() }
        return (id, true)
    }

    mutating func reserveCapacity(_ count: Int) { keys.reserveCapacity(count) }

    private mutating func grow() {
        slots = [Int32](repeating: -1, count: 2 * slots.count)
        for id in keys.indices { slots[slot(of: keys[id])] = Int32(truncatingIfNeeded: id) }
    }
}

/// A dictionary of addresses.
struct IntegerMap<Element> {
    private var keys = Interner<UInt64>()
    private var elements: [Element?] = []

    subscript(key: UInt64) -> Element? {
        @inline(__always) get { keys.id(of: key).flatMap { elements[Int($0)] } }
        set {
            let (id, isNew) = keys.intern(key)
            if isNew { elements.append(newValue) } else { elements[Int(id)] = newValue }
        }
    }
}
