/// A place that uses a node or an address. It has all that the solver needs to pass most of them by.
struct Use: Sendable {
    enum Kind: UInt8, Sendable {
        /// `index` is a store.
        case storeInto
        case storedValue
        /// `index` is a node.
        case loadFrom
        case merge
        /// `index` is a call.
        case argument
    }

    /// What is added to the node, as in an `Operand`. No object is so large that clamping it matters.
    let offset: Int32
    let stride: Int32
    let index: Int32
    /// Of a store or a load, in bytes; the most that it can hold stands for more.
    let length: UInt16
    let kind: Kind
    /// The port of an argument, or which operand of a merge it is.
    let position: UInt8

    init(_ kind: Kind, of operand: Operand, at index: Int32, position: Int = 0, length: Int32 = 0) {
        (offset, stride) = (Int32(clamping: operand.offset), operand.stride)
        (self.kind, self.index, self.length) = (kind, index, UInt16(clamping: length))
        self.position = UInt8(truncatingIfNeeded: position)
    }

    /// False for a load or a store that plainly lies beside a step.
    @inline(__always) func mayReach(_ step: Step, at offset: Int64) -> Bool {
        guard kind == .storeInto || kind == .loadFrom, stride == 0, step.stride == 0, length < .max else { return true }
        let distance = step.offset &- offset
        return distance < Int64(length) && distance > -Int64(step.length)
    }

    @inline(__always) func access(at offset: Int64) -> Operand {
        Operand(offset: offset, node: Operand.numberNode, stride: stride)
    }
}

/// A use of a global or a field.
struct CellUse {
    let use: Use
    let address: Int64
}

/// Lists the uses of a function's nodes, so that those of one node lie together.
struct UseLinker {
    /// The uses of constant addresses in the function that was linked last.
    private(set) var addressUses: [CellUse] = []
    private var found: [(node: NodeID, use: Use)] = []

    mutating func link(_ function: FunctionID, in graph: inout Graph) {
        let body = graph.functions[Int(function)]
        collectUses(in: body, of: graph)
        for (node, use) in found {
            graph.nodes[Int(node)].useCount += 1
            if use.kind == .storeInto { graph.nodes[Int(node)].isStoredInto = true }
        }
        var end = Int32(graph.uses.count)
        for node in body.nodes {
            end += graph[node: node].useCount
            graph.nodes[Int(node)].firstUse = end
        }
        graph.uses += found.lazy.map(\.use)
        for (node, use) in found {
            graph.nodes[Int(node)].firstUse -= 1
            graph.uses[Int(graph[node: node].firstUse)] = use
        }
    }

    private mutating func collectUses(in body: FunctionGraph, of graph: Graph) {
        found.removeAll(keepingCapacity: true)
        addressUses.removeAll(keepingCapacity: true)
        for index in body.stores {
            let store = graph.stores[Int(index)]
            add(Use(.storeInto, of: store.base, at: index, length: store.length), of: store.base)
            if !store.isCopy, store.value.isNode { add(Use(.storedValue, of: store.value, at: index), of: store.value) }
        }
        for id in body.nodes {
            let node = graph[node: id]
            if node.kind == .load {
                let base = graph.operand(0, of: id)
                add(Use(.loadFrom, of: base, at: id, length: node.size), of: base)
            }
            for index in 0..<(node.kind.isMerge ? 2 : 0) {
                let input = graph.operand(Int32(index), of: id)
                add(Use(.merge, of: input, at: id, position: index), of: input)
            }
        }
        for call in body.calls {
            graph.forEachArgument(of: call) { add(Use(.argument, of: $1, at: call, position: $0), of: $1) }
        }
    }

    @inline(__always) private mutating func add(_ use: Use, of operand: Operand) {
        if operand.isNode { found.append((operand.node, use)) }
        if operand.address != nil { addressUses.append(CellUse(use: use, address: operand.offset)) }
    }
}
