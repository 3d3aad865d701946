import Bytes
import MachO

/// Runs a function on what is known, along all of its paths at once.
struct Machine {
    struct State {
        /// x0 to x30, the stack pointer, and the flags.
        var registers = [Word](repeating: .unknown, count: 33)
        var memory = Memory()
        /// The registers written since the last call, which are taken for the next call's arguments.
        var written: UInt32 = 0
        /// The last test on the way here, as an index into `conditions`.
        var condition = 0
    }

    struct LoggedCall {
        /// Nil for a call through a pointer.
        let callee: Int?
        let address: UInt64
        /// The calls that were followed to get here, the outermost first.
        let chain: [UInt64]
        let condition: Int
        var node: Int32 = 0
    }

    /// A call of a watched API.
    struct Record {
        let api: Int
        let call: Int
        let receiver: Word
        let arguments: [Word]
    }

    static let stackPointer = 31
    static let flags = 32
    /// How many instructions may be run for one function, with all that it calls.
    static let stepBudget = 200_000
    private static let mostPasses = 5

    let code: CodeMap
    var graph = ValueGraph()
    var state = State()
    /// Both halves of each vector register. They are followed only within a block.
    var vectors = [Word](repeating: .unknown, count: 64)
    var knownVectors: UInt32 = 0
    var conditions: [(parent: Int, tested: Word)] = []
    var log: [LoggedCall] = []
    var records: [Record] = []
    var chain: [UInt64] = []
    var statics = StaticData()
    /// Functions to follow calls into, whatever their size.
    var followed: Set<UInt64> = []
    private(set) var steps = 0
    private var mergeCount = 0

    init(_ code: CodeMap) { self.code = code }

    var isExhausted: Bool { steps > Self.stepBudget }

    /// Returns the state in which the function returns, if it does.
    mutating func analyse(_ function: Range<UInt64>) -> State? {
        reset()
        return run(function)
    }

    /// Runs one block, knowing nothing of what came before it.
    mutating func glance(at block: ControlFlow.Block, of function: Range<UInt64>) {
        reset()
        steps = Int(block.end - block.start) / 4
        var exit: State?
        _ = leave(block, of: function, exit: &exit)
    }

    private mutating func reset() {
        graph.reset()
        (log, records, chain, statics, steps) = ([], [], [], StaticData(), 0)
        conditions = [(0, .unknown)]
        state = State()
        for register in 0..<29 { state.registers[register] = graph.make(.parameter) }
        state.registers[Self.stackPointer] = graph.make(.memory)
    }

    mutating func newMerge() -> Int {
        mergeCount += 1
        return mergeCount
    }

    /// What changes on the way round a loop.
    private struct Variation {
        var registers: UInt64 = 0
        var cells: Set<UInt64> = []
    }

    /// Each loop is run on the assumption that nothing changes in it. What then did change is made unknown, and the
    /// function is run again.
    mutating func run(_ function: Range<UInt64>) -> State? {
        let flow = code.flow(of: function)
        let (entry, recordCount) = (state, records.count)
        var variations: [Int: Variation] = [:]
        for pass in 0...Self.mostPasses {
            records.removeLast(records.count - recordCount)
            var incoming = [State?](repeating: nil, count: flow.blocks.count)
            var assumed: [Int: State] = [:]
            var exit: State?
            var isStable = true
            incoming[0] = entry
            for index in flow.order {
                let block = flow.blocks[index]
                if let start = incoming[index].take() {
                    state = start
                } else if block.isRoot, chain.isEmpty {
                    state = handlerState()
                } else {
                    continue
                }
                if block.isLoopHeader {
                    widen(variations[index] ?? Variation(), entirely: pass == Self.mostPasses)
                    assumed[index] = state
                }
                steps += Int(block.end - block.start) / 4 + state.memory.cells.count / 8
                guard !isExhausted else { return nil }
                let ways = leave(block, of: function, exit: &exit)
                let condition = state.condition
                for way in (ways.taken == nil ? 0 : -1)..<(ways.goesOn ? block.others.count : 0) {
                    let successor = way < 0 ? ways.taken ?? 0 : block.others[way]
                    if let tested = ways.tested {
                        conditions.append((condition, tested))
                        state.condition = conditions.count - 1
                    }
                    if flow.blocks[successor].rank > block.rank {
                        incoming[successor] = merged(incoming[successor].take(), state)
                    } else if let assumption = assumed[successor], !isHandlerExit(block, to: successor, flow) {
                        isStable =
                            !noteChanges(from: assumption, in: &variations[successor, default: Variation()]) && isStable
                    }
                }
            }
            if isStable || pass == Self.mostPasses { return exit }
        }
        return nil
    }

    private func isHandlerExit(_ block: ControlFlow.Block, to successor: Int, _ flow: ControlFlow) -> Bool {
        block.rank >= flow.firstHandlerRank && flow.blocks[successor].rank < flow.firstHandlerRank
    }

    private mutating func handlerState() -> State {
        var blank = State()
        blank.registers[Self.stackPointer] = graph.make(.memory)
        conditions.append((0, .unknown))
        blank.condition = conditions.count - 1
        return blank
    }

    /// Where control can go from a block.
    private struct Ways {
        var taken: Int?
        /// To the block's other successors.
        var goesOn = false
        /// What decides between them, if that is not known.
        var tested: Word?
    }

    private mutating func leave(_ block: ControlFlow.Block, of function: Range<UInt64>, exit: inout State?) -> Ways {
        knownVectors = 0
        for address in stride(from: block.start, to: block.end, by: 4) {
            let next = code.instruction(at: address)
            guard next.matches(0x1c00_0000, 0x1400_0000) else {
                execute(next, at: address)
                continue
            }
            let isTailCall =
                next.isJump
                ? !function.contains(next.branchTarget(at: address))
                : next.isRegisterBranch && next.bits(21, 3) == 0 && block.others.isEmpty
            if isTailCall || next.isRegisterCall || (next.isDirectBranch && !next.isJump) {
                guard call(next, at: address) else { return Ways() }
            } else if next.isSystemCall {
                systemCall(at: address)
            } else if next.matches(0xfff0_0000, 0xd530_0000) {
                write(.unknown, to: next.rd)
            } else if next.conditionalTarget(at: address) != nil {
                return branch(next, from: block)
            }
            if isTailCall || next.isReturn {
                exit = merged(exit.take(), state)
                return Ways()
            }
        }
        return Ways(goesOn: true)
    }

    private mutating func branch(_ next: Instruction, from block: ControlFlow.Block) -> Ways {
        let isOnFlags = next.matches(0xff00_0000, 0x5400_0000)
        let tested = isOnFlags ? state.registers[Self.flags] : read(next.rd, is64Bit: next.bit(25) || next.is64Bit)
        var isTaken: Bool?
        if let value = tested.number {
            let isSet = next.bit(25) ? value >> UInt64(next.bits(31, 1) << 5 | next.bits(19, 5)) & 1 != 0 : value != 0
            isTaken = isOnFlags ? Self.holds(condition: next.bits(0, 4), flags: value) : isSet == next.bit(24)
        }
        return Ways(
            taken: isTaken != false ? block.taken : nil, goesOn: isTaken != true, tested: isTaken == nil ? tested : nil)
    }

    private mutating func merged(_ existing: consuming State?, _ other: State) -> State {
        guard var result = existing.take() else { return other }
        let merge = newMerge()
        for register in result.registers.indices where result.registers[register] != other.registers[register] {
            result.registers[register] = graph.join(result.registers[register], other.registers[register], merge: merge)
        }
        result.memory.merge(other.memory) { graph.join($0, $1, merge: merge) }
        result.written |= other.written
        // Only the tests that both paths share still apply.
        var theirs = other.condition
        while result.condition != theirs {
            if result.condition > theirs {
                result.condition = conditions[result.condition].parent
            } else {
                theirs = conditions[theirs].parent
            }
        }
        return result
    }

    private mutating func widen(_ variation: Variation, entirely: Bool) {
        for register in state.registers.indices
        where variation.registers >> register & 1 != 0 || (entirely && register != Self.stackPointer) {
            let first = state.registers[register]
            if graph.isMemory(first) {
                state.registers[register].kind = .interior
            } else {
                state.registers[register] = first.node == 0 ? .unknown : graph.make(.opaque, [first]).blurred
            }
        }
        if entirely { state.memory = Memory() } else { state.memory.remove(keys: variation.cells) }
    }

    /// Returns whether anything is new.
    private func noteChanges(from assumed: State, in variation: inout Variation) -> Bool {
        let before = (variation.registers, variation.cells.count)
        for register in assumed.registers.indices where assumed.registers[register] != state.registers[register] {
            if assumed.registers[register] != .unknown { variation.registers |= 1 << register }
        }
        if assumed.memory.cells != state.memory.cells {
            let current = Dictionary(state.memory.cells.map { ($0.key, $0) }) { first, _ in first }
            variation.cells.formUnion(assumed.memory.cells.filter { current[$0.key] != $0 }.map(\.key))
        }
        return before != (variation.registers, variation.cells.count)
    }

    /// Register 31 is zero here.
    @inline(__always) func read(_ register: Int, is64Bit: Bool = true) -> Word {
        guard register != 31 else { return .number(0) }
        let word = state.registers[register]
        return is64Bit || word.kind != .number ? word : .number(word.bits & 0xffff_ffff)
    }

    /// Register 31 is the stack pointer only where the instruction says so.
    @inline(__always) mutating func write(
        _ word: Word, to register: Int, is64Bit: Bool = true, allowsStack: Bool = false
    ) {
        guard register != 31 || allowsStack else { return }
        state.registers[register] = is64Bit || word.kind != .number ? word : .number(word.bits & 0xffff_ffff)
        state.written |= 1 &<< UInt32(truncatingIfNeeded: register)
    }
}
