import Bytes

/// Gives each distinct name or string of a script a number, so that comparing two is comparing integers.
package struct StringPool {
    package typealias Name = Int32

    /// Nothing that is judged lies beyond this, in an image or a page that is kept as a string.
    package static let longest = 1024

    private var storage: [UInt8] = []
    private var ends: [Int32] = []
    /// The length and the first seven bytes of each, which for most names is all of them.
    private var heads: [UInt64] = []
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
        let head = Self.head(of: text)
        let slot = slot(of: text, head: head)
        if slots[slot] >= 0 { return slots[slot] }
        let name = Name(ends.count)
        storage += text.buffer
        ends.append(Int32(clamping: storage.count))
        heads.append(head)
        slots[slot] = name
        if 2 * ends.count > slots.count { grow() }
        return name
    }

    /// Nil if the script does not have it.
    package func find(_ text: String) -> Name? {
        let name = text.withView { slots[slot(of: $0, head: Self.head(of: $0))] }
        return name < 0 ? nil : name
    }

    package func withView<Result>(of name: Name, _ body: (ByteView) -> Result) -> Result {
        guard name >= 0, name < ends.count else { return body(ByteView()) }
        let start = name == 0 ? 0 : Int(ends[Int(name) - 1])
        return storage.withView { body($0.clamped(from: start, to: Int(ends[Int(name)]))) }
    }

    package subscript(name: Name) -> String { withView(of: name, \.string) }

    @inline(__always) private static func head(of text: ByteView) -> UInt64 {
        let bytes = text.peek(UInt64.self, at: 0) ?? text.buffer.reversed().reduce(0) { $0 << 8 | UInt64($1) }
        return bytes << 8 | UInt64(min(text.count, 255))
    }

    @inline(__always) private func firstSlot(of text: ByteView, head: UInt64) -> Int {
        var hash = head &* multiplier
        for offset in stride(from: 7, to: text.count, by: 8) {
            let word = text.peek(UInt64.self, at: min(offset, text.count - 8)) ?? 0
            hash = ((hash ^ hash >> 32) &* multiplier ^ word) &* multiplier
        }
        return Int(((hash ^ hash >> 32) &* multiplier) >> 32) & (slots.count - 1)
    }

    @inline(__always) private func slot(of text: ByteView, head: UInt64) -> Int {
        var slot = firstSlot(of: text, head: head)
        while case let name = slots[slot], name >= 0 {
            if heads[Int(name)] == head,
                text.count < 8 || withView(of: name, { $0.count == text.count && $0.holds(text, at: 0) })
            {
                break
            }
            slot = (slot + 1) & (slots.count - 1)
        }
        return slot
    }

    private mutating func grow() {
        slots = [Name](repeating: -1, count: 2 * slots.count)
        for (name, head) in heads.enumerated() {
            var slot = withView(of: Name(name)) { firstSlot(of: $0, head: head) }
            while slots[slot] >= 0 { slot = (slot + 1) & (slots.count - 1) }
            slots[slot] = Name(name)
        }
    }
}
