/// The syntax of a statement, as far as the flow of data needs it: loops, branches and labels are mere lists.
package struct SyntaxTree {
    package typealias Index = Int32

    package enum Kind: UInt8 {
        /// Its value is the name, the string or the integer.
        case name, text, integer
        case `true`, `false`, nothing, this
        /// Its children are run, and none of their data is in its result.
        case other
        /// Its result is that of its last child, that of any of them, or all of them joined by `+`.
        case last, either, sum
        case equality
        case array, object, spread
        /// Its value is the key, and its child the value.
        case property, getter
        /// Its children are the key and the value.
        case computedProperty
        /// Its value is the name, and its child the object.
        case member
        case index
        /// Its children are the callee and the arguments.
        case call, construct
        /// Its children are the target, which may be a pattern, and the value.
        case assign, append
        /// Its value is the name, and its children the list of parameters and the body.
        case function, generator, arrow
        /// Its value is the name, and its children the superclass and the members.
        case `class`
        /// Its first children declare its variables.
        case scope, declaration
        case `return`
    }

    private struct Node {
        /// The kind in the low byte, and above it the value plus one.
        let packed: UInt32
        let position: UInt32
        var first: Index
        var next = none
    }

    /// Siblings that are being gathered.
    struct List {
        var first = none
        var last = none
    }

    package struct Children: Sequence, IteratorProtocol {
        fileprivate let tree: SyntaxTree
        fileprivate var current: Index

        package mutating func next() -> Index? {
            guard current != none else { return nil }
            defer { current = tree.next(after: current) }
            return current
        }
    }

    package static var none: Index { -1 }
    static let largestValue: Int32 = 1 << 24 - 2

    private var nodes: [Node] = []

    package func kind(of node: Index) -> Kind {
        node < 0 ? .nothing : Kind(rawValue: UInt8(truncatingIfNeeded: nodes[Int(node)].packed)) ?? .other
    }

    /// -1 where it has none.
    package func value(of node: Index) -> Int32 { node < 0 ? -1 : Int32(nodes[Int(node)].packed >> 8) - 1 }
    package func position(of node: Index) -> Int { node < 0 ? 0 : Int(nodes[Int(node)].position) }
    package func first(in node: Index) -> Index { node < 0 ? Self.none : nodes[Int(node)].first }
    package func next(after node: Index) -> Index { node < 0 ? Self.none : nodes[Int(node)].next }
    package func second(in node: Index) -> Index { next(after: first(in: node)) }
    package func children(of node: Index) -> Children { Children(tree: self, current: first(in: node)) }

    /// The variables that a pattern declares.
    package func forEachName(inPattern node: Index, _ body: (StringPool.Name) -> Void) {
        switch kind(of: node) {
        case .name: body(value(of: node))
        case .assign: forEachName(inPattern: first(in: node), body)
        case .computedProperty: forEachName(inPattern: second(in: node), body)
        case .array, .object, .spread, .property, .last:
            for child in children(of: node) { forEachName(inPattern: child, body) }
        default: break
        }
    }

    mutating func add(_ kind: Kind, value: Int32 = -1, at position: Int, first: Index = none) -> Index {
        let stored = value > Self.largestValue ? 0 : UInt32(value + 1)
        nodes.append(
            Node(packed: stored << 8 | UInt32(kind.rawValue), position: UInt32(clamping: position), first: first))
        return Index(nodes.count - 1)
    }

    mutating func add(_ kind: Kind, value: Int32 = -1, at position: Int, _ first: Index, _ second: Index) -> Index {
        nodes[Int(first)].next = second
        return add(kind, value: value, at: position, first: first)
    }

    /// `node` may have siblings after it only if nothing more is appended.
    mutating func append(_ node: Index, to list: inout List) {
        guard node != Self.none else { return }
        if list.last == Self.none { list.first = node } else { nodes[Int(list.last)].next = node }
        list.last = node
    }

    mutating func removeAll() { nodes.removeAll(keepingCapacity: true) }

    /// Pages that are never written cost nothing, while an array that grows holds both of its copies for a moment.
    mutating func reserve(forBytes count: Int) { nodes.reserveCapacity(count / 2) }
}
