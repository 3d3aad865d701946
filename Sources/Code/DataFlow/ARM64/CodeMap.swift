import Bytes
import MachO
import Text

/// The layout of a slice: its functions, what each call target stands for, and which data is constant.
final class CodeMap {
    /// A section of instructions.
    struct Region {
        let range: Range<UInt64>
        let landmarks: Landmarks
    }

    enum Target {
        case local(FunctionID)
        case named(CalleeID)
        case unknown
    }

    let image: Image
    let regions: [Region]
    /// Of the functions, in order. A function's place here is its id.
    let starts: [UInt64]
    let end: UInt64
    let stubSections: [Section]
    let isSwift: Bool
    private let ends: [UInt64]
    private let text: ByteView
    private let textAddress: UInt64
    private let sections: SectionMap
    /// What has been called so far.
    @exclusivity(unchecked) private var targets = IntegerMap<Target>()

    /// Nil if there is no arm64 code to read.
    init?(_ image: Image) {
        guard image.header.isARM64, image.header.fileType != .object, image.encryptedRange == nil,
            let main = image.section(named: "__text"), main.address < Location.limit
        else { return nil }
        self.image = image
        text = image.contents(of: main)
        textAddress = main.address
        sections = SectionMap(image)
        let placed = image.sections.filter { $0.address < Location.limit }.sorted { $0.address < $1.address }
        stubSections = placed.filter { $0.kind == .stubs || $0.name == "__objc_stubs" }
        isSwift =
            image.sections.contains { $0.name.begins(with: "__swift") }
            || image.libraries.contains { $0.includes("libswift") }

        var regions: [Region] = []
        for section in placed where section.holdsFunctions && section.address >= regions.last?.range.upperBound ?? 0 {
            let bytes = image.contents(of: section)
            let range = section.address..<section.address + UInt64(bytes.count & ~3)
            if !range.isEmpty, section.address % 4 == 0 {
                regions.append(Region(range: range, landmarks: Landmarks(in: bytes)))
            }
        }
        let listed = image.functionStarts.filter { $0 % 4 == 0 }
        guard !listed.isEmpty || text.isEmpty else { return nil }
        var (starts, ends): ([UInt64], [UInt64]) = ([], [])
        for region in regions {
            let later = listed.filter { $0 > region.range.lowerBound && $0 < region.range.upperBound }
            starts += [region.range.lowerBound] + later
            ends += later + [region.range.upperBound]
        }
        self.regions = regions
        self.starts = starts
        self.ends = ends
        end = ends.last ?? 0
    }

    var instructionCount: Int { regions.reduce(0) { $0 + $1.range.count / 4 } }

    @inline(__always) func instruction(at address: UInt64) -> Instruction {
        let word = text.peek(UInt32.self, at: Int(truncatingIfNeeded: address &- textAddress))
        return Instruction(word: word ?? image.memory(at: address).peek(UInt32.self, at: 0) ?? 0)
    }

    func range(of function: FunctionID) -> Range<UInt64> { starts[Int(function)]..<ends[Int(function)] }

    func function(containing address: UInt64) -> FunctionID? {
        guard address < end, let index = starts.lastIndex(atMost: address), address < ends[index] else { return nil }
        return FunctionID(index)
    }

    func function(at start: UInt64) -> FunctionID? {
        function(containing: start).flatMap { starts[Int($0)] == start ? $0 : nil }
    }

    /// The pointer to an async function is the address of a record that begins with the distance to its code.
    func function(calledThrough address: UInt64) -> FunctionID? {
        guard let traits = sections.traits(at: address) else { return nil }
        if traits.holdsCode { return function(at: address) }
        guard isSwift, traits.mayHoldRecords, address % 8 == 0,
            let contextSize = image.memory(at: address).peek(UInt32.self, at: 4), contextSize % 16 == 0,
            (16..<1 << 20).contains(contextSize)
        else { return nil }
        return image.relativeTarget(at: address).flatMap(function(at:))
    }

    func mayBeFunction(_ address: UInt64) -> Bool {
        address < Location.limit && function(calledThrough: address) != nil
    }

    func mayHoldMetadata(_ address: UInt64) -> Bool { isSwift && sections.traits(at: address)?.mayHoldRecords == true }

    func isWritable(_ address: UInt64) -> Bool {
        address < Location.limit
            ? sections.traits(at: address)?.isConstant == false : Location.field(at: address) != nil
    }

    func section(containing address: UInt64) -> Section? { sections.index(at: address).map { image.sections[$0] } }

    func initialValue(at address: UInt64, size: Int, callees: CalleeTable) -> Operand {
        if let symbol = Location.importedSymbol(at: address) { return .address(Location.ofValue(inImport: symbol)) }
        guard let traits = sections.traits(at: address), !traits.isZeroFill else { return .unknown }
        let bytes = image.memory(at: address)
        guard bytes.count >= size else { return .unknown }
        var number: UInt64 = 0
        for index in (0..<size).reversed() { number = number << 8 | UInt64(bytes[index]) }
        if size == 8, traits.holdsOnlyPointers || (!traits.isText && image.mayBePointer(at: address)) {
            switch image.pointer(at: address) {
            case .symbol(let name): return .address(Location.ofImport(callees.symbol(name)))
            // The top byte of a pointer holds the flags of a Swift string.
            case .address(let target) where sections.index(at: (target & (Location.limit - 1)) &+ 32) != nil:
                return .address(target)
            case .address(let target) where sections.index(at: target) != nil: return .address(target)
            default: break
            }
        }
        return .number(Int64(bitPattern: number))
    }

    func target(at address: UInt64, callees: CalleeTable) -> Target {
        if let symbol = Location.importedSymbol(at: address) { return .named(symbol) }
        if let known = targets[address] { return known }
        let target =
            function(calledThrough: address).map(Target.local)
            ?? (stubSections.contains { $0.contains(address) } ? decodeStub(at: address, callees: callees) : .unknown)
        targets.insert(target, for: address)
        return target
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

    private func decodeStub(at start: UInt64, callees: CalleeTable) -> Target {
        guard let slots = stubSlots(at: start) else { return .unknown }
        if let selector = slots.selector {
            return image.target(at: selector).map { .named(callees.selector(at: $0)) } ?? .unknown
        }
        switch slots.symbol.flatMap(image.pointer) {
        case .symbol(let name): return .named(callees.symbol(name))
        case .address(let target): return function(at: target).map(Target.local) ?? .unknown
        case nil: return .unknown
        }
    }

    /// The targets of a function's direct calls and tail calls.
    func directCalls(in function: FunctionID) -> [UInt64] {
        let range = range(of: function).prefix(1 << 16)
        return stride(from: range.lowerBound, to: range.upperBound, by: 4).compactMap { address in
            let next = instruction(at: address)
            return next.isDirectBranch && !range.contains(next.branchTarget(at: address))
                ? next.branchTarget(at: address) : nil
        }
    }
}
