// Types other than generic parameters and what depends on them.
extension Demangler {
    mutating func parseNominal(_ kind: Node.Kind) throws(Malformed) {
        try pushSubstitutable(popDeclaration(kind))
    }

    private mutating func popDeclaration(_ kind: Node.Kind) throws(Malformed) -> Node {
        let name = try popName()
        return Node(kind: kind, parent: try popContext(), name: name)
    }

    @discardableResult
    mutating func popProtocol() throws(Malformed) -> Node.Index {
        if let known = pop(where: { $0.isType }) { return known }
        return add(try popDeclaration(.protocol))
    }

    mutating func popProtocolList() throws(Malformed) -> Node {
        try popList(of: Node(kind: .existential)) { (parser) throws(Malformed) in try parser.popProtocol() }
    }

    mutating func popTypeList() throws(Malformed) {
        try popList { (parser) throws(Malformed) in try parser.popType() }
    }

    mutating func parseTuple() throws(Malformed) {
        let tuple = try popList(of: Node(kind: .tuple)) { (parser) throws(Malformed) in
            var element = Node(kind: .tupleElement)
            if parser.pop(.variadicMarker) != nil { element.traits = .isVariadic }
            element.name = parser.pop(.identifier) ?? Node.absent
            element.type = try parser.popType()
            return parser.add(element)
        }
        try push(tuple)
    }

    mutating func parseBuiltin() throws(Malformed) {
        let letter = try next()
        switch letter {
        case "f", "i":
            try readIndex()
        case "v":
            try readIndex()
            try popType()
        case "V":
            try popType()
            try popType()
        default:
            guard letter.isOne(of: "AbBcDdeIjPOoptw") else { throw Malformed() }
        }
        try push(Node(kind: .builtin, letter: letter.byte))
    }

    mutating func parseIntegerType() throws(Malformed) {
        skip("n")
        try readIndex()
        try push(Node(kind: .otherType))
    }

    // MARK: Functions

    mutating func popFunctionType(representation: Unicode.Scalar) throws(Malformed) -> Node {
        var node = Node(kind: .functionType, letter: representation.byte)
        while let annotation = pop(.annotation) { node.traits.formUnion(self[annotation].traits) }
        node.parent = try popTypeOrVoid()
        node.type = try popTypeOrVoid()
        return node
    }

    private mutating func popTypeOrVoid() throws(Malformed) -> Node.Index {
        pop(.emptyList) != nil ? add(Node(kind: .tuple)) : try popType()
    }

    mutating func parseAnnotation() throws(Malformed) {
        var annotation = Node(kind: .annotation)
        switch try next() {
        case "a": annotation.traits = .isAsync
        case "C": annotation.traits = .takesIsolation
        case "A", "b", "T": break
        case "c", "K": try popType()
        case "j": _ = try next()
        // These qualify one parameter, and do not change how it is passed.
        case "i", "k", "t", "u", "g": return try push(popType())
        default: throw Malformed()
        }
        try push(annotation)
    }

    /// A function type as SIL has it. Only thunks and specializations name these, so its parts are dropped.
    mutating func parseLoweredFunctionType() throws(Malformed) {
        if skip("s") {
            _ = try popGenericArguments(of: Node(kind: .otherType))
            try require { $0 == .signature }
        }
        if skip("I") { _ = try popGenericArguments(of: Node(kind: .otherType)) }
        pop(.signature)
        while peek().isOne(of: "PeANOdlfr") { position += 1 }
        guard try next().isOne(of: "ygxt") else { throw Malformed() }
        if peek() == "z", peek(1).isOne(of: "BC") {
            position += 2
            _ = try readRun()
        }
        while !skip("_") {
            // Each lower-case convention stands for one type; the other letters are attributes.
            let letter = try next()
            if letter == "X" || (letter.isLowercase && !letter.isOne(of: "hwz")) { try popType() }
        }
        try push(Node(kind: .otherType))
    }

    // MARK: Special types

    mutating func parseSpecialType() throws(Malformed) {
        let letter = try next()
        switch letter {
        case "E", "A", "K", "U", "O", "f", "B", "L", "C":
            try push(popFunctionType(representation: letter))
        case "z":
            let representation = try next()
            _ = try readRun()
            try push(popFunctionType(representation: representation))
        case "o", "u", "w", "D":
            // Weak and unowned references, and `Self`, are given as the type that they refer to.
            try push(popType())
        case "M", "m", "p":
            if letter != "p" { _ = try next() }
            try push(Node(kind: letter == "M" ? .metatype : .existentialMetatype, parent: popType()))
        case "c", "l":
            let superclass = letter == "c" ? try popType() : Node.absent
            var existential = try popProtocolList()
            existential.parent = superclass
            existential.traits = .isClassBound
            try push(existential)
        case "P":
            try popList { (parser) throws(Malformed) in try parser.require { $0 == .requirement } }
            try push(popType())
        case "Y":
            try parseNominal(.typeAlias)
        default:
            try popOperands(ofUnmodelledType: letter)
            try push(Node(kind: .otherType))
        }
    }

    private mutating func popOperands(ofUnmodelledType letter: Unicode.Scalar) throws(Malformed) {
        switch letter {
        case "e":
            break
        case "b", "g":
            try popType()
        case "G":
            try popType()
            try require { $0 == .signature }
        case "x":
            try popTypeList()
        case "X":
            try require { $0 == .signature }
            try popTypeList()
            try popTypeList()
        case "j":
            while pop(where: { $0.isType || $0 == .retroactiveConformance }) != nil {}
            try require { $0 == .opaqueDeclaration }
        default:
            throw Malformed()
        }
    }
}
