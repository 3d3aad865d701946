/// Parses Swift's mangling, which is a postfix language: each operator takes its operands from a stack. Nothing here
/// recurses, and the work is bounded by `longestInput` and `mostPushes`.
struct Demangler {
    struct Malformed: Error {}

    static let longestInput = 1 << 16
    /// Repeat counts let a few bytes push many nodes.
    private static let mostPushes = 1 << 17

    /// The input, followed by the identifiers that had to be put together.
    var text: [UInt8]
    let end: Int
    var position: Int
    /// Swift 4.0 keeps argument labels in the parameter tuple.
    var hasLabelsInTuples = false

    var nodes: [Node] = []
    var lists: [Node.Index] = []
    var stack: [Node.Index] = []
    var substitutions: [Node.Index] = []
    var words: [Range<Int>] = []
    var references: [SwiftTypeName] = []
    private var pushes = 0

    init(_ bytes: [UInt8], from start: Int) throws(Malformed) {
        guard bytes.count <= Self.longestInput else { throw Malformed() }
        text = bytes
        end = bytes.count
        position = start
        nodes.reserveCapacity(48)
        lists.reserveCapacity(16)
        stack.reserveCapacity(16)
        substitutions.reserveCapacity(24)
        words.reserveCapacity(26)
    }

    subscript(index: Node.Index) -> Node { nodes[Int(index)] }

    func list(of node: Node) -> ArraySlice<Node.Index> { lists[Int(node.start)..<Int(node.start + node.count)] }

    // MARK: Operators

    /// Stops at the end, or before an operator that makes a symbol of what is on the stack.
    mutating func parseOperators() throws(Malformed) {
        while position < end, !isAtGlobalOperator {
            try parseOperator()
        }
    }

    private var isAtGlobalOperator: Bool {
        switch peek() {
        case "M", "N", "T", "W", "w", "D", ".": true
        case "$": peek(1) == "s"
        case "H": peek(1).isOne(of: "cnorF")
        default: false
        }
    }

    mutating func parseOperator() throws(Malformed) {
        if peek().isDigit { return try parseIdentifier() }
        switch try next() {
        case "A": try parseSubstitutions()
        case "B": try parseBuiltin()
        case "C": try parseNominal(.class)
        case "E": try parseExtension()
        case "F": try parseFunction()
        case "G": try parseBoundGeneric()
        case "H": try parseConformance()
        case "I": try parseLoweredFunctionType()
        case "K": try push(Node(kind: .annotation))
        case "L": try parseDiscriminatedName()
        case "O": try parseNominal(.enumeration)
        case "P": try parseNominal(.protocol)
        case "Q": try parseArchetype()
        case "R": try parseRequirement()
        case "S": try parseStandardSubstitution()
        case "V": try parseNominal(.structure)
        case "X": try parseSpecialType()
        case "Y": try parseAnnotation()
        case "Z": try parseStatic()
        case "a": try parseNominal(.typeAlias)
        case "c": try push(popFunctionType(representation: "c"))
        case "d": try push(Node(kind: .variadicMarker))
        case "f": try parseFunctionEntity()
        case "g": try parseRetroactiveConformance()
        case "h", "n": try push(popType())
        case "i": try parseSubscript()
        case "l": try parseSignature(hasCounts: false)
        case "m": try push(Node(kind: .metatype, parent: popType()))
        case "o": try parseOperatorName()
        case "p": try push(popProtocolList())
        case "q": try push(readGenericParameter())
        case "r": try parseSignature(hasCounts: true)
        case "s": try push(Node(kind: .swiftModule))
        case "t": try parseTuple()
        case "u": try parseGenericType()
        case "v": try parseVariable()
        case "x": try push(Node(kind: .genericParameter))
        case "y": try push(Node(kind: .emptyList))
        case "z": try push(Node(kind: .inOut, parent: popType()))
        case "_": try push(Node(kind: .firstElement))
        case "$": try parseIntegerType()
        default: throw Malformed()
        }
    }

    // MARK: Input

    func peek(_ ahead: Int = 0) -> Unicode.Scalar {
        Unicode.Scalar(position + ahead < end ? text[position + ahead] : 0)
    }

    mutating func next() throws(Malformed) -> Unicode.Scalar {
        guard position < end else { throw Malformed() }
        position += 1
        return Unicode.Scalar(text[position - 1])
    }

    @discardableResult
    mutating func skip(_ letter: Unicode.Scalar) -> Bool {
        guard peek() == letter else { return false }
        position += 1
        return true
    }

    mutating func readNatural() throws(Malformed) -> Int {
        guard peek().isDigit else { throw Malformed() }
        var value = 0
        while peek().isDigit {
            value = value * 10 + Int(try next().value) - 0x30
            guard value < 1 << 30 else { throw Malformed() }
        }
        return value
    }

    @discardableResult
    mutating func readIndex() throws(Malformed) -> Int {
        if skip("_") { return 0 }
        let value = try readNatural()
        guard skip("_") else { throw Malformed() }
        return value + 1
    }

    // MARK: Stack

    mutating func add(_ node: Node) -> Node.Index {
        nodes.append(node)
        return Node.Index(nodes.count - 1)
    }

    mutating func push(_ index: Node.Index) throws(Malformed) {
        pushes += 1
        guard pushes <= Self.mostPushes else { throw Malformed() }
        stack.append(index)
    }

    mutating func push(_ node: Node) throws(Malformed) { try push(add(node)) }

    mutating func pushSubstitutable(_ node: Node) throws(Malformed) {
        let index = add(node)
        substitutions.append(index)
        try push(index)
    }

    @discardableResult
    @inline(__always)
    mutating func pop(where fits: (Node.Kind) -> Bool) -> Node.Index? {
        guard let top = stack.last, fits(self[top].kind) else { return nil }
        return stack.removeLast()
    }

    @discardableResult
    mutating func pop(_ kind: Node.Kind) -> Node.Index? { pop { $0 == kind } }

    @discardableResult
    @inline(__always)
    mutating func require(_ fits: (Node.Kind) -> Bool) throws(Malformed) -> Node.Index {
        guard let index = pop(where: fits) else { throw Malformed() }
        return index
    }

    @discardableResult
    mutating func popType() throws(Malformed) -> Node.Index { try require { $0.isType } }

    @discardableResult
    mutating func popName() throws(Malformed) -> Node.Index { try require { $0.isName } }

    @discardableResult
    mutating func popContext() throws(Malformed) -> Node.Index { try require { $0.isContext } }

    /// Pops `element '_' element*` or the empty list, and makes it the list of `node`.
    @discardableResult
    mutating func popList(
        of node: Node = Node(kind: .otherType), element: (inout Demangler) throws(Malformed) -> Node.Index
    ) throws(Malformed) -> Node {
        let start = lists.count
        var isComplete = pop(.emptyList) != nil
        while !isComplete {
            isComplete = pop(.firstElement) != nil
            let index = try element(&self)
            lists.append(index)
        }
        return closeList(from: start, of: node)
    }

    /// What was appended to `lists` since `start` came off the stack, so it is in reverse.
    mutating func closeList(from start: Int, of node: Node) -> Node {
        lists[start...].reverse()
        var node = node
        node.start = Int32(start)
        node.count = Int32(lists.count - start)
        return node
    }
}

extension Unicode.Scalar {
    var isDigit: Bool { value &- 0x30 < 10 }
    var isLowercase: Bool { value &- 0x61 < 26 }
    var isUppercase: Bool { value &- 0x41 < 26 }
    var byte: UInt8 { UInt8(truncatingIfNeeded: value) }

    func isOne(of letters: StaticString) -> Bool { letters.withUTF8Buffer { $0.contains(byte) } }
}
