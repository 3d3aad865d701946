import Bytes

/// Gives each distinct name or string of a script a number, so that comparing two is comparing integers.
package struct StringPool {
    package typealias Name = Int32

    /// Nothing that is judged lies beyond this, in an image or a page that is kept as a string.
    package static let longest = 1024

    private var storage: [UInt8] = []
    private var ends: [Int32] = []
    private var hashes: [UInt32] = []
    /// Open addressing; -1 is free.
    private var slots = [Name](repeating: -1, count: 1024)
    /// A script cannot be written so that its names collide. The numbers that they get do not depend on it.
    private let multiplier = UInt64.random(in: 1 << 62 ... .max) | 1

    /// The keywords come first, so that their numbers are known.
    package init() {
        for keyword in Keyword.allCases { _ = intern(keyword.spelling) }
    }

    package var count: Int { ends.count }

    package mutating func intern(_ text: String) -> Name { text.withView { intern($0) } }

    package mutating func intern(_ whole: ByteView) -> Name {
        let text = whole.clamped(from: 0, to: Self.longest)
        let hash = hash(text)
        let slot = slot(of: text, hash: hash)
        if slots[slot] >= 0 { return slots[slot] }
        let name = Name(ends.count)
        storage += text.buffer
        ends.append(Int32(clamping: storage.count))
        hashes.append(hash)
        slots[slot] = name
        if 2 * ends.count > slots.count { grow() }
        return name
    }

    /// Nil if the script does not have it.
    package func find(_ text: String) -> Name? {
        let name = text.withView { slots[slot(of: $0, hash: hash($0))] }
        return name < 0 ? nil : name
    }

    package func withView<Result>(of name: Name, _ body: (ByteView) -> Result) -> Result {
        guard name >= 0, name < ends.count else { return body(ByteView()) }
        let start = name == 0 ? 0 : Int(ends[Int(name) - 1])
        return storage.withView { body($0.clamped(from: start, to: Int(ends[Int(name)]))) }
    }

    package subscript(name: Name) -> String { withView(of: name, \.string) }

    private func hash(_ text: ByteView) -> UInt32 {
        var hash = multiplier
        for byte in text.buffer { hash = (hash ^ hash >> 32 ^ UInt64(byte)) &* multiplier }
        return UInt32(truncatingIfNeeded: hash >> 32)
    }

    private func slot(of text: ByteView, hash: UInt32) -> Int {
        var slot = Int(hash) & (slots.count - 1)
        while slots[slot] >= 0 {
            let name = slots[slot]
            if hashes[Int(name)] == hash, withView(of: name, { $0.count == text.count && $0.holds(text, at: 0) }) {
                break
            }
            slot = (slot + 1) & (slots.count - 1)
        }
        return slot
    }

    private mutating func grow() {
        slots = [Name](repeating: -1, count: 2 * slots.count)
        for (name, hash) in hashes.enumerated() {
            var slot = Int(hash) & (slots.count - 1)
            while slots[slot] >= 0 { slot = (slot + 1) & (slots.count - 1) }
            slots[slot] = Name(name)
        }
    }
}
