// Generic parameters, arguments, signatures and conformances.
extension Demangler {
    mutating func readGenericParameter() throws(Malformed) -> Node {
        var node = Node(kind: .genericParameter)
        if skip("d") {
            node.start = Int32(try readIndex() + 1)
            node.count = Int32(try readIndex())
        } else if !skip("z"), !skip("s") {
            node.count = Int32(try readIndex() + 1)
        }
        return node
    }

    mutating func parseBoundGeneric() throws(Malformed) {
        var node = try popGenericArguments(of: Node(kind: .boundGeneric))
        node.parent = try popType()
        try pushSubstitutable(node)
    }

    /// The arguments of all levels of nesting, outermost first.
    mutating func popGenericArguments(of node: Node) throws(Malformed) -> Node {
        while pop(.retroactiveConformance) != nil {}
        let start = lists.count
        while pop(.emptyList) == nil {
            if pop(.firstElement) != nil { continue }
            let argument = try popType()
            lists.append(argument)
        }
        return closeList(from: start, of: node)
    }

    mutating func parseGenericType() throws(Malformed) {
        let signature = try require { $0 == .signature }
        try push(Node(kind: .genericType, parent: popType(), signature: signature))
    }

    // MARK: Associated and opaque types

    mutating func parseArchetype() throws(Malformed) {
        let letter = try next()
        switch letter {
        case "a":
            let name = try popName()
            try pushSubstitutable(Node(kind: .associatedType, parent: popType(), name: name))
        case "x", "X":
            try push(popAssociatedType(of: nil, isPath: letter == "X"))
        case "y", "Y":
            try push(popAssociatedType(of: readGenericParameter(), isPath: letter == "Y"))
        case "z", "Z":
            try push(popAssociatedType(of: Node(kind: .genericParameter), isPath: letter == "Z"))
        case "O":
            try push(Node(kind: .opaqueDeclaration, parent: popContext()))
        case "o":
            try readIndex()
            let node = try popGenericArguments(of: Node(kind: .opaqueType))
            try require { $0 == .opaqueDeclaration || $0 == .symbolicReference }
            try pushSubstitutable(node)
        case "r", "R", "u", "U":
            if letter.isUppercase { try readIndex() }
            try push(Node(kind: .opaqueType))
        default:
            try popOperands(ofPack: letter)
            try push(Node(kind: .otherType))
        }
    }

    private mutating func popOperands(ofPack letter: Unicode.Scalar) throws(Malformed) {
        switch letter {
        case "p":
            try popType()
            try popType()
        case "e":
            try readIndex()
            try popType()
        case "P", "S":
            if letter == "S" { _ = try next() }
            try popTypeList()
        default:
            throw Malformed()
        }
    }

    /// Without a `base`, it lies on the stack below the names.
    private mutating func popAssociatedType(of base: Node?, isPath: Bool) throws(Malformed) -> Node.Index {
        let start = lists.count
        var isComplete = false
        while !isComplete {
            isComplete = !isPath || pop(.firstElement) != nil
            pop { $0.isType }
            let name = try popName()
            lists.append(name)
        }
        var type = if let base { add(base) } else { try popType() }
        while lists.count > start {
            type = add(Node(kind: .associatedType, parent: type, name: lists.removeLast()))
        }
        substitutions.append(type)
        return type
    }

    // MARK: Signatures

    mutating func parseSignature(hasCounts: Bool) throws(Malformed) {
        while hasCounts, !skip("l") {
            if !skip("z") { try readIndex() }
        }
        let start = lists.count
        while let requirement = pop(.requirement) { lists.append(requirement) }
        try push(closeList(from: start, of: Node(kind: .signature)))
    }

    /// The node's letter is `p` for a protocol, `b` for a superclass and `s` for the same type.
    mutating func parseRequirement() throws(Malformed) {
        let letter = peek().isOne(of: "pPQbcCBstTSlmMLhiIjJvV") ? try next() : "R"
        if letter.isOne(of: "iIjJ") { try readIndex() }
        var node = Node(kind: .requirement)
        if letter.isOne(of: "QBSLI") {
            node.parent = try popType()
        } else if letter.isOne(of: "pctmjPCTMJ") {
            node.parent = try popAssociatedType(of: readGenericParameter(), isPath: letter.isUppercase)
        } else {
            node.parent = add(try readGenericParameter())
        }
        switch letter {
        case "R", "p", "P", "Q":
            node.letter = UInt8(ascii: "p")
            node.type = try popProtocol()
        case "b", "c", "C", "B":
            node.letter = UInt8(ascii: "b")
            node.type = try popType()
            node.traits = .isClassBound
        case "s", "t", "T", "S":
            node.letter = UInt8(ascii: "s")
            node.type = try popType()
        case "h", "V":
            try popType()
        case "l", "m", "M", "L":
            let layout = try next()
            if layout.isOne(of: "CDNR") { node.traits = .isClassBound }
            if layout.isOne(of: "EeMmS") { try readIndex() }
            if layout.isOne(of: "EM") { try readIndex() }
        default:
            break
        }
        try push(node)
    }

    // MARK: Conformances

    /// These say how a generic argument conforms. Nothing needs that, so their parts are dropped.
    mutating func parseConformance() throws(Malformed) {
        let letter = try next()
        switch letter {
        case "P", "p":
            try popProtocol()
            return try push(Node(kind: .conformanceReference))
        case "C":
            try popConformanceList()
            if pop(.conformanceReference) == nil {
                try require { $0.isModule }
                try popProtocol()
            }
            try popType()
        case "D", "I", "A":
            try readIndex()
            try popProtocol()
            if letter != "I" { try popType() }
            if letter != "D" { try require { $0 == .conformance } }
        case "O":
            try popType()
            try require { $0 == .conformance }
        case "X":
            try popConformanceList()
        default:
            throw Malformed()
        }
        try push(Node(kind: .conformance))
    }

    private mutating func popConformanceList() throws(Malformed) {
        try popList { (parser) throws(Malformed) in try parser.require { $0 == .conformance } }
    }

    mutating func parseRetroactiveConformance() throws(Malformed) {
        try readIndex()
        try require { $0 == .conformance }
        try push(Node(kind: .retroactiveConformance))
    }
}
