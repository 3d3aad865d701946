/// An SSA value.
struct Node: Sendable {
    enum Kind: UInt8, Sendable {
        /// `detail` is the port.
        case parameter
        /// One of two operands. `size` is the stride of a pointer that a loop advances. Where `detail` is 1, a third
        /// operand is the edge by which the second arrives.
        case phi
        /// The first operand where the third holds, and else the second.
        case select
        /// `size` bytes at the operand.
        case load
        /// A new object, whose class is the operand if it has one.
        case allocation
        /// A copy of a part of the stack, `size` bytes long, as one callee sees it.
        case temporary
        /// What the call `first` leaves in the port `detail`.
        case result
        /// `detail` is the `Operation` on two operands.
        case operation

        var isMerge: Bool { self == .phi || self == .select }
        var isNewMemory: Bool { self == .allocation || self == .temporary }
    }

    var kind: Kind
    var detail: UInt8 = 0
    /// Some store has it as its base.
    var isStoredInto = false
    var size: Int32 = 0
    /// Its first operand in `Graph.operands`.
    var first: Int32 = 0
    /// Values that were made or merged together have sites that are close. That pairs the two words of a string.
    var site: UInt32
    var function: FunctionID
    var firstUse: Int32 = 0
    var useCount: Int32 = 0

    /// In `Graph.uses`: as an argument, then in other nodes, then in stores, each with the latest first.
    @inline(__always) var uses: Range<Int> { Int(firstUse)..<Int(firstUse) + Int(useCount) }
    var isUsed: Bool { useCount > 0 }
    var hasEdge: Bool { kind == .phi && detail == 1 }
    var operation: Operation { Operation(rawValue: detail) ?? .other }

    var operandCount: Int32 {
        switch kind {
        case .parameter, .temporary, .result: 0
        case .load, .allocation: 1
        case .phi, .operation: 2
        case .select: 3
        }
    }
}

enum Operation: UInt8, Sendable {
    case add
    case subtract
    case multiply
    case and
    case or
    case xor
    case shiftLeft
    case shiftRight
    /// Keeps as many low bits as the second operand says, and repeats the highest of them.
    case signExtend
    /// 1 or 0.
    case equal
    /// It depends on its operands in some other way.
    case other

    /// Nil where the result is not modelled.
    func apply(_ left: Int64, _ right: Int64) -> Int64? {
        switch self {
        case .add: left &+ right
        case .subtract: left &- right
        case .multiply: left &* right
        case .and: left & right
        case .or: left | right
        case .xor: left ^ right
        case .shiftLeft: left &<< right
        case .shiftRight: Int64(bitPattern: UInt64(bitPattern: left) &>> UInt64(truncatingIfNeeded: right))
        case .signExtend: (left &<< (64 &- right)) &>> (64 &- right)
        case .equal: left == right ? 1 : 0
        case .other: nil
        }
    }
}

struct Store: Sendable {
    var base: Operand
    var value: Operand
    var length: Int32
    /// The value is the address of `length` bytes that are copied.
    var isCopy: Bool
    var block: Int32
    var function: FunctionID
    var address: UInt64
}

struct CallInstruction: Sendable {
    enum Kind: UInt8, Sendable {
        /// `target` is a function of the binary.
        case direct
        /// `target` is a callee: an import or a selector.
        case named
        /// A message to `super`, which is not the method of this class.
        case toSuper
        /// Through `pointer`.
        case indirect
        /// The closure or block `target` is made, and so is sure to be called with this context.
        case closure
        /// Its arguments are the function's results.
        case `return`
    }

    var kind: Kind
    /// One bit for each port that has an argument.
    var ports: UInt16 = 0
    var target: Int32 = -1
    var firstArgument: Int32 = 0
    var firstResult: NodeID = 0
    var resultCount: Int32 = 0
    /// The size of its largest generic argument; zero where that is not known.
    var typeSize: Int32 = 0
    var block: Int32
    var function: FunctionID
    var pointer = Operand.unknown
    var address: UInt64
    /// The call in the function's own code that it was inlined at, or else its address.
    var outerAddress: UInt64
    /// The call of the inlined function that it lies in, or else its address.
    var inlinedAt: UInt64

    func has(_ port: Int) -> Bool { port >= 0 && port < Port.count && ports &>> UInt16(port) & 1 != 0 }
}

/// A way from one basic block to another.
struct Edge: Sendable, Equatable {
    /// Unknown where the way is always taken.
    var condition = Operand.unknown
    var from: Int32
    var to: Int32
    var isConditional = false
    /// It is taken where the condition is not zero.
    var holds = true
}

/// The memory at `pointer` holds a value of a struct whose fields are cells of the heap.
struct Instance: Sendable {
    var type: CompositeID
    var pointer: Operand
    /// For a closure that returns the value, in place of a pointer.
    var maker: FunctionID = -1
}

struct FunctionGraph: Sendable {
    enum State: Sendable {
        case notLifted
        case lifted
        /// A bound cut it short.
        case cut
        /// It continues an async function, as part of whose graph it was lifted.
        case continuation
    }

    var state = State.notLifted
    /// The parameters come first, one for each port.
    var nodes: Range<NodeID> = 0..<0
    var stores: Range<Int32> = 0..<0
    var calls: Range<CallID> = 0..<0
    var edges: Range<Int32> = 0..<0
    var blockCount: Int32 = 0
    var isPlainC = false
}

/// The functions of one binary in SSA form. Flat arrays of plain values keep reference counting out of the solver.
struct Graph: Sendable {
    var functions: [FunctionGraph] = []
    var nodes = [Node](repeating: Node(kind: .operation, site: 0, function: -1), count: Int(Operand.firstNode))
    var operands: [Operand] = []
    var stores: [Store] = []
    var calls: [CallInstruction] = []
    var edges: [Edge] = []
    var uses: [Use] = []
    var instances: [Instance] = []

    /// How far the arrays were filled at some time.
    struct Mark {
        let nodes, operands, stores, calls, edges, instances: Int
    }

    /// Room that is never filled costs nothing, while an array that doubles is held twice for a time.
    mutating func reserve(forInstructions count: Int) {
        nodes.reserveCapacity(count + count / 2)
        operands.reserveCapacity(2 * count)
        uses.reserveCapacity(2 * count)
        stores.reserveCapacity(count / 3)
        calls.reserveCapacity(count / 3)
        edges.reserveCapacity(count / 3)
    }

    var mark: Mark {
        Mark(
            nodes: nodes.count, operands: operands.count, stores: stores.count, calls: calls.count, edges: edges.count,
            instances: instances.count)
    }

    mutating func discard(since mark: Mark) {
        nodes.removeLast(nodes.count - mark.nodes)
        operands.removeLast(operands.count - mark.operands)
        stores.removeLast(stores.count - mark.stores)
        calls.removeLast(calls.count - mark.calls)
        edges.removeLast(edges.count - mark.edges)
        instances.removeLast(instances.count - mark.instances)
    }

    /// Makes a function of all that was added since the mark.
    mutating func finish(_ function: FunctionID, since mark: Mark, blockCount: Int32) {
        functions[Int(function)] = FunctionGraph(
            state: .lifted, nodes: NodeID(mark.nodes)..<NodeID(nodes.count),
            stores: Int32(mark.stores)..<Int32(stores.count),
            calls: CallID(mark.calls)..<CallID(calls.count),
            edges: Int32(mark.edges)..<Int32(edges.count), blockCount: blockCount)
    }

    @inline(__always) subscript(node node: NodeID) -> Node { nodes[Int(node)] }
    @inline(__always) subscript(call call: CallID) -> CallInstruction { calls[Int(call)] }

    @inline(__always) func operand(_ index: Int32, of node: NodeID) -> Operand {
        operands[Int(nodes[Int(node)].first &+ index)]
    }

    func argument(_ port: Int, of call: CallID) -> Operand? {
        let call = calls[Int(call)]
        guard call.has(port) else { return nil }
        return operands[Int(call.firstArgument) + (call.ports & (1 &<< UInt16(port) &- 1)).nonzeroBitCount]
    }

    @inline(__always) func forEachArgument(of call: CallID, _ body: (_ port: Int, Operand) -> Void) {
        var (ports, next) = (calls[Int(call)].ports, Int(calls[Int(call)].firstArgument))
        while ports != 0 {
            body(ports.trailingZeroBitCount, operands[next])
            ports &= ports - 1
            next += 1
        }
    }

    func parameter(_ port: Int, of function: FunctionID) -> NodeID? {
        let nodes = functions[Int(function)].nodes
        return port < min(Port.count, nodes.count) ? nodes.lowerBound + NodeID(port) : nil
    }

    func result(_ port: Int, of call: CallID) -> NodeID? {
        let call = calls[Int(call)]
        return (call.firstResult..<call.firstResult + call.resultCount).first { nodes[Int($0)].detail == port }
    }
}
