import Bytes
import Demangling
import MachO
import Text

/// The imports and selectors of one image, numbered as they are met.
final class CalleeTable {
    /// Their functions build views, and hand no data back.
    private static let viewModules: Set = ["SwiftUI", "SwiftUICore", "WidgetKit", "Charts", "DeveloperToolsSupport"]

    /// Whether floating-point values are followed, which only location and health data are.
    let tracksFloats: Bool
    private(set) lazy var systemCall = makeSystemCall()
    private let image: Image
    private let watch: CodeWatch
    private let types: TypeTable
    private let cShape = CallShape()
    @exclusivity(unchecked) private var callees: [Callee] = []
    @exclusivity(unchecked) private var signatures: [Signature] = []
    @exclusivity(unchecked) private var byText = IntegerMap<CalleeID>()
    @exclusivity(unchecked) private var selectorsByAddress = IntegerMap<CalleeID>()
    private let imports: Set<String>
    private let bundledNames: Set<String>

    init(_ image: Image, imports: Set<String>, watch: CodeWatch, types: TypeTable) {
        self.imports = imports
        self.image = image
        self.watch = watch
        self.types = types
        tracksFloats = image.libraries.contains { $0.ends(with: "/CoreLocation") || $0.ends(with: "/HealthKit") }
        let isBundled = [false] + image.libraries.map { $0.begins(with: "@") && !$0.includes("/libswift") }
        var names: Set<String> = []
        var budget = NameBudget(for: image)
        for symbol in image.symbols where symbol.isImport && symbol.libraryOrdinal < isBundled.count {
            guard isBundled[symbol.libraryOrdinal] else { continue }
            if let name = try? budget.string(image.symbols.name(of: symbol).clamped(from: 1)) { names.insert(name) }
        }
        bundledNames = names
    }

    var count: Int { callees.count }

    subscript(id: CalleeID) -> Callee { callees[Int(id)] }

    func find(_ id: CalleeID) -> Callee? { callees.indices.contains(Int(id)) ? callees[Int(id)] : nil }

    func signature(of id: CalleeID) -> Signature {
        signatures.indices.contains(Int(id)) ? signatures[Int(id)] : Signature()
    }

    func isImported(className: String) -> Bool { imports.contains("_OBJC_CLASS_$_" + className) }

    var hasBundledImports: Bool { !bundledNames.isEmpty }

    func isBundled(className: String) -> Bool { bundledNames.contains("OBJC_CLASS_$_" + className) }

    private func key(of text: ByteView) -> UInt64 { UInt64(truncatingIfNeeded: image.offset(of: text)) }

    private func remembered(_ text: ByteView, _ make: () -> Callee) -> CalleeID {
        let key = key(of: text)
        if let known = byText[key] { return known }
        let id = add(make())
        byText.insert(id, for: key)
        return id
    }

    private func add(_ callee: Callee) -> CalleeID {
        callees.append(callee)
        signatures.append(callee.signature)
        return CalleeID(callees.count - 1)
    }

    private func makeSystemCall() -> CalleeID {
        let callee = Callee(symbol: "svc", name: "svc", shape: cShape, models: [Model(effect: .opaque)])
        callee.api = watch.systemCall
        return add(callee)
    }

    func selector(at address: UInt64) -> CalleeID {
        if let known = selectorsByAddress[address] { return known }
        let id = findSelector(at: address)
        selectorsByAddress.insert(id, for: address)
        return id
    }

    private func findSelector(at address: UInt64) -> CalleeID {
        let text = image.cString(at: address)
        return remembered(text) {
            let name = text.string
            let callee = Callee(
                symbol: name, name: name, shape: CallShape(selector: name),
                models: watch.models.models(of: text, in: .objc))
            callee.selectorAddress = address
            callee.api = watch.selectors[text]
            callee.signature.intrinsic = Intrinsic.ofSelectors[text]
            callee.signature.resultCount = 2
            let arguments = Self.ports(of: callee.shape.arguments.compactMap { $0 })
            callee.signature.reads = callee.summaries.reduce(1 | arguments) { $0 | $1.namedPorts }
            callee.signature.writes = arguments & 0xff
            return callee
        }
    }

    /// A quick test, which spares most imports of a library the making of a callee.
    func mayBeWatched(_ text: ByteView) -> Bool {
        let symbol = text.clamped(from: 1)
        guard symbol.matches("$") || symbol.matches("_T0") else {
            return watch.symbols[symbol] != nil || !watch.models.models(of: symbol, in: .c).isEmpty
        }
        // Descriptors, conformances and witness tables are never called.
        let ending = symbol.clamped(from: symbol.count - 2)
        let endings: [StaticString] = ["Mn", "Mp", "Mc", "WP", "Tq", "MQ", "MV", "WV", "Tl", "Tn", "Tb", "WC"]
        guard !endings.contains(where: { ending.matches($0) }) else { return false }
        guard byText[key(of: text)] == nil, Intrinsic.ofSymbols[symbol] == nil,
            let name = SwiftSymbol(text.string)?.modelName
        else { return true }
        return name.withView { watch.swiftNames[$0] != nil || !watch.models.models(of: $0, in: .swift).isEmpty }
    }

    func symbol(_ text: ByteView) -> CalleeID {
        remembered(text) {
            let symbol = text.clamped(from: 1)
            let intrinsic = Intrinsic.ofSymbols[symbol]
            let swift = intrinsic == nil ? SwiftSymbol(text.string) : nil
            let callee = swift.map { makeSwift($0, text: text) } ?? makeC(symbol, isIntrinsic: intrinsic != nil)
            callee.signature.intrinsic = callee.signature.intrinsic ?? intrinsic
            callee.api = swift == nil ? watch.symbols[symbol] : callee.name.withView { watch.swiftNames[$0] }
            if callee.api != nil { callee.signature.isRecorded = true }
            callee.isBundled = bundledNames.contains(callee.symbol)
            return callee
        }
    }

    private func makeC(_ symbol: ByteView, isIntrinsic: Bool) -> Callee {
        let models = watch.models.models(of: symbol, in: .c)
        let callee = Callee(symbol: symbol.string, name: symbol.string, shape: cShape, models: models)
        let isDescribed = !models.isEmpty || watch.symbols[symbol] != nil
        let summary = callee.summary
        callee.signature.reads = 0xff | summary.namedPorts | (isDescribed ? 1 << Port.overflow : 0)
        callee.signature.writes = summary.indirectOutputPorts
        callee.signature.guessesArguments = !isDescribed
        callee.signature.resultCount = 2
        if symbol.matches("swift_continuation_await") { callee.signature.resultPort = Port.indirectResult }
        if symbol.matches("swift_asyncLet") || symbol.matches("swift_task_future") { callee.signature.resultCount = 0 }
        return callee
    }

    private func makeSwift(_ swift: SwiftSymbol, text: ByteView) -> Callee {
        let name = swift.modelName
        let shape = swift.convention.map { CallShape(swift, $0, types: types) } ?? cShape
        let models = name.withView { watch.models.models(of: $0, in: .swift) }
        let callee = Callee(symbol: text.clamped(from: 1).string, name: name, shape: shape, models: models)
        callee.parameterTypes = swift.parameterTypes.map(\.unwrapped.name)
        if swift.kind == .metadataAccessor || swift.kind == .metadata {
            callee.signature.describedType = types.add(types.layout(of: TypeTable.typeName(ofImport: text)))
            callee.signature.intrinsic = .typeAccessor
            return callee
        }
        let declared = shape.arguments.compactMap { $0 } + [shape.receiver].compactMap { $0 }
        var signature = Signature(reads: Self.ports(of: declared))
        signature.writes = Self.ports(of: callee.summary.outputs.filter { $0.isIndirect && $0 != shape.result })
        signature.argumentCount = 16 - (signature.reads & 0xff).leadingZeroBitCount
        if let result = shape.result, result.side == .argument {
            signature.resultPort = result.port
            signature.resultSize = result.size > 0 ? result.size : nil
            signature.argumentCount = max(signature.argumentCount, result.port == 0 ? 1 : 0)
        } else if let result = shape.result {
            signature.resultCount = min(result.port + result.count, Port.ordinaryCount)
        }
        signature.isGeneric = (declared + [shape.result].compactMap { $0 }).contains { $0.isIndirect && $0.size == 0 }
        signature.isView = Self.viewModules.contains(swift.module)
        signature.isRecorded = !signature.isView || !models.isEmpty
        signature.takesReceiver = shape.receiver?.isIndirect == true
        signature.contentPort = zip(shape.arguments, swift.parameterTypes).reversed().first {
            $1.name == SwiftTypeName.closureName && $1.arguments.last?.kind == .genericParameter
        }?.0.flatMap { $0.port < Port.ordinaryCount ? $0.port : nil }
        callee.signature = signature
        return callee
    }

    private static func ports(of places: [Place]) -> UInt16 { places.reduce(0) { $0 | $1.ports } }
}
