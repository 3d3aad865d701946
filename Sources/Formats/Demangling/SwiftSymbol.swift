/// What a mangled Swift symbol names, and how it is called.
///
/// A specialization, a thunk or a part of an async function has the kind and name of the declaration that it came from,
/// but no `convention`.
package struct SwiftSymbol: Sendable {
    package enum Kind: Sendable {
        case function
        case initializer
        case getter
        case setter
        case modify
        case read
        case variable
        case addressor
        /// It has the name of the declaration that it is in.
        case closure
        case deinitializer
        /// It has the name of its function.
        case defaultArgument
        case enumCase
        case propertyDescriptor
        case metadataAccessor
        case metadata
        case typeDescriptor
        case protocolDescriptor
        case conformance
        case witnessTable
        case other
    }

    package var kind: Kind
    /// "Foundation.URL.init(string:)", "Swift.String.+(_:_:)". A member of an extension is named under the extended type
    /// and that type's module. For metadata and conformances it is the name of the type.
    package var name: String
    /// The module that defines the symbol.
    package var module: String
    package var isStatic = false
    package var isAsync = false
    package var isDispatchThunk: Bool
    package var isMethodDescriptor: Bool
    package var isAsyncFunctionPointer: Bool
    /// A setter's new value comes first.
    package var parameterTypes: [SwiftTypeName] = []
    /// For a property, its type. An empty tuple where a function returns nothing.
    package var resultType: SwiftTypeName?
    package var convention: SwiftConvention?

    /// The leading underscore of a Mach-O symbol may be there or not.
    package init?(_ mangled: String) {
        guard let prefix = Self.prefixes.first(where: { mangled.utf8.starts(with: $0.utf8) }),
            var parser = try? Demangler(Array(mangled.utf8), from: prefix.utf8.count)
        else { return nil }
        parser.hasLabelsInTuples = prefix.utf8.last == UInt8(ascii: "0")
        guard let global = try? parser.parseGlobal() else { return nil }
        var spelling = Spelling(parser)
        let subject = parser[global.subject]
        kind = global.kind ?? Kind(of: subject)
        name = spelling.name(of: global.subject)
        module = spelling.module(of: global.module ?? global.subject)
        isDispatchThunk = global.isDispatchThunk
        isMethodDescriptor = global.isMethodDescriptor
        isAsyncFunctionPointer = global.isAsyncFunctionPointer
        isAsync = global.isAsyncFunctionPointer
        if subject.kind.isEntity {
            describe(subject, with: &spelling, hasConvention: global.keepsConvention)
        } else if subject.kind.isType, name.isEmpty {
            name = spelling.type(of: global.subject).name
        }
    }

    private static let prefixes = ["_$s", "$s", "_$S", "$S", "__T0", "_T0"]
    private static let mostParameters = 256

    private mutating func describe(_ entity: Node, with spelling: inout Spelling, hasConvention: Bool) {
        isStatic = entity.traits.contains(.isStatic)
        guard entity.type != Node.absent else { return }
        let type = spelling.tree[entity.type]
        var inOut: [Int] = []
        if type.kind == .functionType, entity.kind != .variable {
            isAsync = isAsync || type.traits.contains(.isAsync)
            resultType = spelling.type(of: type.type)
            for position in 0..<min(spelling.parameterCount(of: entity.type), Self.mostParameters) {
                let parameter = spelling.parameter(at: position, of: entity.type)
                if spelling.tree[parameter.type].kind == .inOut { inOut.append(position) }
                parameterTypes.append(spelling.type(ofElement: parameter))
            }
        } else {
            resultType = spelling.type(of: entity.type)
        }
        if kind == .setter, let value = resultType {
            parameterTypes.insert(value, at: 0)
            resultType = nil
        }
        guard hasConvention else { return }
        convention = SwiftConvention(of: self, declaredAs: entity, inOutParameters: inOut, spelling: &spelling)
    }
}

extension SwiftSymbol.Kind {
    fileprivate init(of subject: Node) {
        switch subject.kind {
        case .function: self = .function
        case .allocator, .constructor: self = .initializer
        case .deinitializer: self = .deinitializer
        case .closure: self = .closure
        case .defaultArgument: self = .defaultArgument
        case .variable, .subscript: self.init(accessor: Unicode.Scalar(subject.letter))
        default: self = .other
        }
    }

    private init(accessor: Unicode.Scalar) {
        switch accessor {
        case "g", "G": self = .getter
        case "s": self = .setter
        case "M", "x": self = .modify
        case "r", "y": self = .read
        case "a", "l": self = .addressor
        case "p": self = .variable
        default: self = .other
        }
    }
}
