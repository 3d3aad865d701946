// Declarations: functions, initializers, properties, closures, and the extensions that they are in.
extension Demangler {
    mutating func parseExtension() throws(Malformed) {
        var node = Node(kind: .extension)
        node.signature = pop(.signature) ?? Node.absent
        node.name = try require { $0.isModule }
        node.parent = try popType()
        try push(node)
    }

    mutating func parseStatic() throws(Malformed) {
        var entity = self[try require { $0.isEntity }]
        entity.traits.insert(.isStatic)
        try push(entity)
    }

    mutating func parseFunction() throws(Malformed) {
        let signature = pop(.signature) ?? Node.absent
        let type = add(try popFunctionType(representation: "c"))
        var node = try popLabels(of: Node(kind: .function, type: type, signature: signature))
        node.name = try popName()
        node.parent = try popContext()
        try push(node)
    }

    mutating func parseVariable() throws(Malformed) {
        var node = try popTypeAndLabels(.variable)
        node.name = try popName()
        node.parent = try popContext()
        node.letter = try readAccessor()
        try push(node)
    }

    mutating func parseSubscript() throws(Malformed) {
        pop(.fileDiscriminator)
        var node = try popTypeAndLabels(.subscript)
        node.parent = try popContext()
        node.letter = try readAccessor()
        try push(node)
    }

    private mutating func readAccessor() throws(Malformed) -> UInt8 {
        let letter = try next()
        guard letter.isOne(of: "msgGwWrMalpxybzi") else { throw Malformed() }
        if letter == "a" || letter == "l" { _ = try next() }
        return letter.byte
    }

    mutating func parseFunctionEntity() throws(Malformed) {
        var node = Node(kind: .otherEntity)
        let letter = try next()
        switch letter {
        case "C", "c":
            pop(.fileDiscriminator)
            node = try popTypeAndLabels(letter == "C" ? .allocator : .constructor)
        case "U", "u":
            try readIndex()
            node = Node(kind: .closure, type: try popType())
        case "A":
            try readIndex()
            node.kind = .defaultArgument
        case "D", "d", "Z":
            node.kind = .deinitializer
        case "E", "e", "i", "P", "F", "W":
            break
        case "m", "p":
            node = try popTypeAndLabels(.otherEntity)
            node.name = try popName()
        case "M":
            try popMacroExpansion()
        default:
            throw Malformed()
        }
        node.parent = try popContext()
        try push(node)
    }

    /// Leaves the context of the expansion on the stack.
    private mutating func popMacroExpansion() throws(Malformed) {
        let role = try next()
        try readIndex()
        try popName()
        switch role {
        case "X": try readIndex()
        case "f", "u": pop(.fileDiscriminator)
        default: try popName()
        }
    }

    private mutating func popTypeAndLabels(_ kind: Node.Kind) throws(Malformed) -> Node {
        var node = Node(kind: kind, type: try popType())
        if self[node.type].kind == .genericType {
            node.signature = self[node.type].signature
            node.type = self[node.type].parent
        }
        return try popLabels(of: node)
    }

    /// An entity has one label for each parameter, or none at all.
    private mutating func popLabels(of entity: Node) throws(Malformed) -> Node {
        let type = self[entity.type]
        if hasLabelsInTuples || pop(.emptyList) != nil { return entity }
        guard type.kind == .functionType, entity.kind != .variable else { return entity }
        let parameters = self[type.parent]
        let start = lists.count
        for _ in 0..<(parameters.kind == .tuple ? parameters.count : 1) {
            let label = try require { $0 == .identifier || $0 == .firstElement }
            lists.append(label)
        }
        return closeList(from: start, of: entity)
    }
}
