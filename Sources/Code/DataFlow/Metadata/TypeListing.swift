import Bytes
import Demangling
import MachO
import Text

/// The types of one slice with their members, as text.
package struct TypeListing {
    private static let deepestArgument = 8
    private static let longestType = 300
    private static let encodings = [
        "c": "char", "C": "unsigned char", "s": "short", "S": "unsigned short", "i": "int", "I": "unsigned int",
        "q": "long", "Q": "unsigned long", "f": "float", "d": "double", "B": "BOOL", "*": "char *", "@": "id",
        "#": "Class", ":": "SEL", "@?": "block",
    ]

    private let image: Image
    private let types: TypeTable
    private var budget: NameBudget
    package private(set) var lines: [String] = []

    /// Only symbols name Swift's methods, so those of a stripped slice need its dSYM as `symbolSource`.
    package init(_ image: Image, symbolSource: [(address: UInt64, name: String)]) throws {
        self.image = image
        types = TypeTable(image)
        budget = NameBudget(for: image)
        for definition in image.objCClasses where !definition.name.isEmpty { try add(definition, isCategory: false) }
        for definition in image.objCCategories where !definition.name.isEmpty { try add(definition, isCategory: true) }
        let methods = Self.methodsByType(symbolSource)
        var descriptors: [UInt64] = []
        image.forEachRelativePointer(in: "__swift5_types") { descriptors.append($0) }
        for descriptor in descriptors.uniqued() { try addSwiftType(descriptor, methods: methods) }
    }

    private mutating func className(_ name: ByteView) throws -> String {
        _ = try budget.string(name)
        return name.classNameParts.joined(separator: ".")
    }

    private mutating func add(_ definition: ObjCClass, isCategory: Bool) throws {
        let superclass = isCategory ? "" : try className(image.objCClassName(image.superclass(of: definition)))
        let name = try className(definition.name)
        lines.append(
            "objc \(isCategory ? "category on" : "class") \(name)" + (superclass.isEmpty ? "" : " : " + superclass))
        for ivar in isCategory || definition.isSwift ? [] : image.ivars(of: definition) {
            let encoding = try budget.string(ivar.type)
            let type = Self.encodings[encoding] ?? encoding.removing(prefix: "@\"")?.removing(suffix: "\"") ?? encoding
            lines.append("    ivar \(try budget.string(ivar.name)): \(type.shortened(to: Self.longestType))")
        }
        for (list, sign) in [(definition.classMethods, "+"), (definition.instanceMethods, "-")] {
            for method in list {
                lines.append("    \(sign) \(try budget.string(method.selector))  \(method.address.hexAddress)")
            }
        }
    }

    private mutating func addSwiftType(_ descriptor: UInt64, methods: [String: [String]]) throws {
        let name = try image.swiftContextPath(descriptor).map { try budget.string($0) }.joined(separator: ".")
        guard !name.isEmpty else { return }
        let kind = image.swiftKind(of: descriptor)
        let isEnum = kind == Descriptor.enumKind
        lines.append("swift \(name) (\(isEnum ? "enum" : kind == Descriptor.classKind ? "class" : "struct"))")
        for field in image.swiftFields(of: descriptor) where !field.name.isEmpty {
            let type = field.type.flatMap(types.typeName(at:)).map { Self.spelling(of: $0, depth: 0) } ?? ""
            let member = "    \(isEnum ? "case" : "var") \(try budget.string(field.name))"
            lines.append(member + (type.isEmpty ? "" : ": " + type))
        }
        for method in methods[name] ?? [] { lines.append(try method.withView { try budget.string($0) }) }
    }

    private static func methodsByType(_ symbols: [(address: UInt64, name: String)]) -> [String: [String]] {
        let methods = symbols.compactMap { address, mangled -> (type: String, line: String)? in
            guard let symbol = SwiftSymbol(mangled), symbol.convention != nil, !symbol.isMethodDescriptor,
                !symbol.isAsyncFunctionPointer, !symbol.isDispatchThunk,
                symbol.kind == .function || symbol.kind == .initializer
            else { return nil }
            let path = symbol.name.pieces(separatedBy: ".")
            let keyword = symbol.kind == .initializer ? "" : symbol.isStatic ? "static func " : "func "
            return (path.dropLast().joined(separator: "."), "    \(keyword)\(path.last ?? "")  \(address.hexAddress)")
        }
        return Dictionary(grouping: methods, by: \.type).mapValues { $0.map(\.line) }
    }

    private static func spelling(of type: SwiftTypeName, depth: Int) -> String {
        guard depth < deepestArgument else { return "…" }
        let arguments = type.arguments.map { spelling(of: $0, depth: depth + 1) }
        let name = type.name.removing(prefix: "Swift.") ?? type.name.removing(prefix: "__C.") ?? type.name
        let list = arguments.joined(separator: ", ")
        let text =
            switch (type.kind, type.name) {
            case (.tuple, _): "(\(list))"
            case (.function, _): "(\(arguments.dropLast().joined(separator: ", "))) -> \(arguments.last ?? "")"
            case (_, "Swift.Optional"): type.arguments.first?.kind == .function ? "(\(list))?" : list + "?"
            case (_, "Swift.Array"): "[\(list)]"
            case (_, "Swift.Dictionary"): "[\(arguments.joined(separator: ": "))]"
            default: (name.isEmpty ? "_" : name) + (arguments.isEmpty ? "" : "<\(list)>")
            }
        return text.shortened(to: longestType)
    }
}
