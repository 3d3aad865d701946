import Bytes
import JavaScript

typealias Node = Int32
typealias Name = StringPool.Name
typealias FunctionID = Int32

extension Name {
    static var none: Name { -1 }
    /// The key of an item of an array, or of a property whose name is computed.
    static var anyKey: Name { -2 }
    /// The key under which an object holds another whose properties it takes on.
    static var spread: Name { -3 }
}

/// The values of a script and what it does with them, whether it was source or bytecode. It has no control flow: a
/// variable stands for all that is ever assigned to it.
struct ScriptGraph {
    enum Kind: UInt8 {
        case unknown, nothing, `true`, `false`, globalObject
        /// `first` is the number or the name.
        case integer, text
        /// `first` is its name, and `second` what is assigned to it.
        case variable, global
        /// `first` is the function, and a parameter's `second` its position.
        case function, parameter, this, arguments
        case object
        /// `second` is where its items are among the operands.
        case array
        /// `first` is the object, and `second` the property's name, or for an element the node of its key.
        case read, element
        /// `first` is the callee, and `second` where the receiver and the arguments are among the operands.
        case call, construct
        case sum, either
        /// What a callback is handed. `first` is its place in the call index's list of sources.
        case source
    }

    struct Record {
        let kind: Kind
        let first: Int32
        var second: Int32
        /// In the file.
        let position: UInt32

        var isCall: Bool { kind == .call || kind == .construct }
        var isConstant: Bool {
            kind == .text || kind == .integer || kind == .true || kind == .false || kind == .nothing
        }
        var isVariable: Bool { kind == .variable || kind == .global }
    }

    struct Function {
        let node: Node
        let parent: FunctionID
        var name: Name
        /// A variable, which each `return` assigns to.
        let result: Node
        var parameterCount: Int32 = 0
        /// Of its nodes and those of the functions in it. Known only for source.
        var size: Int32 = 0
        var isGenerator = false
    }

    struct Write {
        let object: Node
        let name: Name
        let value: Node
        let function: FunctionID
        let position: UInt32
    }

    /// A test of a value against a string.
    struct Comparison {
        let value: Node
        let text: Node
        let function: FunctionID
        let position: UInt32
    }

    static var unknown: Node { 0 }
    static var nothing: Node { 1 }
    static var `true`: Node { 2 }
    static var `false`: Node { 3 }
    static var globalObject: Node { 4 }

    private(set) var nodes: [Record] = []
    /// The first is the top level.
    var functions: [Function] = []
    var writes: [Write] = []
    var comparisons: [Comparison] = []
    /// Lists of nodes, each after its length.
    private var operands: [Node] = []
    /// The nodes from each start on belong to the function at the same place.
    private var runStarts: [Node] = []
    private var runFunctions: [FunctionID] = []

    /// That of the nodes that are added.
    private(set) var currentFunction: FunctionID = 0
    var position = 0

    /// Pages that are never written cost nothing, while an array that grows holds both of its copies for a moment.
    init(forBytes count: Int) {
        nodes.reserveCapacity(count / 3)
        operands.reserveCapacity(count / 4)
        writes.reserveCapacity(count / 16)
        enter(0)
        for kind in [Kind.unknown, .nothing, .true, .false, .globalObject] { _ = add(kind) }
        _ = addFunction(named: .none)
    }

    subscript(node: Node) -> Record { nodes[Int(node)] }
    subscript(function function: FunctionID) -> Function { functions[Int(function)] }

    mutating func add(_ kind: Kind, _ first: Int32 = -1, _ second: Int32 = -1) -> Node {
        nodes.append(Record(kind: kind, first: first, second: second, position: UInt32(clamping: position)))
        return Node(nodes.count - 1)
    }

    mutating func addFunction(named name: Name) -> FunctionID {
        let function = FunctionID(functions.count)
        let (node, result) = (add(.function, function), add(.variable))
        functions.append(Function(node: node, parent: currentFunction, name: name, result: result))
        return function
    }

    /// `operands` are the items of an array, or a call's receiver and arguments.
    mutating func add(_ kind: Kind, _ callee: Node = -1, operands list: ArraySlice<Node>) -> Node {
        let start = Int32(operands.count)
        operands.append(Int32(list.count))
        operands += list
        return add(kind, callee, start)
    }

    mutating func enter(_ function: FunctionID) {
        currentFunction = function
        runStarts.append(Node(nodes.count))
        runFunctions.append(function)
    }

    mutating func assign(_ value: Node, to variable: Node) {
        let known = self[variable].second
        guard value != Self.nothing, value != variable, value != known else { return }
        let all = known < 0 ? value : add(.either, known, value)
        nodes[Int(variable)].second = all
    }

    func function(of node: Node) -> FunctionID { runFunctions[runStarts.lastIndex(atMost: node) ?? 0] }

    /// All nodes, in stretches that belong to one function.
    func runs() -> some Sequence<(function: FunctionID, nodes: Range<Node>)> {
        runStarts.indices.lazy.map { [runStarts, runFunctions, end = Node(nodes.count)] index in
            (runFunctions[index], runStarts[index]..<(index + 1 < runStarts.count ? runStarts[index + 1] : end))
        }
    }

    func operandCount(of node: Node) -> Int { Int(operands[Int(self[node].second)]) }

    func operand(_ index: Int, of node: Node) -> Node {
        index >= 0 && index < operandCount(of: node) ? operands[Int(self[node].second) + 1 + index] : Self.nothing
    }

    func operands(of node: Node, limit: Int = .max) -> [Node] {
        (0..<min(operandCount(of: node), limit)).map { operand($0, of: node) }
    }

    func receiver(of call: Node) -> Node { operand(0, of: call) }
    func argumentCount(of call: Node) -> Int { operandCount(of: call) - 1 }
    func argument(_ index: Int, of call: Node) -> Node { operand(index + 1, of: call) }

    /// Looks through variables that are assigned once.
    func following(_ start: Node) -> Node {
        var node = start
        for _ in 0..<8 {
            let record = self[node]
            guard record.isVariable, record.second >= 0, self[record.second].kind != .either else { break }
            node = record.second
        }
        return node
    }
}
