typealias NodeID = Int32
typealias CallID = Int32
typealias FunctionID = Int32
typealias CalleeID = Int32

/// A use of an SSA value: a node plus a constant. Constants and address arithmetic need no nodes of their own.
struct Operand: Hashable, Sendable {
    static let numberNode: NodeID = 0
    static let addressNode: NodeID = 1
    static let unknownNode: NodeID = 2
    /// The nodes below this one stand for no instruction.
    static let firstNode: NodeID = 3
    /// The stride of an index whose scale is not known.
    static let anyStride: Int32 = 1

    static let unknown = Operand(node: unknownNode)

    var offset: Int64 = 0
    var node: NodeID
    /// Not zero where a variable index was added. The index is left out, so that all elements lie at the first one.
    var stride: Int32 = 0

    static func number(_ value: Int64) -> Operand { Operand(offset: value, node: numberNode) }
    static func address(_ value: UInt64) -> Operand { Operand(offset: Int64(bitPattern: value), node: addressNode) }

    var number: Int64? { node == Self.numberNode ? offset : nil }
    var address: UInt64? { node == Self.addressNode ? UInt64(bitPattern: offset) : nil }
    var isConstant: Bool { node == Self.numberNode || node == Self.addressNode }
    var isNode: Bool { node >= Self.firstNode }

    func advanced(by distance: Int64) -> Operand {
        node == Self.unknownNode ? self : Operand(offset: offset &+ distance, node: node, stride: stride)
    }
}

/// Where a function takes an argument or leaves a result. The first eight are its ordinary arguments.
enum Port {
    static let ordinaryCount = 8
    /// The address at which a large or opaque result is to be put.
    static let indirectResult = 8
    /// `self` in Swift, and the context of a closure.
    static let context = 9
    /// The address of the arguments that found no room among the others.
    static let overflow = 10
    static let firstFloat = 11
    static let floatCount = 2
    static let count = 13
}

/// Imports and fields have no place in the image, so they get addresses beyond any real one.
enum Location {
    static let limit: UInt64 = 1 << 40
    private static let imports: UInt64 = 1 << 44
    private static let importedValues: UInt64 = 1 << 45
    private static let fields: UInt64 = 1 << 56
    private static let importShift: UInt64 = 12
    private static let fieldShift: UInt64 = 24

    static func ofImport(_ callee: CalleeID) -> UInt64 { imports + UInt64(callee) << importShift }
    /// Stands for what an imported variable holds.
    static func ofValue(inImport callee: CalleeID) -> UInt64 { importedValues + UInt64(callee) << importShift }
    /// The heap is field-based: one cell for each field, whatever the instance.
    static func ofField(_ field: FieldID) -> UInt64 { fields + UInt64(field) << fieldShift }

    static func importedSymbol(at address: UInt64) -> CalleeID? {
        address &- imports < 1 << 42 ? CalleeID(truncatingIfNeeded: (address - imports) >> importShift) : nil
    }

    static func importedValue(at address: UInt64) -> CalleeID? {
        guard address &- importedValues < 1 << 42 else { return nil }
        return CalleeID(truncatingIfNeeded: (address - importedValues) >> importShift)
    }

    static func field(at address: UInt64) -> FieldID? {
        address &- fields < 1 << 54 ? FieldID(truncatingIfNeeded: (address - fields) >> fieldShift) : nil
    }
}
