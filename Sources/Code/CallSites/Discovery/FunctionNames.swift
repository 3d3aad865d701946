import Bytes
import MachO
import Text

/// Names the functions that the analysis came upon.
struct FunctionNames {
    private var functions: [UInt64: CodeFunction] = [:]

    init(of addresses: Set<UInt64>, in code: CodeMap) {
        guard !addresses.isEmpty else { return }
        var wanted = AddressSet()
        let isExecutable = code.image.header.fileType == .executable
        lazy var sent = Self.sentSelectors(of: code.image)
        for address in addresses {
            wanted.insert(address, tag: 0)
            var function = CodeFunction(address: address, reachedFrom: code.reachingSelectors[address] ?? [])
            let method = code.methods.method(at: address)
            function.name = method?.name
            function.isUncalled =
                method.map {
                    $0.extendsValueClass && isExecutable && !sent.contains(code.image.offset(of: $0.selector))
                } ?? false
            function.scope = (method?.className ?? code.methods.surroundingClass(of: address)).flatMap {
                SwiftName.parts(ofObjCClass: $0).first
            }
            functions[address] = function
        }
        let symbols = code.image.symbols
        for symbol in symbols where symbol.isDefined && wanted.mayContain(symbol.address) {
            guard let function = functions[symbol.address], function.name == nil else { continue }
            let (name, scope) = Self.read(symbols.name(of: symbol))
            functions[symbol.address]?.name = name
            functions[symbol.address]?.scope = scope ?? function.scope
        }
    }

    subscript(address: UInt64) -> CodeFunction { functions[address] ?? CodeFunction(address: address) }

    /// The offsets of the selectors that the binary sends.
    private static func sentSelectors(of image: Image) -> Set<Int> {
        var offsets: Set<Int> = []
        image.forEachSlot(in: ["__objc_selrefs"]) {
            offsets.insert(image.offset(of: image.cString(at: image.target(at: $0))))
        }
        return offsets
    }

    private static func read(_ symbol: ByteView) -> (name: String?, scope: String?) {
        if let swift = SwiftName(symbol) {
            return (swift.readable.isEmpty ? nil : swift.readable, swift.module.isEmpty ? nil : swift.module)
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
