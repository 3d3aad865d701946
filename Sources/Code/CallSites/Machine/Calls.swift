import Bytes
import MachO

// What happens at a call: it is modelled, followed, or taken for a black box.
extension Machine {
    /// Thunks, accessors and outlined code are this short, in bytes.
    static let largestHelper: UInt64 = 256
    private static let deepestHelper = 3
    private static let deepestChain = 6

    /// Returns whether execution goes on after it.
    mutating func call(_ next: Instruction, at address: UInt64) -> Bool {
        knownVectors = 0
        let target = next.isDirectBranch ? .number(next.branchTarget(at: address)) : state.registers[next.rn]
        if target.kind == .witness { return callWitness(offset: target.bits) }
        var index = target.number.map(code.callee(at:))
        if target.kind == .exact, target.bits == 0, case .symbol(let name, let slot) = graph[target].shape {
            index = code.callee(symbol: name, slot: slot)
        }
        if let known = index, case .messageSend = code.callees[known].model {
            index = state.registers[1].number.map(code.callee(selectorAt:))
        }
        let callee = index.map { code.callees[$0] }
        if let callee, let outcome = follow(callee, from: address) { return outcome }
        if let model = callee?.model, callee?.api == nil,
            let outcome = applyRuntime(model, name: callee?.name, at: address)
        {
            return outcome
        }

        log.append(LoggedCall(callee: index, address: address, chain: chain, condition: state.condition))
        let entry = log.count - 1
        if let api = callee?.api { record(api, call: entry, isMessage: callee?.isSelector == true) }
        if case .instantiate = callee?.model, case .symbol(let name, _) = graph[state.registers[0]].shape,
            let api = code.watch.symbols[name], !code.watch.apis[api].isPassive
        {
            record(api, call: entry, isMessage: true)
        }
        let result = callee?.model.flatMap { applyLibrary($0, call: entry) } ?? callBlackBox(callee, call: entry)
        log[entry].node = result.node
        returning(result, second: result)
        return true
    }

    mutating func systemCall(at address: UInt64) {
        log.append(LoggedCall(callee: nil, address: address, chain: chain, condition: state.condition))
        if let api = code.watch.systemCall { record(api, call: log.count - 1, isMessage: false) }
        write(.unknown, to: 0)
        write(.unknown, to: 1)
        state.registers[Self.flags] = .unknown
    }

    private mutating func record(_ api: Int, call: Int, isMessage: Bool) {
        let arguments = code.watch.apis[api].parameters.map { argument($0.register, $0.passing) }
        records.append(
            Record(api: api, call: call, receiver: isMessage ? state.registers[0] : .unknown, arguments: arguments))
    }

    mutating func returning(_ first: Word, second: Word = .unknown) {
        for register in 2...17 { state.registers[register] = .unknown }
        (state.registers[0], state.registers[1]) = (first, second)
        state.registers[Self.flags] = .unknown
        state.written = 0
    }

    /// Runs the binary's own function in place. Nil if it is not worth that.
    private mutating func follow(_ callee: Callee, from address: UInt64) -> Bool? {
        let method =
            callee.isSelector && !followed.isEmpty
            ? code.methods.soleImplementation(of: callee.name, in: code.image) : nil
        guard let start = callee.localAddress ?? method, let function = code.function(at: start) else { return nil }
        if !followed.contains(start) {
            guard !callee.isSelector, function.count <= Self.largestHelper, chain.count < Self.deepestHelper,
                steps < Self.stepBudget / 2,
                !code.flow(of: function).hasLoops, convertedConstant(by: start) == nil
            else { return nil }
        }
        return enter(function, from: address)
    }

    mutating func enter(_ function: Range<UInt64>, from address: UInt64) -> Bool? {
        guard chain.count < Self.deepestChain, !chain.contains(address) else { return nil }
        let before = state
        chain.append(address)
        defer { chain.removeLast() }
        guard let exit = run(function) else {
            state = before
            return nil
        }
        state = exit
        state.condition = before.condition
        // Outlined code is a piece of its caller, and keeps to no convention.
        guard function.count > 48 else { return true }
        for register in [19, 20, 22, 23, 24, 25, 26, 27, 28, 29, Self.stackPointer] {
            state.registers[register] = before.registers[register]
        }
        state.written = 0
        return true
    }

    /// The registers that hold a call's arguments.
    private func argumentRegisters(of callee: Callee?) -> UInt32 {
        if let callee, callee.isSelector { return (1 << UInt32(min(callee.name.count { $0.is(":") }, 6) + 2) - 1) & ~2 }
        let changesString = callee?.name.matches("$sS") == true && graph.isMemory(state.registers[20])
        let swift: UInt32 = callee?.isSwift == false ? 0 : 1 << 20
        return state.written & (0xff | swift) | 1 | (changesString ? swift : 0)
    }

    private mutating func callBlackBox(_ callee: Callee?, call: Int) -> Word {
        if let start = callee?.localAddress, let constant = convertedConstant(by: start) {
            return graph.make(.computed, [constant], call: call)
        }
        let mask = argumentRegisters(of: callee)
        var inputs: [Word] = []
        inputs.reserveCapacity(10)
        for register in RegisterSet(bits: mask) { inputs.append(contents(of: state.registers[register])) }
        if callee?.isSwift != false, mask & 3 == 3, let low = state.registers[0].number,
            let high = state.registers[1].number,
            let text = swiftText(low, high), !text.isEmpty
        {
            inputs.append(graph.make(.text(text)))
        }
        let isPure = callee?.isPlumbing == true && callee?.name.matches("$s10Foundation13__DataStorage") == true
        // A specialised initialiser makes a dictionary or a set of an array literal.
        var shape = isPure ? Node.Shape.computed : .opaque
        if callee?.localAddress != nil, mask == 1, case .record = graph[inputs[0]].shape { shape = .conversion }
        if let callee, callee.isSelector, callee.name.count == 11, callee.name.matches("mutableCopy"),
            case .record = graph[inputs[0]].shape
        {
            shape = .conversion
        }
        if isPure { inputs = [state.registers[20]] }
        let result = graph.make(shape, inputs, call: call)

        let writesResult = callee?.isSelector != true && state.written >> 8 & 1 != 0
        let passed = callee?.onlyReads == true ? 0 : mask
        for register in RegisterSet(bits: passed | (writesResult ? 1 << 8 : 0)) {
            let pointer = state.registers[register]
            notePassedOn(pointer)
            // A method cannot write to its receiver's header, nor Swift to an array literal that it is given.
            guard arrayCount(at: pointer) == nil, escape(pointer) else { continue }
            for offset in stride(from: 0 as UInt64, through: 8, by: 8) {
                state.memory.store(register == 8 ? result : result.blurred, at: pointer.advanced(by: offset), size: 8)
            }
        }
        if callee?.isSwift != false {
            state.registers[21] = state.registers[21] == .number(0) ? result.blurred : state.registers[21]
        }
        return result
    }

    /// The literal that a pure function is about to be given, as in `Data("key".utf8)` or `Data([1, 2, 3])`.
    private mutating func convertedConstant(by function: UInt64) -> Word? {
        guard state.written & 0xfc == 0, let first = state.registers[0].number else { return nil }
        var constant: Word?
        if let end = state.registers[1].number, end &- first >= 8, end &- first <= 4096,
            statics.arrays.contains(first &- 32)
        {
            constant = bytes(at: .number(first), count: Int(end - first))
        } else if let second = state.registers[1].number, swiftText(first, second)?.isEmpty == false {
            constant = argument(0, .swiftPair)
        }
        return constant != nil && code.isPure(function) && code.mentionsData(function) ? constant : nil
    }

    /// The first witnesses copy or move a value; the others destroy or inspect one.
    private mutating func callWitness(offset: UInt64) -> Bool {
        let (destination, source) = (state.registers[0], state.registers[1])
        if offset != 8, offset < 48 {
            let words = (load(source, size: 8), load(source.advanced(by: 8), size: 8))
            notePassedOn(destination)
            store(words.0, at: destination, size: 8)
            store(words.1, at: destination.advanced(by: 8), size: 8)
        }
        returning(offset == 48 ? load(destination, size: 8).blurred : destination)
        return true
    }
}

/// The numbers of the bits that are set, in ascending order.
private struct RegisterSet: Sequence, IteratorProtocol {
    var bits: UInt32

    mutating func next() -> Int? {
        guard bits != 0 else { return nil }
        defer { bits &= bits - 1 }
        return bits.trailingZeroBitCount
    }
}

extension CodeMap {
    /// Whether a function, or one that it calls, builds a `Data`.
    fileprivate func mentionsData(_ start: UInt64, depth: Int = 0) -> Bool {
        guard depth < 3, let function = function(at: start) else { return false }
        return directCalls(in: function).prefix(32).contains { target in
            let callee = resolve(target)
            return callee.localAddress.map { mentionsData($0, depth: depth + 1) }
                ?? callee.name.matches("$s10Foundation13__DataStorage")
        }
    }
}
