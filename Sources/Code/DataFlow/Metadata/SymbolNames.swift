import Bytes
import Demangling
import Text

extension String {
    /// What findings call the function with this symbol. Nil for one that the compiler numbered.
    package var demangledName: String? { withView { FunctionNames.read($0).name } }

    /// A mangled symbol of any kind in words. Nil for one that is not mangled.
    package var readableSymbol: String? {
        if begins(with: "__Z") { return demangledName.flatMap { $0.begins(with: "_Z") ? nil : $0 } }
        if let name = pieces(separatedBy: "$").last?.removing(prefix: "_"), name.begins(with: "_TtC") {
            return name.withView(\.classNameParts).joined(separator: ".")
        }
        guard let symbol = SwiftSymbol(self), !symbol.name.isEmpty else { return nil }
        let prefix = symbol.isMethodDescriptor ? "descriptor of " : symbol.kind.phrase
        return prefix + (symbol.isStatic ? "static " : "") + symbol.name
    }
}

extension SwiftSymbol.Kind {
    fileprivate var phrase: String {
        switch self {
        case .function, .initializer, .deinitializer, .variable, .enumCase: ""
        case .getter, .read: "getter of "
        case .setter, .modify: "setter of "
        case .addressor: "address of "
        case .closure: "closure in "
        case .defaultArgument: "default argument of "
        case .propertyDescriptor, .typeDescriptor, .protocolDescriptor: "descriptor of "
        case .metadata: "metadata of "
        case .metadataAccessor: "metadata accessor of "
        case .conformance: "conformance of "
        case .witnessTable: "witness table of "
        case .other: "helper of "
        }
    }
}
