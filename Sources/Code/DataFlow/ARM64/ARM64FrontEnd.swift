import Bytes
import MachO
import Text

/// Reads the arm64 code of a Mach-O image, as Swift, Objective-C and C compile to it.
final class ARM64FrontEnd: FrontEnd {
    let code: CodeMap
    let types: TypeTable
    let callees: CalleeTable
    private let helpers: Helpers
    @exclusivity(unchecked) private var lifter: Lifter
    private lazy var references = CrossReferences(in: code)
    private(set) lazy var names = FunctionNames(in: code.image, methods: types.methods)
    private var inlined = DenseMap<Bool>()
    private lazy var plainC = findPlainC()
    private lazy var selectorUses = findSelectorUses()

    init(_ code: CodeMap, imports: Set<String>, watch: CodeWatch) {
        self.code = code
        types = TypeTable(code.image)
        callees = CalleeTable(code.image, imports: imports, watch: watch, types: types)
        helpers = Helpers(code: code, types: types, callees: callees)
        lifter = Lifter(helpers)
    }

    var instructionCount: Int { code.instructionCount }
    var functionCount: Int { code.starts.count }

    func lift(_ function: FunctionID, into graph: inout Graph) -> Int {
        swap(&graph, &lifter.graph)
        lifter.lift(function)
        swap(&graph, &lifter.graph)
        return lifter.steps + 20
    }

    func address(of function: FunctionID) -> UInt64 { code.starts[Int(function)] }
    func function(calledThrough address: UInt64) -> FunctionID? { code.function(calledThrough: address) }
    func function(containing address: UInt64) -> FunctionID? { code.function(containing: address) }
    func role(of function: FunctionID) -> FunctionRole { helpers.role(of: function) }
    func hashesString(_ function: FunctionID) -> Bool { helpers.hashesString(function) }
    func isWritable(_ address: UInt64) -> Bool { code.isWritable(address) }
    func describe(_ function: FunctionID) -> CodeFunction { names.function(at: address(of: function)) }
    func exportedName(of function: FunctionID) -> String? { names.exportedName(at: address(of: function)) }

    func referrers(of address: UInt64) -> [FunctionID] {
        var functions: [FunctionID] = []
        for reference in references[address] {
            if let last = functions.last, code.range(of: last).contains(reference.source) { continue }
            if let function = code.function(containing: reference.source) { functions.append(function) }
        }
        return functions
    }

    func senders(of selector: CalleeID) -> [FunctionID] {
        (selectorUses[callees[selector].selectorAddress] ?? []).flatMap(referrers).uniqued()
    }

    /// For the text of each selector, the slots and stubs through which it is sent.
    private func findSelectorUses() -> [UInt64: [UInt64]] {
        var uses: [UInt64: [UInt64]] = [:]
        code.image.forEachSlot(in: ["__objc_selrefs"]) { slot in
            if let text = code.image.target(at: slot) { uses[text, default: []].append(slot) }
        }
        code.forEachStub { stub, _, selector in
            if let text = selector.flatMap(code.image.target) { uses[text, default: []].append(stub) }
        }
        return uses
    }

    func isPlainC(_ function: FunctionID) -> Bool { plainC[Int(function)] }

    /// The linker keeps the functions of one file together, and a file of Swift or Objective-C is full of runtime calls.
    private func findPlainC() -> [Bool] {
        var scan = ReferenceScan()
        code.forEachStub { stub, symbol, selector in
            var isRuntime = selector != nil
            if case .symbol(let name) = symbol.flatMap(code.image.pointer) {
                isRuntime = name.matches("_objc_") || name.matches("_swift_") || name.matches("_$s")
            }
            if isRuntime { scan.targets.insert(stub, tag: 0) }
        }
        var isPlain = [Bool](repeating: true, count: functionCount)
        guard !scan.targets.isEmpty else { return isPlain }
        var (function, marked) = (0, -1)
        var callsRuntime = [Bool](repeating: false, count: functionCount)
        for region in code.regions {
            for mark in region.landmarks.branches {
                let address = region.range.lowerBound + UInt64(mark.offset)
                while function + 1 < functionCount, code.starts[function + 1] <= address { function += 1 }
                guard function != marked, scan.targets[mark.instruction.branchTarget(at: address)] != nil else {
                    continue
                }
                let first = max(
                    function - Bounds.runtimeNeighbourhood, marked < 0 ? 0 : marked + Bounds.runtimeNeighbourhood, 0)
                let end = min(function + Bounds.runtimeNeighbourhood + 1, functionCount)
                for index in min(first, end)..<end { isPlain[index] = false }
                marked = function
                callsRuntime[function] = true
            }
        }
        // However near to such a file, a long function with no call of a runtime is not part of it.
        for function in isPlain.indices where !callsRuntime[function] {
            if code.range(of: FunctionID(function)).count > 4 * Bounds.longestWithoutRuntime {
                isPlain[function] = true
            }
        }
        return isPlain
    }

    func isInlined(_ function: FunctionID) -> Bool {
        if let known = inlined[function] { return known }
        let answer = hasInliningCaller(function)
        inlined.insert(answer, for: function)
        return answer
    }

    private func hasInliningCaller(_ function: FunctionID) -> Bool {
        let range = code.range(of: function)
        guard range.count / 4 <= Bounds.inlinedMergedFunction else { return false }
        var isSmall = false
        if case .inlined = helpers.kind(of: function) { isSmall = true }
        // Only Swift has merged functions.
        guard isSmall || code.isSwift else { return false }
        let callers = references[range.lowerBound].filter { $0.isBranch && !range.contains($0.source) }
        if isSmall { return !callers.isEmpty }
        return callers.lazy.compactMap { self.code.function(containing: $0.source) }.contains {
            if case .thunk(function) = helpers.kind(of: $0) { true } else { false }
        }
    }

    func isContinuation(_ function: FunctionID) -> Bool {
        code.isSwift && references.isAddressTaken(address(of: function)) && helpers.usesAsyncFrame(function)
    }

    func initialValue(at address: UInt64, size: Int) -> Operand {
        code.initialValue(at: address, size: size, callees: callees)
    }

    func keyPath(at address: UInt64) -> KeyPathPattern? { types.keyPath(at: address, code: code) }

    func bytes(at address: UInt64, count: Int?) -> [UInt8]? {
        guard let section = code.section(containing: address), !section.isZeroFill else { return nil }
        let memory = code.image.memory(at: address)
        guard let count else { return memory.cString(at: 0, limit: Bounds.literalLength).array }
        let bytes = memory.clamped(from: 0, to: min(count, Bounds.literalLength))
        // Writable zeros are a buffer waiting to be filled.
        return bytes.isEmpty || (code.isWritable(address) && bytes.allSatisfy { $0 == 0 }) ? nil : bytes.array
    }

    func literal(at address: UInt64) -> Value.Form { literal(at: address, depth: 0) }

    func isText(at address: UInt64) -> Bool {
        guard address >> 60 != 8 else { return true }
        guard let section = code.section(containing: address) else { return false }
        return section.name == "__cfstring" ? code.image.cfString(at: address) != nil : section.kind == .cStrings
    }

    private func literal(at address: UInt64, depth: Int) -> Value.Form {
        if let callee = (Location.importedSymbol(at: address) ?? Location.importedValue(at: address)).flatMap(
            callees.find)
        {
            return callee.asConstant
        }
        let image = code.image
        // A Swift string points 32 bytes before its text.
        if address >> 60 == 8 { return .text(image.literalText(at: (address & (Location.limit - 1)) + 32)) }
        guard let section = code.section(containing: address), depth < 4 else { return .unknown }
        func item(_ index: UInt64, ofArrayAt field: UInt64) -> Value {
            let slot = image.target(at: address &+ field).map { initialValue(at: $0 &+ 8 * index, size: 8) }
            return Value(form: slot?.address.map { literal(at: $0, depth: depth + 1) } ?? .unknown)
        }
        func indices(countedAt field: Int) -> Range<UInt64> {
            0..<min(
                image.memory(at: address).peek(UInt64.self, at: field) ?? 0, UInt64(Bounds.collectionItems >> depth))
        }
        switch section.name {
        case "__cfstring":
            return image.cfString(at: address).map { .text($0.text.shortened(to: Bounds.literalLength)) } ?? .unknown
        case "__objc_intobj":
            return image.memory(at: address).peek(Int64.self, at: 16).map { .integer(Int($0)) } ?? .unknown
        case "__objc_arrayobj": return .collection(indices(countedAt: 8).map { item($0, ofArrayAt: 16) })
        case "__objc_dictobj":
            return .collection(indices(countedAt: 16).flatMap { [item($0, ofArrayAt: 24), item($0, ofArrayAt: 32)] })
        default: return section.kind == .cStrings ? .text(image.literalText(at: address)) : .unknown
        }
    }
}

extension Image {
    fileprivate func literalText(at address: UInt64) -> String {
        memory(at: address).cString(at: 0, limit: Bounds.literalLength).string
    }
}
