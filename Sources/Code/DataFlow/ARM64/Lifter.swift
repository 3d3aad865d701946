/// Builds the SSA graph of one function. Registers and stack slots become values, and only the heap stays memory.
///
/// Each loop is first lifted on the assumption that nothing changes in it. What then did change gets a phi at the
/// loop's head, and the function is lifted again.
struct Lifter {
    /// What is carried from one block to the next.
    struct State {
        var registers: [Operand]
        var frame: Frame
        /// The registers that were set since the last call.
        var written: UInt64
    }

    /// Where a `ret` goes.
    enum Exit {
        case toCaller
        /// Into the function that this one is inlined in.
        case toInliner
    }

    let code: CodeMap
    let helpers: Helpers
    let types: TypeTable
    let callees: CalleeTable
    var graph = Graph()
    private var decoder = Decoder()
    private var pruner = Pruner()

    let registers = ByteIndexed(repeating: Operand.undefined)
    /// Of the call that is being added, by port.
    let arguments = ByteIndexed(repeating: Operand.unknown)
    var frame = Frame()
    var written: UInt64 = 0
    var objects = StackObjects()

    var function: FunctionID = 0
    var firstParameter: NodeID = 0
    var block: Int32 = 0
    var blockCount: Int32 = 0
    /// Of the instruction that is being lifted.
    var address: UInt64 = 0
    /// The calls that are being inlined, the outermost first.
    var inlinedCalls: [UInt64] = []
    var mergeCount: UInt32 = 0
    var steps = 0
    var variations: [UInt64: Variation] = [:]
    var isStable = true
    /// The places in the frame at which a function's address was stored since the last call.
    var storedFunctions: [Int64] = []
    /// The functions that were made into closures.
    var closures: Set<FunctionID> = []
    var suspensions = Suspensions()

    init(_ helpers: Helpers) {
        self.helpers = helpers
        code = helpers.code
        types = helpers.types
        callees = helpers.callees
    }

    var isExhausted: Bool { steps > Bounds.stepsPerFunction }

    /// Leaves the function without a graph where a bound is hit.
    mutating func lift(_ function: FunctionID) {
        self.function = function
        steps = 0
        if !variations.isEmpty { variations = [:] }
        let range = code.range(of: function)
        guard range.count / 4 <= Bounds.stepsPerFunction else { return }
        let flow = ControlFlow(range, in: code)
        objects = StackObjects(in: range, of: code)
        let mark = graph.mark
        for _ in 0..<Bounds.liftingPasses where !isExhausted {
            enter(at: range.lowerBound)
            _ = run(flow, exit: .toCaller)
            resumeSuspensions()
            if isStable, !isExhausted {
                findClosures(inStoresFrom: mark.stores)
                pruner.prune(&graph, since: mark)
                graph.finish(function, since: mark, blockCount: blockCount)
                for part in suspensions.parts where graph.functions[Int(part)].state == .notLifted {
                    graph.functions[Int(part)].state = .continuation
                }
                return
            }
            graph.discard(since: mark)
        }
    }

    private mutating func enter(at start: UInt64) {
        address = start
        block = 0
        blockCount = 1
        isStable = true
        written = 0
        storedFunctions.removeAll(keepingCapacity: true)
        if !closures.isEmpty { closures = [] }
        suspensions = Suspensions()
        frame = Frame()
        forget(0..<Register.count)
        self[Register.zero] = .number(0)
        self[Register.stackPointer] = .stack(0)
        self[Register.asyncContext] = .stack(Frame.asyncFrame)
        self[Register.taskStack] = .stack(Frame.taskStack)
        firstParameter = NodeID(truncatingIfNeeded: graph.nodes.count)
        for port in 0..<Port.count {
            let parameter = add(Node(kind: .parameter, detail: UInt8(port), site: site, function: function))
            if port == Port.overflow {
                frame.store(Frame.Cell(offset: 0, value: parameter, length: Int32(Bounds.stackObject), isCopy: true))
            } else if port < Port.firstFloat || callees.tracksFloats {
                self[Self.register(of: port)] = parameter
            }
        }
        frame.store(Frame.Cell(offset: Frame.asyncFrame + 8, value: .callerContinuation, length: 8))
        if let receiver = types.classObject(receivedBy: start) { self[0] = .address(receiver) }
    }

    static func register(of port: Int) -> UInt8 {
        if port >= Port.firstFloat { return Register.vector(port - Port.firstFloat) }
        return port == Port.context ? Register.context : UInt8(port)
    }

    @inline(__always) subscript(register: UInt8) -> Operand {
        get { registers[register] }
        set { registers[register] = newValue }
    }

    @inline(__always) mutating func forget(_ range: Range<Int>) {
        for register in range { registers[register] = .undefined }
    }

    var site: UInt32 { UInt32(truncatingIfNeeded: address) }

    @inline(__always) mutating func add(_ node: Node) -> Operand {
        graph.nodes.append(node)
        return Operand(node: NodeID(truncatingIfNeeded: graph.nodes.count &- 1))
    }

    mutating func add(_ kind: Node.Kind, detail: UInt8 = 0, size: Int32 = 0, _ first: Operand, _ second: Operand? = nil)
        -> Operand
    {
        let start = Int32(truncatingIfNeeded: graph.operands.count)
        graph.operands.append(first)
        if let second { graph.operands.append(second) }
        return add(Node(kind: kind, detail: detail, size: size, first: start, site: site, function: function))
    }

    var state: State {
        State(registers: registers.prefix(UInt8(Register.carriedCount)), frame: frame, written: written)
    }

    mutating func restore(_ state: consuming State) {
        registers.replacePrefix(with: state.registers)
        forget(Int(Register.firstVector)..<Register.count)
        written = state.written
        frame = state.frame
    }

    mutating func execute(_ current: ControlFlow.Block, exit: Exit) -> Ending {
        steps += Int(current.end - current.start) / 4 + frame.cells.count / 16
        for instruction in stride(from: current.start, to: current.end, by: 4) {
            address = instruction
            decoder.decode(code.instruction(at: instruction), at: instruction)
            for index in 0..<decoder.count {
                let operation = decoder[index]
                switch operation.kind {
                case .call, .callRegister:
                    guard call(target(of: operation)) else { return .stops }
                case .jump, .jumpRegister:
                    return current.successors.isEmpty ? tailCall(target(of: operation), exit: exit) : .goesOn
                case .branch: return .branches(on: self[operation.first], jumpsIf: operation.size != 0)
                case .return: return leave(exit)
                case .trap: return .stops
                case .systemCall: systemCall()
                default: perform(operation)
                }
            }
        }
        return .goesOn
    }

    private mutating func target(of operation: MicroOp) -> Operand {
        operation.first == Register.none ? .address(UInt64(bitPattern: operation.immediate)) : read(operation.first)
    }

    mutating func leave(_ exit: Exit) -> Ending {
        guard exit == .toCaller else { return .returned }
        addReturn(count: 4)
        return .stops
    }

    /// x8 is an argument only if nothing but a spill read it after it was set, as it is also the first scratch register.
    @inline(__always) mutating func read(_ register: UInt8) -> Operand {
        if register == Register.indirectResult { written &= ~(1 << 8) }
        return self[register]
    }

    @inline(__always) private mutating func write(_ value: Operand, to register: UInt8, size: UInt8 = 8) {
        guard register != Register.zero else { return }
        if register == Register.stackPointer { return moveStackPointer(to: value) }
        self[register] = size == 4 && value.node == Operand.numberNode ? .number(value.offset & 0xffff_ffff) : value
        if register < 32 { written |= 1 &<< UInt64(register) }
    }

    @inline(__always) private mutating func perform(_ operation: MicroOp) {
        let (destination, immediate) = (operation.destination, operation.immediate)
        switch operation.kind {
        case .number: write(.number(immediate), to: destination)
        case .address: write(.address(UInt64(bitPattern: immediate)), to: destination)
        case .move: write(read(operation.first), to: destination, size: operation.size)
        case .clobber: write(.unknown, to: destination)
        case .insert:
            let position = Int64(operation.size)
            let number = self[destination].number.map { $0 & ~(0xffff &<< position) | immediate &<< position }
            write(number.map(Operand.number) ?? self[destination], to: destination)
        case .compute(let kind):
            let second = operation.second == Register.none ? .number(immediate) : read(operation.second)
            let result = compute(kind, read(operation.first), second, size: Int(operation.size))
            write(result, to: destination, size: operation.size)
        case .load: write(load(read(operation.first), plus: immediate, size: Int(operation.size)), to: destination)
        case .store: store(self[destination], at: read(operation.first).advanced(by: immediate), size: operation.size)
        case .condition: write(condition(code: operation.size), to: destination)
        case .select:
            let result = select(read(operation.first), read(operation.second), if: self[Register.scratch])
            write(result, to: destination, size: operation.size)
        default: break
        }
    }
}
