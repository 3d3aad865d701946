/// One production of the mangling grammar. Nodes lie in one array and refer to each other by index, so a substitution
/// costs nothing, and a parse tree is a graph that may be exponentially smaller than what it spells.
struct Node {
    typealias Index = Int32

    enum Kind: UInt8 {
        // Parts that wait on the stack for their operator.
        case identifier
        case declarationName
        case fileDiscriminator
        case emptyList
        case firstElement
        case variadicMarker
        case annotation
        case requirement
        case signature
        case conformance
        case conformanceReference
        case retroactiveConformance
        case tupleElement
        case opaqueDeclaration

        // Contexts.
        case swiftModule
        case importedModule
        case synthesizedModule
        case `extension`

        // Entities, which are contexts too.
        case function
        case allocator
        case constructor
        case deinitializer
        case closure
        case defaultArgument
        case variable
        case `subscript`
        case otherEntity

        // Types.
        case `class`
        case structure
        case enumeration
        case `protocol`
        case typeAlias
        case standardType
        case symbolicReference
        case boundGeneric
        case optional
        case tuple
        case functionType
        case inOut
        case existential
        case metatype
        case existentialMetatype
        case genericParameter
        case associatedType
        case genericType
        case builtin
        case opaqueType
        case otherType

        var isType: Bool { rawValue >= Kind.class.rawValue }
        var isEntity: Bool { rawValue >= Kind.function.rawValue && !isType }
        var isModule: Bool { self == .identifier || (rawValue >= Kind.swiftModule.rawValue && isBeforeExtension) }
        var isName: Bool { self == .identifier || self == .declarationName }
        var isContext: Bool { self == .identifier || rawValue >= Kind.swiftModule.rawValue }

        private var isBeforeExtension: Bool { rawValue < Kind.extension.rawValue }
    }

    struct Traits: OptionSet {
        let rawValue: UInt8

        static let isStatic = Traits(rawValue: 1)
        static let isAsync = Traits(rawValue: 2)
        static let isVariadic = Traits(rawValue: 4)
        static let isClassBound = Traits(rawValue: 8)
        /// `nonisolated(nonsending)`: the caller's actor is passed before the declared parameters.
        static let takesIsolation = Traits(rawValue: 16)
    }

    static let absent: Index = -1

    var kind: Kind
    var traits: Traits = []
    /// The letter that tells variants apart: an accessor, a function's representation, the kind of a requirement.
    var letter: UInt8 = 0
    /// What it is declared in, applied to or derived from. A function type's parameters, a requirement's subject.
    var parent = absent
    /// A declaration's name, a tuple element's label, an extension's module.
    var name = absent
    /// An entity's type, a function type's result, what a requirement asks for.
    var type = absent
    var signature = absent
    /// A range of `Demangler.text` for names, and of `Demangler.lists` for labels, elements and arguments. For a generic
    /// parameter, its depth and index; for a standard type or a symbolic reference, its place in a table.
    var start: Int32 = 0
    var count: Int32 = 0
}
