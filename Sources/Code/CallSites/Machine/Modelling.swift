import Bytes
import Text

extension Machine {
    private static let longestCopy: UInt64 = 256

    /// The runtime's bookkeeping, which is left out of the log. Nil for any other model.
    mutating func applyRuntime(_ model: Model, name: ByteView?, at address: UInt64) -> Bool? {
        let (first, second) = (state.registers[0], state.registers[1])
        switch model {
        case .probe: break
        case .inert: returning(.unknown)
        case .neverReturns: return false
        case .identity(let register): returning(state.registers[register])
        case .retainInNamedRegister:
            returning(Int(name?.clamped(from: 13).string ?? "").map { state.registers[$0 & 31] } ?? .unknown)
        case .storeStrong:
            store(second, at: first, size: 8)
            returning(.unknown)
        case .allocate: returning(graph.make(.memory, [first]))
        case .allocateArray:
            let array = graph.make(.memory)
            store(first, at: array.advanced(by: 16), size: 8)
            store(graph.combine(first, .number(2), &*), at: array.advanced(by: 24), size: 8)
            returning(array, second: array.advanced(by: 32))
        case .staticArray:
            if let array = second.number, statics.arrays.count < 64 { statics.arrays.append(array) }
            returning(second)
        case .exclusiveAccess:
            if let variable = first.number { statics.noteVariable(at: variable) }
            returning(.unknown)
        case .once:
            if let initialiser = second.number.flatMap(code.function(at:)) { runOnce(initialiser, from: address) }
            returning(.unknown)
        case .copyMemory: copy(from: second, to: first, count: state.registers[2].number)
        case .fillMemory(let value, let length):
            fill(first, with: value.map { state.registers[$0] } ?? .number(0), count: state.registers[length].number)
        default: return nil
        }
        return true
    }

    private mutating func runOnce(_ initialiser: Range<UInt64>, from address: UInt64) {
        guard initialiser.count <= 4096, steps < Self.stepBudget / 2 else { return }
        let (before, firstCall, outer) = (state, log.count, (statics.isInitialising, statics.touched))
        (statics.isInitialising, statics.touched) = (true, [])
        _ = enter(initialiser, from: address)
        statics.finishInitialising(
            madeBy: graph.make(.opaque, log[firstCall...].reversed().prefix(32).map { .exact($0.node) }))
        (statics.isInitialising, statics.touched) = outer
        state = before
    }

    private mutating func copy(from source: Word, to destination: Word, count: UInt64?) {
        if let count, count <= Self.longestCopy, source.kind == .number || graph.isMemory(source) {
            let pieces = stride(from: 0, to: count, by: 8).flatMap { (offset: UInt64) -> [(UInt64, UInt64)] in
                count - offset >= 8 ? [(offset, UInt64(8))] : (offset..<count).map { ($0, 1) }
            }
            let words = pieces.map { load(source.advanced(by: $0), size: $1) }
            for ((offset, size), word) in zip(pieces, words) {
                store(word, at: destination.advanced(by: offset), size: size)
            }
        } else {
            let content = argument(1, .cString)
            if escape(destination) { store(graph.make(.computed, [content]), at: destination, size: 8) }
        }
        returning(destination)
    }

    private mutating func fill(_ destination: Word, with value: Word, count: UInt64?) {
        if let count, let byte = value.number, count <= Self.longestCopy {
            for offset in stride(from: 0, to: count, by: 8) {
                store(
                    .number((byte & 0xff) &* 0x0101_0101_0101_0101), at: destination.advanced(by: offset),
                    size: min(8, count - offset))
            }
        } else {
            _ = escape(destination)
        }
        returning(destination)
    }

    /// The result of a library function that only moves content about. Nil where the model does not apply.
    mutating func applyLibrary(_ model: Model, call: Int) -> Word? {
        let receiver = state.registers[0]
        switch model {
        case .instantiate: return graph.make(.instance, [receiver], call: call)
        case .convert(let register, let passing, let destination):
            guard
                className(of: receiver)?.begins(with: "NSMutable") != true
                    || register == 2 && isCollection(state.registers[2])
            else { return nil }
            let result = graph.make(.conversion, [argument(register, passing)], call: call)
            guard let destination else { return result }
            put(result, at: state.registers[destination])
            return result.blurred
        case .append(let register, let passing, let destination):
            let pointer = state.registers[destination]
            let result = graph.make(
                .concatenation, [argument(destination, .indirect), argument(register, passing)], call: call)
            put(result, at: pointer)
            return result
        case .emptyString: return graph.make(.text(""))
        case .concatenate(let left, let right, let passing):
            return graph.make(.concatenation, [argument(left, passing), argument(right, passing)], call: call)
        case .format(let register, let passing):
            let filling = graph.make(
                .opaque, [argument(0, .variadic), argument(1, .variadic), contents(of: state.registers[2])])
            return graph.make(.concatenation, [argument(register, passing), filling], call: call)
        case .collection(let keys, let values, let count):
            guard let count = state.registers[count].number, count <= 64 else { return nil }
            let arrays = [keys, values].compactMap { $0.map { state.registers[$0] } }
            return record(
                of: (0..<count).flatMap { index in arrays.map { load($0.advanced(by: 8 * index), size: 8) } },
                call: call)
        case .variadicDictionary:
            let items = [state.registers[2]] + (0..<64).map { argument($0, .variadic) }
            let pairs = stride(from: 0, to: 64, by: 2).prefix { items[$0] != .number(0) && items[$0 + 1] != .unknown }
            return record(of: pairs.flatMap { [items[$0 + 1], items[$0]] }, call: call)
        case .pair(let key, let value): return record(of: [state.registers[key], state.registers[value]], call: call)
        case .insert(let key, let value):
            guard receiver.kind == .exact else { return nil }
            graph.additions[receiver.node, default: []] += [state.registers[key], state.registers[value]]
            return graph.make(.opaque, [state.registers[key], state.registers[value]], call: call)
        case .optionSet:
            guard let count = arrayCount(at: receiver) else { return nil }
            let cells = state.memory.cells(at: receiver.advanced(by: 32), length: 8 * count)
            let union = cells.count == count ? cells.reduce(Word.number(0)) { graph.combine($0, $1.word, |) } : .unknown
            store(union, at: state.registers[8], size: cells.first?.size ?? 8)
            return .unknown
        default: return nil
        }
    }

    private func isCollection(_ word: Word) -> Bool {
        if case .record = graph[word].shape { word.kind == .exact } else { false }
    }

    private mutating func record(of items: [Word], call: Int) -> Word {
        graph.make(.record, items.flatMap { [.unknown, $0] }, call: call)
    }

    /// Puts a value of any size at an address, as its first two words.
    private mutating func put(_ value: Word, at pointer: Word) {
        notePassedOn(pointer)
        if pointer.kind != .exact { _ = escape(pointer) }
        for offset: UInt64 in [0, 8] { store(value, at: pointer.advanced(by: offset), size: 8) }
    }
}
