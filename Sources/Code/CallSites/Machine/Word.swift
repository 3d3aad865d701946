import Bytes

/// What a register or a cell of memory holds.
struct Word: Equatable {
    enum Kind: UInt8 {
        /// Computed in some way from `node`, or from nothing known if that is 0.
        case unknown
        /// Addresses in the image are numbers too.
        case number
        /// The value of `node`, plus `bits`.
        case exact
        /// Somewhere in the memory of `node`, from `bits` on.
        case interior
        /// A Swift type's table of value witnesses, plus `bits`.
        case witnessTable
        /// The function at the offset `bits` in such a table.
        case witness
    }

    static let unknown = Word(bits: 0, node: 0, kind: .unknown)
    static let witnessTable = Word(bits: 0, node: 0, kind: .witnessTable)

    var bits: UInt64
    var node: Int32
    var kind: Kind

    static func number(_ value: UInt64) -> Word { Word(bits: value, node: 0, kind: .number) }
    static func exact(_ node: Int32, plus offset: UInt64 = 0) -> Word { Word(bits: offset, node: node, kind: .exact) }

    var number: UInt64? { kind == .number ? bits : nil }
    /// Something computed from this.
    var blurred: Word { Word(bits: 0, node: node, kind: .unknown) }

    func advanced(by distance: UInt64) -> Word {
        kind == .unknown || kind == .witness ? blurred : Word(bits: bits &+ distance, node: node, kind: kind)
    }
}

/// Where a value came from. Nodes refer only to earlier nodes.
struct Node {
    enum Shape {
        case opaque
        case parameter
        /// The stack or an allocation, whose cells are tracked.
        case memory
        /// The address of an import, and the slot that holds it.
        case symbol(ByteView, slot: UInt64)
        /// What an imported variable holds.
        case constant(ByteView)
        case text(String)
        case bytes([UInt8])
        case concatenation
        /// One of two inputs. The choices made at one merge share its number.
        case choice(merge: Int)
        /// The same content as the first input, in another type.
        case conversion
        /// A function of its inputs alone.
        case computed
        /// Items, each after a word that is a number if something unknown lies before it.
        case record
        /// A new object of the class that is the first input.
        case instance
    }

    var shape: Shape
    var inputs: Range<Int>
    /// An index into the log of calls, if a call made it.
    var call: Int?
}

struct ValueGraph {
    private(set) var nodes = [Node(shape: .opaque, inputs: 0..<0)]
    private var words: [Word] = []
    /// What has been put into a mutable dictionary or array since it was made.
    var additions: [Int32: [Word]] = [:]

    mutating func reset() {
        nodes.removeLast(nodes.count - 1)
        words.removeAll(keepingCapacity: true)
        additions = [:]
    }

    mutating func make(_ shape: Node.Shape, _ inputs: some Collection<Word> = EmptyCollection(), call: Int? = nil)
        -> Word
    {
        let start = words.count
        words += inputs
        nodes.append(Node(shape: shape, inputs: start..<words.count, call: call))
        return .exact(Int32(truncatingIfNeeded: nodes.count - 1))
    }

    mutating func make(_ shape: Node.Shape, _ first: Word, _ second: Word) -> Word {
        words.append(first)
        words.append(second)
        nodes.append(Node(shape: shape, inputs: words.count - 2..<words.count))
        return .exact(Int32(truncatingIfNeeded: nodes.count - 1))
    }

    subscript(word: Word) -> Node { nodes[Int(word.node)] }

    func inputs(of node: Int32) -> ArraySlice<Word> { words[nodes[Int(node)].inputs] }

    func isMemory(_ word: Word) -> Bool {
        guard word.kind == .exact || word.kind == .interior, case .memory = nodes[Int(word.node)].shape else {
            return false
        }
        return true
    }

    func choice(_ word: Word) -> (merge: Int, first: Word, second: Word)? {
        guard word.kind == .exact, word.bits == 0, case .choice(let merge) = nodes[Int(word.node)].shape else {
            return nil
        }
        let start = nodes[Int(word.node)].inputs.lowerBound
        return (merge, words[start], words[start + 1])
    }

    /// Applies an operation to two numbers, or to each number that they may be. Else only its origins are kept.
    mutating func combine(_ left: Word, _ right: Word, depth: Int = 0, _ operation: (UInt64, UInt64) -> UInt64) -> Word
    {
        if left.kind == .number, right.kind == .number { return .number(operation(left.bits, right.bits)) }
        if depth < 3, right.kind == .number, let (merge, first, second) = choice(left),
            first.kind == .number || second.kind == .number
        {
            let results = (
                combine(first, right, depth: depth + 1, operation), combine(second, right, depth: depth + 1, operation)
            )
            return results.0 == results.1 ? results.0 : make(.choice(merge: merge), results.0, results.1)
        }
        return mix(left, right)
    }

    mutating func mix(_ left: Word, _ right: Word) -> Word {
        if right.kind == .number || left.node == right.node { return left.blurred }
        return left.kind == .number ? right.blurred : make(.computed, left, right).blurred
    }

    /// What is known of a value that is one of two.
    mutating func join(_ left: Word, _ right: Word, merge: Int) -> Word {
        if left == right { return left }
        if left.node == right.node, isMemory(left), isMemory(right) {
            return Word(
                bits: Int64(bitPattern: left.bits &- right.bits) < 0 ? left.bits : right.bits, node: left.node,
                kind: .interior)
        }
        return make(.choice(merge: merge), left, right)
    }
}
