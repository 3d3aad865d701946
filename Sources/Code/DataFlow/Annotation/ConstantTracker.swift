import Bytes

/// Follows the constants in registers down a run of instructions, in the order in which they are written.
struct ConstantTracker {
    enum Content: Equatable {
        case unknown
        case number(UInt64)
        /// The result of `adrp`.
        case page(UInt64)
        case address(UInt64)
        /// What was loaded from this address.
        case slot(UInt64)
    }

    enum Reference {
        case address(UInt64)
        case slot(UInt64)
        case constant(AnnotatedCode.Note?)
        /// With the slots from which its first two arguments were loaded.
        case call(Content, receiverSlot: UInt64?, selectorSlot: UInt64?)
    }

    /// What is known of one instruction.
    struct Step {
        var reference: Reference?
        var spellsData = false
        /// The instruction whose result this one works on.
        fileprivate var previous: Int?
        /// The number that it leaves, unless a later instruction adds to that.
        fileprivate var number: UInt64?
    }

    private struct Held {
        var content = Content.unknown
        /// The instruction that finished it.
        var step: Int?

        var number: UInt64? { if case .number(let number) = content { number } else { nil } }
        var slot: UInt64? { if case .slot(let slot) = content { slot } else { nil } }
        var address: UInt64? {
            switch content {
            case .page(let address), .address(let address): address
            default: nil
            }
        }
    }

    /// A Swift string sets this bit in a pointer that lies 32 bytes before its text.
    private static let literalFlag: UInt64 = 1 << 63
    private static let lastScratchRegister = 18

    private(set) var steps: [Step] = []
    private let code: CodeMap
    private var registers = [Held](repeating: Held(), count: Register.count)
    private var lastStore: (base: UInt8, offset: Int64, value: Held)?

    init(code: CodeMap) { self.code = code }

    private var current: Int { steps.count - 1 }

    mutating func run(over range: Range<UInt64>, with decoder: inout Decoder) {
        steps.reserveCapacity(range.count / 4)
        for address in stride(from: range.lowerBound, to: range.upperBound, by: 4) {
            let instruction = code.instruction(at: address)
            steps.append(Step())
            decoder.decode(instruction, at: address)
            for index in 0..<decoder.count { perform(decoder[index], of: instruction) }
        }
        findShortStrings()
        for index in steps.indices where steps[index].spellsData && steps[index].reference == nil {
            steps[index].reference = steps[index].number.map { .constant(Self.note(forLone: $0)) }
        }
    }

    private subscript(register: UInt8) -> Held {
        get {
            register == Register.zero
                ? Held(content: .number(0)) : register < registers.count ? registers[Int(register)] : Held()
        }
        set { if register < registers.count { registers[Int(register)] = newValue } }
    }

    private mutating func perform(_ operation: MicroOp, of instruction: Instruction) {
        let (destination, immediate) = (operation.destination, UInt64(bitPattern: operation.immediate))
        switch operation.kind {
        case .number:
            define(destination, as: immediate, from: nil)
            let part = instruction.bits(5, 16)
            if UInt8(part >> 8).isPrintable, UInt8(part & 0xff).isPrintable { markData(upTo: current) }
        case .insert:
            let (old, position) = (self[destination], UInt64(operation.size))
            let number = old.number.map { $0 & ~(0xffff &<< position) | immediate &<< position }
            define(destination, as: number, from: number == nil ? nil : old.step)
            // The length of a Swift literal, with its flags, gives nothing away.
            if number.map({ $0 >> 32 }) != 0xd000_0000 { markData(upTo: current) }
        case .address:
            self[destination] = Held(content: instruction.isPageAddress ? .page(immediate) : .address(immediate))
            if instruction.isNearAddress { refer(to: immediate, in: destination) }
        case .move:
            var held = self[operation.first]
            if operation.size == 4 { held.content = held.number.map { .number($0 & 0xffff_ffff) } ?? .unknown }
            self[destination] = held
        case .compute(let kind): compute(kind, operation)
        case .load:
            let slot = self[operation.first].address.map { $0 &+ immediate }
            self[destination] = Held(content: slot.map(Content.slot) ?? .unknown)
            if let slot, steps[current].reference == nil { steps[current].reference = .slot(slot) }
        case .store: store(operation)
        case .call, .callRegister, .jump, .jumpRegister, .return, .trap: leave(operation)
        case .branch: findShortStrings()
        case .clobber, .condition, .select: self[destination] = Held()
        case .systemCall: self[0] = Held()
        }
    }

    private mutating func define(_ register: UInt8, as number: UInt64?, from previous: Int?) {
        self[register] = Held(content: number.map(Content.number) ?? .unknown, step: current)
        steps[current].number = number
        guard let previous, previous < current else { return }
        steps[current].previous = previous
        steps[previous].number = nil
    }

    private mutating func refer(to address: UInt64, in register: UInt8) {
        self[register] = Held(content: .address(address), step: current)
        steps[current].reference = .address(address)
    }

    private mutating func compute(_ kind: Operation, _ operation: MicroOp) {
        let first = self[operation.first]
        let second =
            operation.second == Register.none ? UInt64(bitPattern: operation.immediate) : self[operation.second].number
        self[operation.destination] = Held()
        guard let second, let base = first.number ?? first.address, operation.destination < Register.flags,
            let result = kind.apply(Int64(bitPattern: base), Int64(bitPattern: second)).map(UInt64.init(bitPattern:))
        else { return }
        switch (first.content, kind) {
        case (.number, _):
            // The compiler makes a string of another that differs little from it.
            let isDerived = first.step.map { steps[$0].spellsData } ?? false
            let number = operation.size == 4 ? result & 0xffff_ffff : result
            define(operation.destination, as: number, from: isDerived ? nil : first.step)
            if isDerived { markData(upTo: current) }
        case (.page, .add): refer(to: result, in: operation.destination)
        case (.address, .or) where second == Self.literalFlag:
            // Where the 32 bytes were taken off at link time, the address only seemed to be that of another string.
            if let step = first.step { steps[step].reference = .address(base &+ 32) }
        case (.address, .add), (.address, .subtract): self[operation.destination] = Held(content: .address(result))
        default: break
        }
    }

    private mutating func store(_ operation: MicroOp) {
        let value = self[operation.destination]
        // The bytes of a key may be stored one by one.
        if operation.size < 4, let step = value.step, let number = value.number, number > 1 {
            markData(upTo: step)
            steps[step].number = nil
        }
        if let last = lastStore, last.base == operation.first {
            if last.offset &+ 8 == operation.immediate { noteShortString(last.value, value) }
            if last.offset &- 8 == operation.immediate { noteShortString(value, last.value) }
        }
        lastStore = (operation.first, operation.immediate, value)
    }

    private mutating func leave(_ operation: MicroOp) {
        findShortStrings()
        if operation.kind != .return, operation.kind != .trap {
            let isDirect = operation.first == Register.none
            let target = isDirect ? .address(UInt64(bitPattern: operation.immediate)) : self[operation.first].content
            steps[current].reference = .call(target, receiverSlot: self[0].slot, selectorSlot: self[1].slot)
        }
        // What follows a jump is reached from elsewhere, with other registers.
        let returns = operation.kind == .call || operation.kind == .callRegister
        for index in 0...(returns ? Self.lastScratchRegister : Int(Register.stackPointer)) { registers[index] = Held() }
        for index in Int(Register.firstVector)..<registers.count { registers[index] = Held() }
        lastStore = nil
    }

    private mutating func findShortStrings() {
        for high in 1..<Int(Register.framePointer) where registers[high].number ?? 0 >= 0xa0 << 56 {
            noteShortString(registers[high - 1], registers[high])
        }
    }

    private mutating func noteShortString(_ low: Held, _ high: Held) {
        guard let first = low.number, let second = high.number, let text = ShortString.text(first, second) else {
            return
        }
        let parts = [low.step, high.step].compactMap { $0 }
        for part in parts {
            if !text.isEmpty { markData(upTo: part) }
            steps[part].number = nil
        }
        // The low word has the first characters, and the high word may serve several strings.
        if let step = text.utf8.count > 8 ? parts.max() : parts.first { steps[step].reference = .constant(.text(text)) }
    }

    private mutating func markData(upTo last: Int) {
        var next: Int? = last
        while let index = next, !steps[index].spellsData {
            steps[index].spellsData = true
            next = steps[index].previous
        }
    }

    /// For a word that is no half of a known string. It may still be a piece of one.
    private static func note(forLone number: UInt64) -> AnnotatedCode.Note? {
        let isHighWord = number >> 60 == 0xe || number >> 60 == 0xa
        let bytes = (0..<(isHighWord ? 7 : 8)).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
        let text = bytes.prefix(while: \.isPrintable)
        let isText = bytes.dropFirst(text.count).allSatisfy { $0 == 0 }
        if isText, text.count >= 4 { return .piece(String(decoding: text, as: UTF8.self)) }
        return isHighWord ? nil : .number(number)
    }
}
