/// Turns parsed nodes into names and types. Substitutions can make a type exponentially larger than its mangling, so
/// what lies beyond a budget becomes `SwiftTypeName.unknown`.
struct Spelling {
    private static let deepest = 24
    private static let longestName = 2048

    let tree: Demangler
    private var remainingTypes = 512

    init(_ tree: Demangler) { self.tree = tree }

    // MARK: Names

    /// With its module and enclosing declarations, and the labels of each function among them.
    func name(of index: Node.Index) -> String {
        var name: [UInt8] = []
        name.reserveCapacity(96)
        appendName(of: index, to: &name, depth: 0)
        return String(decoding: name.prefix(Self.longestName), as: UTF8.self)
    }

    private func appendName(of index: Node.Index, to name: inout [UInt8], depth: Int) {
        let node = tree[index]
        switch node.kind {
        case .identifier, .declarationName: name += tree.bytes(of: index).prefix(Self.longestName)
        case .swiftModule: name += "Swift".utf8
        case .importedModule: name += "__C".utf8
        case .synthesizedModule: name += "__C_Synthesized".utf8
        case .standardType: name += StandardType.all[Int(node.start)].name.utf8
        case .symbolicReference: name += tree.references[Int(node.start)].name.utf8
        case .optional: name += "Swift.Optional".utf8
        case .genericParameter: appendGenericParameter(node, to: &name)
        case .tuple, .functionType, .existential, .metatype, .existentialMetatype: break
        default:
            guard node.parent != Node.absent, depth < Self.deepest else { return }
            appendName(of: node.parent, to: &name, depth: depth + 1)
            appendOwnName(of: node, to: &name)
        }
    }

    private func appendOwnName(of node: Node, to name: inout [UInt8]) {
        switch node.kind {
        case .allocator, .constructor: name += ".init".utf8
        case .subscript: name += ".subscript".utf8
        case .deinitializer: name += ".deinit".utf8
        case .extension: return
        default:
            guard node.name != Node.absent else { return }
            name.append(UInt8(ascii: "."))
            name += tree.bytes(of: node.name).prefix(Self.longestName)
        }
        guard node.kind == .function || node.kind == .allocator || node.kind == .constructor || node.kind == .subscript
        else { return }
        name.append(UInt8(ascii: "("))
        for position in 0..<parameterCount(of: node.type) where name.count < Self.longestName {
            if let label = label(at: position, of: node) {
                name += tree.bytes(of: label).prefix(Self.longestName)
            } else {
                name.append(UInt8(ascii: "_"))
            }
            name.append(UInt8(ascii: ":"))
        }
        name.append(UInt8(ascii: ")"))
    }

    private func label(at position: Int, of entity: Node) -> Node.Index? {
        let label: Node.Index
        if tree.hasLabelsInTuples {
            label = parameter(at: position, of: entity.type).name
        } else {
            label = position < entity.count ? tree.lists[Int(entity.start) + position] : Node.absent
        }
        return label != Node.absent && tree[label].kind == .identifier ? label : nil
    }

    /// A, B and so on, followed by the depth if it is not the outermost, as `swift demangle` has them.
    private func appendGenericParameter(_ node: Node, to name: inout [UInt8]) {
        var index = node.count
        repeat {
            name.append(UInt8(ascii: "A") + UInt8(index % 26))
            index /= 26
        } while index > 0
        if node.start > 0 { name += String(node.start).utf8 }
    }

    /// The module of the innermost extension around a declaration, or else the one at the root of its name.
    func module(of index: Node.Index) -> String {
        var current = index
        while true {
            let node = tree[current]
            if node.kind.isModule { return name(of: current) }
            if node.kind == .standardType || node.kind == .optional { return "Swift" }
            // A node's parts come before it, so this ends.
            current = node.kind == .extension ? node.name : node.parent
            if current == Node.absent { return "" }
        }
    }

    // MARK: Parameters

    func parameterCount(of function: Node.Index) -> Int {
        guard tree[function].kind == .functionType else { return 0 }
        let parameters = tree[tree[function].parent]
        return parameters.kind == .tuple ? Int(parameters.count) : 1
    }

    /// As a tuple element.
    func parameter(at position: Int, of function: Node.Index) -> Node {
        let parameters = tree[function].parent
        guard tree[parameters].kind == .tuple else { return Node(kind: .tupleElement, type: parameters) }
        return tree[tree.lists[Int(tree[parameters].start) + position]]
    }

    // MARK: Types

    mutating func type(of index: Node.Index, depth: Int = 0) -> SwiftTypeName {
        guard depth < Self.deepest, remainingTypes > 0 else { return .unknown }
        remainingTypes -= 1
        let node = tree[index]
        let depth = depth + 1
        switch node.kind {
        case .standardType: return StandardType.all[Int(node.start)]
        case .symbolicReference: return tree.references[Int(node.start)]
        case .class: return SwiftTypeName(name: name(of: index), kind: .class)
        case .structure: return SwiftTypeName(name: name(of: index), kind: .structure)
        case .enumeration: return SwiftTypeName(name: name(of: index), kind: .enumeration)
        case .protocol: return SwiftTypeName(name: name(of: index), kind: .existential)
        case .genericParameter, .associatedType: return SwiftTypeName(name: name(of: index), kind: .genericParameter)
        case .typeAlias:
            // Core Foundation's classes are imported under the names of their typedefs.
            let name = name(of: index)
            return SwiftTypeName(name: name, kind: name.hasSuffix("Ref") ? .class : .other)
        case .inOut, .genericType, .extension: return type(of: node.parent, depth: depth)
        case .tupleElement: return type(ofElement: node, depth: depth)
        case .boundGeneric:
            var bound = type(of: node.parent, depth: depth)
            bound.arguments = types(in: node, depth: depth)
            return bound
        case .optional: return wrap(node.parent, in: "Swift.Optional", kind: .enumeration, depth: depth)
        case .metatype: return wrap(node.parent, in: SwiftTypeName.metatypeName, kind: .metatype, depth: depth)
        case .existentialMetatype:
            return wrap(node.parent, in: SwiftTypeName.existentialMetatypeName, kind: .metatype, depth: depth)
        case .tuple: return SwiftTypeName(name: "()", arguments: types(in: node, depth: depth), kind: .tuple)
        case .functionType: return functionType(index, depth: depth)
        case .existential: return existential(node, depth: depth)
        case .opaqueType: return SwiftTypeName(name: SwiftTypeName.opaqueName, kind: .other)
        case .builtin: return SwiftTypeName(name: Self.builtinNames[node.letter] ?? "Builtin", kind: .other)
        default: return .unknown
        }
    }

    private static let builtinNames = [
        UInt8(ascii: "o"): "Builtin.NativeObject", UInt8(ascii: "O"): "Builtin.UnknownObject",
        UInt8(ascii: "b"): "Builtin.BridgeObject", UInt8(ascii: "p"): "Builtin.RawPointer",
        UInt8(ascii: "w"): "Builtin.Word", UInt8(ascii: "i"): "Builtin.Int", UInt8(ascii: "f"): "Builtin.Float",
        UInt8(ascii: "I"): "Builtin.IntLiteral", UInt8(ascii: "e"): "Builtin.Executor",
        UInt8(ascii: "D"): "Builtin.DefaultActorStorage", UInt8(ascii: "c"): "Builtin.RawUnsafeContinuation",
    ]

    /// A variadic parameter is the array that it is passed as.
    mutating func type(ofElement element: Node, depth: Int = 0) -> SwiftTypeName {
        guard element.traits.contains(.isVariadic) else { return type(of: element.type, depth: depth) }
        return wrap(element.type, in: "Swift.Array", kind: .structure, depth: depth)
    }

    private mutating func wrap(_ argument: Node.Index, in name: String, kind: SwiftTypeName.Kind, depth: Int)
        -> SwiftTypeName
    {
        SwiftTypeName(name: name, arguments: [type(of: argument, depth: depth)], kind: kind)
    }

    private mutating func types(in node: Node, depth: Int) -> [SwiftTypeName] {
        tree.list(of: node).prefix(remainingTypes + 1).map { type(of: $0, depth: depth) }
    }

    private mutating func functionType(_ index: Node.Index, depth: Int) -> SwiftTypeName {
        let node = tree[index]
        var parts = (0..<min(parameterCount(of: index), remainingTypes + 1)).map {
            type(ofElement: parameter(at: $0, of: index), depth: depth)
        }
        parts.append(type(of: node.type, depth: depth))
        let name =
            switch Unicode.Scalar(node.letter) {
            case "B", "L": SwiftTypeName.blockName
            case "C", "f": SwiftTypeName.functionPointerName
            default: node.traits.contains(.isAsync) ? SwiftTypeName.asyncClosureName : SwiftTypeName.closureName
            }
        return SwiftTypeName(name: name, arguments: parts, kind: .function)
    }

    private mutating func existential(_ node: Node, depth: Int) -> SwiftTypeName {
        var members = types(in: node, depth: depth)
        if node.parent != Node.absent {
            members.insert(type(of: node.parent, depth: depth), at: 0)
        } else if node.traits.contains(.isClassBound) {
            members.append(SwiftTypeName(name: "Swift.AnyObject", kind: .existential))
        }
        if members.count == 1 {
            members[0].kind = .existential
            return members[0]
        }
        let name = members.isEmpty ? "Any" : members.prefix(16).map(\.name).joined(separator: " & ")
        return SwiftTypeName(name: String(name.prefix(Self.longestName)), arguments: members, kind: .existential)
    }
}
