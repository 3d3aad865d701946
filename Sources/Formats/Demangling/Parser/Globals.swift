/// What a whole symbol stands for.
struct Global {
    /// The entity or type that it is about.
    var subject: Node.Index
    /// Nil where the subject's own kind holds.
    var kind: SwiftSymbol.Kind?
    /// The module that declares a conformance, which need not be that of the type.
    var module: Node.Index?
    var isDispatchThunk = false
    var isMethodDescriptor = false
    var isAsyncFunctionPointer = false
    /// Specializations, most thunks and the parts of an async function take other arguments than were declared.
    var keepsConvention = true
}

extension Demangler {
    /// The first operator after the entity or type decides. Those after it only derive further code from that.
    mutating func parseGlobal() throws(Malformed) -> Global {
        try parseOperators()
        guard let bottom = stack.first else { throw Malformed() }
        var global = Global(subject: bottom)
        parseForwarders(of: &global)
        if position == end {
            guard stack.count == 1, self[bottom].kind.isEntity || self[bottom].kind.isType else { throw Malformed() }
            return global
        }
        // The types that a back-deployed function is specialized for come after its thunk's operator.
        try parseOperators()
        global.keepsConvention = false
        global.isAsyncFunctionPointer = text[..<end].suffix(2).elementsEqual("Tu".utf8)
        switch (peek(), peek(1)) {
        case ("N", _): global.kind = .metadata
        case ("M", "a"): global.kind = .metadataAccessor
        case ("M", "n"): global.kind = .typeDescriptor
        case ("M", "V"): global.kind = .propertyDescriptor
        case ("W", "C"): global.kind = .enumCase
        case ("M", "p"):
            global.kind = .protocolDescriptor
            global.subject = try popProtocol()
        case ("M", "c"), ("W", "P"):
            global.kind = peek() == "M" ? .conformance : .witnessTable
            try popConformance(of: &global)
        case ("T", "W"):
            let requirement = try require { $0.isEntity }
            try popConformance(of: &global)
            global.subject = requirement
        case ("W", "Z"), ("W", "z"):
            global.kind = .other
            global.subject = try popInitializedVariable()
        case ("T", let letter) where letter != "\0" && !letter.isOne(of: "Kk"), (".", let letter) where letter != "\0":
            if !self[bottom].kind.isEntity { global.kind = .other }
        case ("M", "\0"), ("T", "\0"), ("W", "\0"), ("w", "\0"):
            throw Malformed()
        default:
            global.kind = .other
        }
        // A cache for the descriptor, say, is not the descriptor.
        if (global.kind != nil && peek(2) == "M") || endsAsOutlinedVariable { global.kind = .other }
        return global
    }

    /// Data that the optimizer took out of a function: `Tv`, an index, and `r` if it is read-only.
    private var endsAsOutlinedVariable: Bool {
        let tail = text[position..<end].reversed().drop { Unicode.Scalar($0).isOne(of: "r_0123456789") }
        return tail.starts(with: "vT".utf8)
    }

    /// These lead to the entity, and are called just as it is.
    private mutating func parseForwarders(of global: inout Global) {
        while peek() == "T" {
            switch peek(1) {
            case "j": global.isDispatchThunk = true
            case "q": global.isMethodDescriptor = true
            case "u": global.isAsyncFunctionPointer = true
            case "w" where peek(2).isOne(of: "bBc"): position += 1
            default: return
            }
            position += 2
        }
    }

    private mutating func popConformance(of global: inout Global) throws(Malformed) {
        pop(.signature)
        global.module = try require { $0.isModule }
        try popProtocol()
        global.subject = try popType()
    }

    /// Of several variables that share one initializer, the first.
    private mutating func popInitializedVariable() throws(Malformed) -> Node.Index {
        var variable = Node(kind: .otherEntity)
        while pop(.firstElement) != nil { variable.name = try popName() }
        variable.parent = try popContext()
        return add(variable)
    }
}
