import Bytes
import MachO

/// The layout of a slice's code: its functions, and what each call target stands for.
final class CodeMap {
    let image: Image
    let watch: CodeWatch
    let text: ByteView
    let textAddress: UInt64
    let starts: [UInt64]
    let landmarks: Landmarks
    let stubSections: [Section]
    let sectionRanges: [(address: UInt64, size: UInt64)]
    let sectionTraits: [SectionTraits]
    private(set) var callees: [Callee] = []
    private var calleeByTarget: [UInt64: Int] = [:]
    private var flows: [UInt64: ControlFlow] = [:]
    private var purity: [UInt64: Bool] = [:]

    lazy var methods = MethodIndex(image, watch: watch)
    lazy var reachingSelectors = findReachingSelectors()

    /// Nil if there is no arm64 code to read.
    init?(_ image: Image, watch: CodeWatch) {
        guard image.header.isARM64, image.header.fileType != .object, image.encryptedRange == nil,
            let section = image.section(named: "__text"),
            section.address < 1 << 60
        else { return nil }
        (self.image, self.watch, text, textAddress) = (image, watch, image.contents(of: section), section.address)
        stubSections = image.sections.filter {
            ($0.kind == .stubs || $0.name == "__objc_stubs") && $0.address < 1 << 60
        }
        sectionRanges = image.sections.map { ($0.address, UInt64($0.size)) }
        sectionTraits = image.sections.map(SectionTraits.init)
        let range = textAddress..<textAddress + UInt64(text.count)
        starts = image.functionStarts.filter { range.contains($0) && $0 % 4 == 0 }
        guard !starts.isEmpty || text.isEmpty else { return nil }
        landmarks = Landmarks(in: text)
    }

    var textEnd: UInt64 { textAddress + UInt64(text.count) }

    @inline(__always) func instruction(at address: UInt64) -> Instruction {
        Instruction(word: text.peek(UInt32.self, at: Int(truncatingIfNeeded: address &- textAddress)) ?? 0)
    }

    func function(containing address: UInt64) -> Range<UInt64>? {
        guard address < textEnd, let index = starts.lastIndex(atMost: address) else { return nil }
        return starts[index]..<(index + 1 < starts.count ? starts[index + 1] : textEnd)
    }

    func function(at start: UInt64) -> Range<UInt64>? {
        function(containing: start).flatMap { $0.lowerBound == start ? $0 : nil }
    }

    func flow(of function: Range<UInt64>) -> ControlFlow {
        if let known = flows[function.lowerBound] { return known }
        let flow = ControlFlow(function, in: self)
        if function.count <= 1024 { flows[function.lowerBound] = flow }
        return flow
    }

    /// The callees are kept by index, since values refer to them.
    func callee(at target: UInt64) -> Int {
        remembered(target) {
            let isStub = stubSections.contains { $0.contains(target) }
            return (isStub ? decodeStub(at: target) : nil) ?? Callee(local: target)
        }
    }

    func resolve(_ target: UInt64) -> Callee {
        let index = callee(at: target)
        return callees[index]
    }

    func callee(selectorAt address: UInt64) -> Int {
        remembered(address) { Callee(selector: image.cString(at: address), watch: watch) }
    }

    /// `slot` is where the symbol's address is kept.
    func callee(symbol: ByteView, slot: UInt64) -> Int { remembered(slot) { Callee(symbol: symbol, watch: watch) } }

    private func remembered(_ key: UInt64, _ make: () -> Callee) -> Int {
        if let index = calleeByTarget[key] { return index }
        callees.append(make())
        calleeByTarget[key] = callees.count - 1
        return callees.count - 1
    }

    /// A stub loads a symbol's address and jumps there; a selector stub first loads a selector.
    func stubSlots(at start: UInt64) -> (symbol: UInt64?, selector: UInt64?, end: UInt64)? {
        let code = image.memory(at: start)
        var (page, symbol, selector): (UInt64, UInt64?, UInt64?) = (0, nil, nil)
        for index in 0..<6 {
            let address = start &+ UInt64(4 * index)
            let next = Instruction(word: code.peek(UInt32.self, at: 4 * index) ?? 0)
            if next.isPageAddress || next.isNearAddress {
                page = next.computedAddress(at: address)
            } else if next.isAddImmediate {
                page &+= next.pointerOffset
            } else if next.isPointerLoad || next.isLiteralPointerLoad {
                let slot = next.isPointerLoad ? page &+ next.pointerOffset : next.literalAddress(at: address)
                if next.rd == 1 { selector = slot } else { symbol = slot }
            } else if next.isRegisterBranch || next.isJump {
                return (symbol, selector, address &+ 4)
            } else if next.isTrap {
                return nil
            }
        }
        return nil
    }

    private func decodeStub(at start: UInt64) -> Callee? {
        guard let slots = stubSlots(at: start) else { return nil }
        if let selector = slots.selector {
            return Callee(selector: image.cString(at: image.target(at: selector)), watch: watch)
        }
        switch slots.symbol.flatMap(image.pointer) {
        case .symbol(let name): return Callee(symbol: name, watch: watch)
        case .address(let target): return Callee(local: target)
        case nil: return nil
        }
    }

    /// The targets of a function's direct calls and tail calls.
    func directCalls(in function: Range<UInt64>) -> [UInt64] {
        stride(from: function.lowerBound, to: min(function.upperBound, function.lowerBound + 1 << 16), by: 4).compactMap
        { address in
            let next = instruction(at: address)
            return next.isDirectBranch && !function.contains(next.branchTarget(at: address))
                ? next.branchTarget(at: address) : nil
        }
    }

    /// Whether a function only rearranges its arguments, as the specialised initialisers of `Data` do.
    func isPure(_ start: UInt64, depth: Int = 0) -> Bool {
        if let known = purity[start] { return known }
        guard depth < 5, let function = function(at: start), function.count <= 4096 else { return false }
        purity[start] = true
        let result = directCalls(in: function).allSatisfy { target in
            let callee = resolve(target)
            return callee.localAddress.map { isPure($0, depth: depth + 1) } ?? callee.isPlumbing
        }
        purity[start] = result
        return result
    }
}

/// What a call goes to.
struct Callee {
    private(set) var name = ByteView()
    private(set) var localAddress: UInt64?
    private(set) var isSelector = false
    private(set) var model: Model?
    /// An index into the watched APIs.
    private(set) var api: Int?

    init(local address: UInt64) { localAddress = address }

    init(symbol: ByteView, watch: CodeWatch) {
        (name, model) = (symbol.clamped(from: 1), Model.ofSymbols[symbol.clamped(from: 1)])
        api = watch.symbols[symbol].flatMap { watch.apis[$0].kind == .function ? $0 : nil }
    }

    init(selector: ByteView, watch: CodeWatch) {
        (name, isSelector, model, api) = (selector, true, Model.ofSelectors[selector], watch.selectors[selector])
    }

    var isSwift: Bool { localAddress != nil || name.matches("$s") }
    /// A Swift getter, or a method of URL that gives a new one.
    var onlyReads: Bool {
        let makesURL =
            name.matches("$s10Foundation3URLV")
            && (name.offset(ofText: "ingPath") ?? name.offset(ofText: "ingLast")) != nil
        return makesURL || (name.matches("$s") && name.matches("vg", at: name.count - 2))
    }
    var isPlumbing: Bool { !isSelector && Model.plumbing[name] != nil }
}
