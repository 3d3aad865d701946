/// The standard library's hashing resists attack at a cost that would be most of the solver's time. The budget of steps
/// bounds what colliding keys can do here.
protocol QuickHashable: Equatable {
    var quickHash: UInt64 { get }
}

extension UInt64: QuickHashable {
    @inline(__always) var quickHash: UInt64 { self }

    /// The number of slots is a power of two.
    @inline(__always) fileprivate func slot(among count: Int) -> Int {
        let shift = Int.bitWidth &- count.trailingZeroBitCount
        return Int(truncatingIfNeeded: (self &* 0xd6e8_feb8_6659_fd93) &>> UInt64(truncatingIfNeeded: shift))
    }

    @inline(__always) func mixed(with other: some BinaryInteger) -> UInt64 {
        (self &* 0x9e37_79b9_7f4a_7c15 ^ self &>> 29) &+ UInt64(truncatingIfNeeded: other)
    }
}

/// Numbers distinct keys in the order in which they are first seen.
struct Interner<Key: QuickHashable> {
    /// Few enough to be emptied after every small query.
    private static var keptSlots: Int { 256 }

    private(set) var keys: [Key] = []
    private var slots = [Int32](repeating: -1, count: 16)
    private var filledCount = 0

    @inline(__always) private func firstSlot(of key: Key) -> Int { key.quickHash.slot(among: slots.count) }

    @inline(__always) private func slot(of key: Key) -> Int {
        var slot = firstSlot(of: key)
        while slots[slot] >= 0, keys[Int(slots[slot])] != key { slot = (slot &+ 1) & (slots.count &- 1) }
        return slot
    }

    @inline(__always) private func freeSlot(for key: Key) -> Int {
        var slot = firstSlot(of: key)
        while slots[slot] >= 0 { slot = (slot &+ 1) & (slots.count &- 1) }
        return slot
    }

    @inline(__always) func id(of key: Key) -> Int32? {
        let id = slots[slot(of: key)]
        return id < 0 ? nil : id
    }

    @inline(__always) mutating func intern(_ key: Key) -> (id: Int32, isNew: Bool) {
        let slot = slot(of: key)
        if slots[slot] >= 0 { return (slots[slot], false) }
        let id = addUnique(key)
        slots[slot] = id
        filledCount &+= 1
        if 8 &* filledCount > 5 &* slots.count { grow() }
        return (id, true)
    }

    /// Numbers a key that will never be looked up.
    @inline(__always) mutating func addUnique(_ key: Key) -> Int32 {
        keys.append(key)
        return Int32(truncatingIfNeeded: keys.count &- 1)
    }

    mutating func reserveCapacity(_ count: Int) { keys.reserveCapacity(count) }

    mutating func removeAll() {
        guard !keys.isEmpty else { return }
        keys.removeAll(keepingCapacity: true)
        filledCount = 0
        if slots.count > Self.keptSlots { slots.removeLast(slots.count - Self.keptSlots) }
        slots.withUnsafeMutableBufferPointer { $0.update(repeating: -1) }
    }

    private mutating func grow() {
        let old = exchange(&slots, with: [Int32](repeating: -1, count: (slots.count < 1 << 14 ? 4 : 2) * slots.count))
        if filledCount == keys.count {
            for id in keys.indices { slots[freeSlot(for: keys[id])] = Int32(truncatingIfNeeded: id) }
        } else {
            for id in old where id >= 0 { slots[freeSlot(for: keys[Int(id)])] = id }
        }
    }
}

extension Interner: Sendable where Key: Sendable {}
