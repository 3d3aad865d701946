/// A Swift type, as a symbol or reflection metadata names it. Ownership and `inout` are left out.
package struct SwiftTypeName: Sendable, Hashable {
    package enum Kind: Sendable {
        case `class`
        case structure
        case enumeration
        /// A protocol, `Any`, or a composition, whose members are its arguments.
        case existential
        /// "A", "B", "A1" for the first of an inner declaration; also an associated type, as in "A.Element".
        case genericParameter
        case tuple
        /// Its arguments are the parameters, and then the result.
        case function
        case metatype
        case other
    }

    // The names of the types that have none in Swift.
    package static let closureName = "->"
    package static let asyncClosureName = "async ->"
    package static let blockName = "@convention(block)"
    package static let functionPointerName = "@convention(c)"
    package static let metatypeName = "Type"
    package static let existentialMetatypeName = "any Type"
    package static let opaqueName = "some"

    package static let unknown = SwiftTypeName(name: "", kind: .other)

    /// With its module and without generic arguments: "Swift.Optional", "Swift.String.Index".
    package var name: String
    /// Those of enclosing types come first.
    package var arguments: [SwiftTypeName]
    package var kind: Kind
    /// The address of its context descriptor, for a symbolic reference to a type of the same image.
    package var descriptor: UInt64?

    package init(name: String, arguments: [SwiftTypeName] = [], kind: Kind, descriptor: UInt64? = nil) {
        self.name = name
        self.arguments = arguments
        self.kind = kind
        self.descriptor = descriptor
    }

    /// Reads a name from `__swift5_typeref`, up to the end of `bytes` or the zero that ends it.
    ///
    /// - Parameter resolve: Gets the control byte of a symbolic reference, and the offset in `bytes` of its relative
    ///   pointer. It gives a protocol the kind `existential`, and the descriptor of an opaque type the kind `other`.
    ///   Where it returns nil, that part of the type is `unknown`.
    package init?(mangled bytes: [UInt8], resolve: (UInt8, Int) -> SwiftTypeName?) {
        guard var parser = try? Demangler(bytes, from: 0), let type = try? parser.parseTypeReference(resolve) else {
            return nil
        }
        var spelling = Spelling(parser)
        self = spelling.type(of: type)
    }
}

extension Demangler {
    fileprivate mutating func parseTypeReference(_ resolve: (UInt8, Int) -> SwiftTypeName?) throws(Malformed)
        -> Node.Index
    {
        while peek() != "\0" {
            let control = peek().byte
            if control == 0xff {
                position += 1
            } else if control < 0x18 {
                guard end - position > 4 else { throw Malformed() }
                try pushReference(control, to: resolve(control, position + 1))
                position += 5
            } else {
                try parseOperator()
            }
        }
        let type = try popType()
        guard stack.isEmpty else { throw Malformed() }
        return type
    }

    private mutating func pushReference(_ control: UInt8, to type: SwiftTypeName?) throws(Malformed) {
        let node = Node(kind: .symbolicReference, start: Int32(references.count))
        references.append(type ?? .unknown)
        switch control {
        case 0x01, 0x02, 0x0c:
            // The descriptor of an opaque type is the one context that later substitutions do not count.
            if type?.kind == .other { try push(node) } else { try pushSubstitutable(node) }
        case 0x0a, 0x0b: try push(Node(kind: .opaqueDeclaration))
        default: try push(node)
        }
    }
}
