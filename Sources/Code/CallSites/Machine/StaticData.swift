import Bytes
import MachO
import Text

/// What one analysis has learnt about the image's own data.
struct StaticData {
    /// What the one-time initialiser of a Swift global stored, or else the calls that it made.
    private(set) var initialised: [UInt64: Word] = [:]
    private(set) var origins: [UInt64: Word] = [:]
    var isInitialising = false
    /// The globals whose addresses the running initialiser has passed on.
    var touched: [UInt64] = []
    /// Array literals, which lie among writable data and never change.
    var arrays: [UInt64] = []
    private var symbols: [UInt64: Word] = [:]
    private var constants: [Int32: Word] = [:]

    mutating func noteStore(_ word: Word, at address: UInt64, size: UInt64) {
        initialised[address] = isInitialising && size == 8 ? word : nil
    }

    /// Swift checks for exclusive access only to what can change.
    mutating func noteVariable(at address: UInt64) {
        for offset: UInt64 in [0, 8] { initialised[address &+ offset] = nil }
    }

    mutating func finishInitialising(madeBy calls: Word) {
        for address in touched where origins[address] == nil { origins[address] = calls }
    }

    /// One node for each, so that two loads of it are equal.
    mutating func symbol(_ name: ByteView, slot: UInt64, _ graph: inout ValueGraph) -> Word {
        let word = symbols[slot] ?? graph.make(.symbol(name, slot: slot))
        symbols[slot] = word
        return word
    }

    mutating func constant(_ name: ByteView, at symbol: Word, _ graph: inout ValueGraph) -> Word {
        let word = constants[symbol.node] ?? graph.make(.constant(name))
        constants[symbol.node] = word
        return word
    }
}

extension Section {
    fileprivate static let pointerSections: Set = [
        "__got", "__auth_got", "__la_symbol_ptr", "__objc_selrefs", "__objc_classrefs", "__objc_superrefs",
    ]

    var isReadOnly: Bool {
        segmentName == "__TEXT" || segmentName.ends(with: "_CONST") || name == "__const" || name == "__cfstring"
    }
}

extension Machine {
    /// A global whose address an initialiser passes on may be set by the callee.
    mutating func notePassedOn(_ pointer: Word) {
        guard statics.isInitialising, let address = pointer.number, let index = code.sectionIndex(containing: address),
            !code.sectionTraits[index].isReadOnly
        else { return }
        statics.touched.append(address)
    }

    mutating func loadStatic(_ address: UInt64, size: UInt64) -> Word {
        if size == 8, let word = statics.initialised[address] { return word }
        if let origin = statics.origins[address] { return origin.blurred }
        let image = code.image
        guard let index = code.sectionIndex(containing: address) else { return .unknown }
        let traits = code.sectionTraits[index]
        let isConstant = traits.isReadOnly || traits.holdsOnlyPointers || statics.arrays.contains { address &- $0 < 32 }
        if size == 8, traits.holdsOnlyPointers || (!traits.isText && image.mayBePointer(at: address)) {
            switch image.pointer(at: address) {
            case .symbol(let name): return statics.symbol(name, slot: address, &graph)
            // A writable pointer to a literal is a constant whose `const` was forgotten.
            case .address(let target): return isConstant || code.isLiteral(at: target) ? .number(target) : .unknown
            case nil: break
            }
        }
        guard isConstant, !image.sections[index].isZeroFill,
            let bytes = try? image.memory(at: address).slice(at: 0, count: Int(size))
        else { return .unknown }
        return .number(bytes.reversed().reduce(0) { $0 << 8 | UInt64($1) })
    }
}

struct SectionTraits {
    let isText: Bool
    let isReadOnly: Bool
    let holdsOnlyPointers: Bool
    let holdsLiterals: Bool

    init(_ section: Section) {
        (isText, isReadOnly) = (section.segmentName == "__TEXT", section.isReadOnly)
        holdsOnlyPointers = Section.pointerSections.contains(section.name)
        holdsLiterals = section.kind == .cStrings || section.name == "__cfstring"
    }
}

extension CodeMap {
    func sectionIndex(containing address: UInt64) -> Int? {
        sectionRanges.firstIndex { address &- $0.address < $0.size }
    }

    func isLiteral(at address: UInt64) -> Bool {
        sectionIndex(containing: address).map { sectionTraits[$0].holdsLiterals } ?? false
    }
}
