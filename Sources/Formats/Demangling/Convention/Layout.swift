/// How many registers a value takes.
struct Layout {
    /// A value with more parts than this goes by address.
    static let mostRegisters = 4

    static let empty = Layout()
    static let word = Layout(words: 1)
    static let reference = Layout(words: 1, hasSpareValues: true)
    /// Of a size that is not known when the caller is compiled, or that cannot be moved by copying its bits.
    static let address = Layout(isAddressOnly: true)

    var words = 0
    var floats = 0
    /// Whether `nil` fits into those registers, as it does with a pointer or a small integer.
    var hasSpareValues = false
    var isAddressOnly = false
    /// The parts of a tuple parameter are passed one by one, however many there are.
    var isExploded = false

    var isEmpty: Bool { words + floats == 0 && !isAddressOnly }
    var isByAddress: Bool { isAddressOnly || (words + floats > Self.mostRegisters && !isExploded) }

    /// An enum's payload is kept in general registers.
    var optional: Layout {
        Layout(words: words + floats + (hasSpareValues ? 0 : 1), isAddressOnly: isAddressOnly)
    }

    static func + (first: Layout, second: Layout) -> Layout {
        Layout(
            words: first.words + second.words, floats: first.floats + second.floats,
            hasSpareValues: first.hasSpareValues || second.hasSpareValues,
            isAddressOnly: first.isAddressOnly || second.isAddressOnly)
    }
}

/// Works out the layouts of the types in one declaration, and notes whether any had to be guessed.
struct Layouts {
    /// The type that the declaration is a member of.
    private(set) var owner: SwiftTypeName?
    private(set) var isExact = true
    private var classBoundParameters: [String] = []
    private var concreteParameters: [(name: String, type: SwiftTypeName)] = []

    init(around entity: Node, spelling: inout Spelling) {
        noteRequirements(of: entity.signature, spelling: &spelling)
        var context = entity.parent
        if spelling.tree[context].kind == .extension {
            noteRequirements(of: spelling.tree[context].signature, spelling: &spelling)
            context = spelling.tree[context].parent
        }
        guard spelling.tree[context].kind.isType else { return }
        var type = spelling.type(of: context)
        if FrozenTypes.withClassArgument.contains(type.name) { classBoundParameters.append("A") }
        type.arguments = [SwiftTypeName(name: "A", kind: .genericParameter)]
        owner = type
    }

    private mutating func noteRequirements(of signature: Node.Index, spelling: inout Spelling) {
        guard signature != Node.absent else { return }
        for index in spelling.tree.list(of: spelling.tree[signature]).prefix(32) {
            let requirement = spelling.tree[index]
            let isConformance = requirement.letter == UInt8(ascii: "p")
            if requirement.traits.contains(.isClassBound)
                || (isConformance && FrozenTypes.isClassProtocol(spelling.name(of: requirement.type)))
            {
                classBoundParameters.append(spelling.name(of: requirement.parent))
            } else if requirement.letter == UInt8(ascii: "s"),
                spelling.tree[requirement.parent].kind == .genericParameter
            {
                concreteParameters.append((spelling.name(of: requirement.parent), spelling.type(of: requirement.type)))
            }
        }
    }

    func isClassBound(self protocolType: SwiftTypeName) -> Bool {
        FrozenTypes.isClassProtocol(protocolType.name) || classBoundParameters.contains("A")
    }

    mutating func layout(ofParameter type: SwiftTypeName) -> Layout {
        guard type.kind == .tuple else { return layout(of: type) }
        var whole = Layout(isExploded: true)
        for element in type.arguments {
            let part = layout(ofParameter: element)
            whole.words += part.isByAddress ? 1 : part.words
        }
        return whole
    }

    /// The parts of a tuple that come back in registers, and how many others are written to addresses.
    mutating func layout(ofResult type: SwiftTypeName) -> (direct: Layout, addresses: Int) {
        guard type.kind == .tuple else {
            let layout = layout(of: type)
            return layout.isAddressOnly ? (.empty, 1) : (layout, 0)
        }
        return type.arguments.reduce((direct: .empty, addresses: 0)) { whole, element in
            let part = layout(ofResult: element)
            return (whole.direct + part.direct, whole.addresses + part.addresses)
        }
    }

    mutating func layout(of type: SwiftTypeName) -> Layout {
        switch type.kind {
        case .class:
            return .reference
        case .function:
            let isPointer = type.name == SwiftTypeName.blockName || type.name == SwiftTypeName.functionPointerName
            return Layout(words: isPointer ? 1 : 2, hasSpareValues: true)
        case .tuple:
            return type.arguments.reduce(.empty) { $0 + layout(of: $1) }
        case .genericParameter:
            return layout(ofGenericParameter: type.name)
        case .existential:
            return layout(ofExistential: type)
        case .metatype:
            return layout(ofMetatype: type)
        case .structure, .enumeration, .other:
            return layout(ofNominal: type)
        }
    }

    private mutating func layout(ofGenericParameter name: String) -> Layout {
        guard let place = concreteParameters.firstIndex(where: { $0.name == name }) else {
            return classBoundParameters.contains(name) ? .reference : .address
        }
        // Taken out meanwhile, since a crafted requirement may refer to itself.
        let parameter = concreteParameters.remove(at: place)
        let others = concreteParameters
        concreteParameters = []
        defer { concreteParameters = others + [parameter] }
        return layout(of: parameter.type)
    }

    private mutating func layout(ofExistential type: SwiftTypeName) -> Layout {
        if type.name == "Swift.Error" { return .reference }
        let members = Self.members(of: type)
        if members.contains(where: { $0.kind == .class || FrozenTypes.isClassProtocol($0.name) }) {
            return Layout(words: 1 + members.count(where: Self.hasWitnessTable), hasSpareValues: true)
        }
        // Another module's protocol may be bound to classes.
        if !members.allSatisfy({ FrozenTypes.isApple($0.name) }) { isExact = false }
        return .address
    }

    private func layout(ofMetatype type: SwiftTypeName) -> Layout {
        guard let instance = type.arguments.first else { return .reference }
        if type.name == SwiftTypeName.existentialMetatypeName {
            return Layout(
                words: 1 + Self.members(of: instance).count(where: Self.hasWitnessTable), hasSpareValues: true)
        }
        // Nothing is passed for a type that is known when the call is compiled.
        return instance.kind == .class || instance.kind == .genericParameter ? .reference : .empty
    }

    private static func members(of existential: SwiftTypeName) -> [SwiftTypeName] {
        existential.arguments.isEmpty && existential.name != "Any" ? [existential] : existential.arguments
    }

    private static func hasWitnessTable(_ member: SwiftTypeName) -> Bool {
        member.kind == .existential && !member.name.hasPrefix("__C.") && member.name != "Swift.AnyObject"
            && member.name != "Swift.Sendable"
    }

    private mutating func layout(ofNominal type: SwiftTypeName) -> Layout {
        switch FrozenTypes.shapes[type.name] {
        case .fixed(let layout):
            return layout
        case .optional:
            return type.arguments.first.map { layout(of: $0).optional } ?? .address
        case .holding(let copies, let rest):
            guard let argument = type.arguments.first else { return .address }
            let value = layout(of: argument)
            return (0..<copies).reduce(rest) { whole, _ in whole + value }
        case nil:
            return layout(ofUnlisted: type)
        }
    }

    private mutating func layout(ofUnlisted type: SwiftTypeName) -> Layout {
        let isNested = type.name.utf8.count(where: { $0 == UInt8(ascii: ".") }) > 1
        if type.name.hasPrefix("__C."), !isNested {
            // Most C structs that Swift passes are enums and option sets, and most typedefs wrap a string.
            isExact = isExact && FrozenTypes.isCEnumOrKey(type.name)
            return type.kind == .other ? .reference : .word
        }
        // The standard library's wrappers, such as `Result` and `Slice`, hold values of their arguments.
        if FrozenTypes.wrappers.contains(type.name),
            type.arguments.contains(where: { layout(of: $0).isAddressOnly })
        {
            return .address
        }
        if type.name.hasPrefix("Swift.") || !FrozenTypes.isApple(type.name) { isExact = false }
        return type.kind == .enumeration && !FrozenTypes.isApple(type.name) ? .reference : .address
    }
}
