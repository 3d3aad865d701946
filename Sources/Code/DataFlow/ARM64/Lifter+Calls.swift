// Calls. One is carried out as part of the runtime, inlined, or added to the graph.
extension Lifter {
    private static let ordinaryPorts: UInt16 = 0xff
    private static let directResults = 4

    /// Returns whether execution goes on after it.
    mutating func call(_ target: Operand, isAwaited: Bool = false) -> Bool {
        if let witness = valueWitness(target) {
            callValueWitness(witness)
            return true
        }
        switch resolve(target) {
        case .named(let callee): return callNamed(callee, isAwaited: isAwaited)
        case .local(let callee): return callLocal(callee, isAwaited: isAwaited)
        case .unknown:
            var call = newCall(.indirect)
            call.pointer = plain(Operand(offset: target.offset, node: target.node))
            addUntyped(call, isAwaited: isAwaited)
            return true
        }
    }

    func resolve(_ target: Operand) -> CodeMap.Target {
        target.address.map { code.target(at: $0, callees: callees) } ?? .unknown
    }

    private mutating func callLocal(_ callee: FunctionID, isAwaited: Bool) -> Bool {
        if code.isSwift, self[1].address != nil || self[2].address != nil,
            let witness = valueWitness(calledDirectly: callee)
        {
            callValueWitness(witness)
            return true
        }
        // Unoptimised code hands each view to a generic function of `ViewBuilder`, with its type.
        if code.isSwift, self[0].isStack, written & 0b10 != 0, let type = layout(describedBy: self[1]) {
            noteInstance(of: type, at: self[0])
        }
        if !isAwaited {
            switch helpers.kind(of: callee) {
            case .typeFromName:
                finishCall(returning: types.layout(namedBy: self[0].address, self[1].address).map(Operand.metadata))
                return true
            case .typeAccessor(let metadata):
                finishCall(returning: metadata)
                return true
            case .bookkeeping:
                finishCall(returning: .unknown)
                return true
            case .inlined(let flow) where canInline: return inline(flow, exit: .toInliner)
            case .ordinary where canInline && isMerged(callee):
                return inline(ControlFlow(code.range(of: callee), in: code), exit: .toInliner)
            case .inlined, .ordinary, .thunk: break
            }
        }
        addUntyped(newCall(.direct, target: callee), isAwaited: isAwaited)
        return true
    }

    /// It is the code behind this thunk, or it is given a function with no context beside it.
    func isMerged(_ callee: FunctionID) -> Bool {
        if case .thunk(callee) = helpers.kind(of: function) { return true }
        guard code.isSwift, callee != function, code.range(of: callee).count / 4 <= Bounds.inlinedForClosure,
            steps < Bounds.stepsPerFunction / 8
        else { return false }
        return (0..<Port.ordinaryCount).contains { register in
            let next = register + 1 < Port.ordinaryCount ? registers[register + 1] : .undefined
            return written >> register & 1 != 0 && registers[register].address.map(code.mayBeFunction) == true
                && (written >> (register + 1) & 1 == 0 || next.address != nil || next.isUndefined)
        }
    }

    var canInline: Bool { inlinedCalls.count < Bounds.inliningDepth && !inlinedCalls.contains(address) }

    mutating func inline(_ flow: ControlFlow, exit: Exit) -> Bool {
        let site = address
        inlinedCalls.append(site)
        let returns = run(flow, exit: exit)
        inlinedCalls.removeLast()
        address = site
        return returns
    }

    func newCall(_ kind: CallInstruction.Kind, target: Int32 = -1) -> CallInstruction {
        CallInstruction(
            kind: kind, target: target, block: block, function: function, address: address,
            outerAddress: inlinedCalls.first ?? address, inlinedAt: inlinedCalls.last ?? address)
    }

    /// Nothing says which registers the callee reads, so it gets all. Its own graph shows which of them matter.
    private mutating func addUntyped(_ call: CallInstruction, isAwaited: Bool) {
        var signature = Signature()
        signature.reads = Self.ordinaryPorts | 1 << Port.context | 1 << Port.overflow
        signature.writes = signature.reads & ~(1 << Port.overflow)
        signature.resultCount = isAwaited ? Port.ordinaryCount : Self.directResults
        let result = self[Register.indirectResult]
        let isSet = written >> 8 & 1 != 0 || result == Operand(node: firstParameter + NodeID(Port.indirectResult))
        if (call.kind == .direct && !isAwaited ? helpers.takesResultAddress(call.target) : nil) ?? isSet {
            signature.resultPort = Port.indirectResult
        }
        addCall(call, signature)
    }

    private mutating func callNamed(_ callee: CalleeID, isAwaited: Bool) -> Bool {
        var signature = callees.signature(of: callee)
        if let intrinsic = signature.intrinsic, let goesOn = perform(intrinsic, of: callee) { return goesOn }
        if signature.isView { noteViews(givenTo: signature) }
        if signature.guessesArguments {
            signature.reads &= UInt16(truncatingIfNeeded: written) | 1 | 1 << Port.overflow
        }
        guard signature.isRecorded else {
            findClosures(inRegisters: signature.argumentCount)
            if let port = signature.resultPort, registers[port].isStack, Frame.bounds.contains(registers[port].offset) {
                frame.remove(resultRange(at: registers[port].offset, size: signature.resultSize))
            }
            finishCall(returning: .unknown)
            for register in 0..<Self.directResults { registers[register] = .unknown }
            return true
        }
        addCall(newCall(.named, target: callee), signature)
        return true
    }

    mutating func send(_ selector: Operand, kind: CallInstruction.Kind) {
        guard let name = selector.address, name < Location.limit else {
            return addUntyped(newCall(.indirect), isAwaited: false)
        }
        let callee = callees.selector(at: name)
        if kind == .named, let intrinsic = callees.signature(of: callee).intrinsic,
            perform(intrinsic, of: callee) != nil
        {
            return
        }
        addCall(newCall(kind, target: callee), callees.signature(of: callee))
    }

    mutating func systemCall() {
        var signature = Signature()
        signature.reads = 0b11
        signature.resultCount = 2
        let saved = state
        // The number of the call comes first, as in `syscall`.
        (self[0], self[1]) = (self[16], self[0])
        addCall(newCall(.named, target: callees.systemCall), signature)
        for index in 2..<32 { registers[index] = saved.registers[index] }
    }

    mutating func addCall(_ call: CallInstruction, _ signature: Signature) {
        var call = call
        findClosures(inRegisters: 16 - (signature.reads & Self.ordinaryPorts).leadingZeroBitCount)
        if signature.isGeneric { call.typeSize = Int32(clamping: largestTypeArgument(from: signature.argumentCount)) }
        var ports: UInt16 = 0
        for port in 0..<Port.count where port != signature.resultPort {
            if let argument = argument(port, signature) { pass(argument, in: port, among: &ports) }
        }
        if let port = signature.resultPort, !registers[port].isUndefined {
            pass(initialised(registers[port], size: signature.resultSize), in: port, among: &ports)
        }
        append(call, ports: ports, resultCount: signature.resultCount)
    }

    /// If it did not say that it mutates, the lifter would be copied while its argument is worked out, graph and all.
    @inline(__always) private mutating func pass(_ argument: Operand, in port: Int, among ports: inout UInt16) {
        arguments[port] = argument
        ports |= 1 << port
    }

    private mutating func argument(_ port: Int, _ signature: Signature) -> Operand? {
        if port >= Port.firstFloat {
            let value = self[Self.register(of: port)]
            return callees.tracksFloats && value.isNode ? value : nil
        }
        guard signature.reads >> port & 1 != 0 else { return nil }
        if port == Port.overflow { return overflowArguments() }
        let value = self[Self.register(of: port)]
        guard value.isStack else { return value.isUndefined ? nil : plain(value) }
        return signature.writes >> port & 1 != 0 ? escaped(value) : lent(value)
    }

    /// The words at the top of the stack.
    private mutating func overflowArguments() -> Operand? {
        let start = self[Register.stackPointer].offset
        var end = start
        for cell in frame.cells[frame.position(of: start)...] {
            guard cell.offset < end + 8, cell.offset < start + 256, !cell.isCopy || start == 0 else { break }
            guard cell.offset == start || objects.nextStart(after: start) > cell.offset || start == 0 else { break }
            end = cell.end
        }
        guard end > start else { return nil }
        if start == 0, let only = frame.cells[frame.indices(in: 0..<end)].first, only.isCopy, only.end == end {
            return only.value
        }
        return temporary(of: start..<end)
    }

    private mutating func append(_ call: CallInstruction, ports: UInt16, resultCount: Int) {
        var call = call
        call.ports = ports
        call.firstArgument = Int32(truncatingIfNeeded: graph.operands.count)
        for port in 0..<Port.count where call.has(port) { graph.operands.append(arguments[port]) }
        call.firstResult = NodeID(truncatingIfNeeded: graph.nodes.count)
        if call.kind != .return {
            finishCall(returning: .undefined)
            for port in 0..<resultCount { addResult(port) }
            if callees.tracksFloats {
                for port in Port.firstFloat..<Port.firstFloat + Port.floatCount { addResult(port) }
            }
        }
        call.resultCount = NodeID(truncatingIfNeeded: graph.nodes.count) - call.firstResult
        graph.calls.append(call)
    }

    private mutating func addResult(_ port: Int) {
        let call = Int32(truncatingIfNeeded: graph.calls.count)
        self[Self.register(of: port)] = add(
            Node(kind: .result, detail: UInt8(port), first: call, site: site, function: function))
    }

    mutating func addReturn(count: Int) {
        findClosures(inRegisters: count)
        var ports: UInt16 = 0
        for port in 0..<count where !registers[port].isUndefined {
            pass(plain(registers[port]), in: port, among: &ports)
        }
        for port in Port.firstFloat..<Port.firstFloat + Port.floatCount where callees.tracksFloats {
            if self[Self.register(of: port)].isNode { pass(self[Self.register(of: port)], in: port, among: &ports) }
        }
        append(newCall(.return), ports: ports, resultCount: 0)
    }

    /// Forgets the registers that a callee need not keep.
    mutating func finishCall(returning result: Operand?) {
        forget(1..<18)
        forget(Int(Register.vector(0))..<Int(Register.vector(8)))
        self[0] = result ?? .unknown
        self[Register.flags] = .undefined
        // Swift clears this register before a call that may throw.
        if self[Register.error].number == 0, code.isSwift, written >> 21 & 1 != 0 { self[Register.error] = .unknown }
        written = 0
    }
}
