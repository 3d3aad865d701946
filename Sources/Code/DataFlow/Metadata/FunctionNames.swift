import Bytes
import Demangling
import MachO
import Text

/// Names the functions that the analysis came upon.
final class FunctionNames {
    private let image: Image
    private let methods: MethodIndex
    /// The first symbol at each address, and the first that is exported.
    private var symbols = IntegerMap<Int>()
    private var exports = IntegerMap<Int>()
    private var functions: [UInt64: CodeFunction] = [:]
    private(set) var releasedNames: [String: [UInt64: String]] = [:]
    private lazy var sent = Self.sentSelectors(of: image)

    init(in image: Image, methods: MethodIndex) {
        self.image = image
        self.methods = methods
        let holdsCode = [false] + image.sections.map(\.holdsFunctions)
        for index in image.symbols.indices {
            let symbol = image.symbols[index]
            guard symbol.isDefined, symbol.sectionNumber < holdsCode.count, holdsCode[symbol.sectionNumber] else {
                continue
            }
            if symbols[symbol.address] == nil { symbols.insert(index, for: symbol.address) }
            if symbol.isExported, exports[symbol.address] == nil { exports.insert(index, for: symbol.address) }
        }
    }

    func exportedName(at address: UInt64) -> String? {
        exports[address].map { image.symbols.name(of: image.symbols[$0]).clamped(from: 1).string }
    }

    func function(at address: UInt64) -> CodeFunction {
        if let known = functions[address] { return known }
        var function = CodeFunction(address: address)
        let method = methods.method(at: address)
        function.name = method?.name
        function.scope = (method?.className ?? methods.surroundingClass(of: address))?.classNameParts.first
        if let method, method.extendsValueClass, image.header.fileType == .executable {
            function.isUncalled = !sent.contains(image.offset(of: method.selector))
        }
        if method == nil, let index = symbols[address] {
            let symbol = image.symbols.name(of: image.symbols[index])
            let (name, scope) = Self.read(symbol)
            if let name, let released = ReleasedName(symbol)?.text {
                releasedNames[name, default: [:]][address] = released
            }
            function.name = name
            function.scope = scope ?? function.scope
        }
        functions[address] = function
        return function
    }

    /// The offsets of the selectors that the binary sends.
    private static func sentSelectors(of image: Image) -> Set<Int> {
        var offsets: Set<Int> = []
        image.forEachSlot(in: ["__objc_selrefs"]) {
            offsets.insert(image.offset(of: image.cString(at: image.target(at: $0))))
        }
        return offsets
    }

    static func read(_ symbol: ByteView) -> (name: String?, scope: String?) {
        if let swift = SwiftSymbol(symbol.string) {
            let name = (swift.kind == .closure ? "closure in " : "") + swift.name.withoutModule
            return (swift.name.isEmpty ? nil : name, swift.module.isEmpty ? nil : swift.module)
        }
        if let open = symbol.offset(of: UInt8(ascii: "[")), let close = symbol.offset(of: UInt8(ascii: "]"), from: open)
        {
            let className = symbol.clamped(from: open + 1, to: symbol.endOfRun(from: open + 1) { !$0.isOne(of: " (") })
            return (
                (open > 1 ? "block in " : "") + symbol.clamped(from: open - 1, to: close + 1).string, className.string
            )
        }
        if symbol.matches("__Z") {
            let parts = cxxParts(of: symbol)
            if !parts.isEmpty { return (parts.joined(separator: "::"), parts[0]) }
        }
        let name = symbol.clamped(from: symbol.matches("_") ? 1 : 0).string
        // The numbers of compiler-made functions change from build to build.
        return name.isEmpty || name.begins(with: "OUTLINED_FUNCTION") || name.begins(with: "ltmp")
            ? (nil, nil) : (name, name)
    }

    private static func cxxParts(of symbol: ByteView) -> [String] {
        var position = symbol.endOfRun(from: 3) { $0.isOne(of: "NKLZ") }
        var parts: [String] = []
        repeat {
            let end = symbol.endOfRun(from: position, limit: 3, while: \.isDigit)
            guard let length = Int(symbol.clamped(from: position, to: end).string), length > 0 else { break }
            parts.append(symbol.clamped(from: end, to: end + length).string)
            position = end + length
        } while symbol.peek(3).isOne(of: "NZ")
        return parts
    }
}

extension String {
    /// "Foundation.URL.query" as a developer writes it: "URL.query".
    package var withoutModule: String {
        guard let dot = utf8.firstIndex(of: UInt8(ascii: ".")), utf8.first?.isAlphanumeric == true || begins(with: "_")
        else { return self }
        return String(self[utf8.index(after: dot)...])
    }
}
