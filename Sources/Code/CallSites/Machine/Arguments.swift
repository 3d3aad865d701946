import Bytes
import MachO
import Text

// Reading an argument as its type demands. Memory is copied into nodes here, because it may change later.
extension Machine {
    private static let longestLiteral = 16 << 10

    mutating func argument(_ register: Int, _ passing: Parameter.Passing) -> Word {
        let word = state.registers[register & 31]
        switch passing {
        case .integer(let bits): return bits == 64 ? word : graph.combine(word, .number(UInt64.max >> (64 - bits)), &)
        case .object: return contents(of: word)
        case .cString: return eachChoice(of: word) { machine, word in machine.cString(at: word) }
        case .bytes(let lengthRegister, let length):
            let count = lengthRegister.map { state.registers[$0].number.map { Int(clamping: $0) } } ?? length
            return eachChoice(of: word) { machine, word in machine.bytes(at: word, count: count) }
        case .swiftPair: return pair(word, state.registers[register + 1])
        case .indirect: return contents(of: pair(load(word, size: 8), load(word.advanced(by: 8), size: 8)))
        case .variadic: return load(state.registers[Self.stackPointer].advanced(by: UInt64(8 * register)), size: 8)
        }
    }

    private mutating func eachChoice(of word: Word, depth: Int = 0, _ read: (inout Machine, Word) -> Word) -> Word {
        guard depth < 3, let (merge, first, second) = graph.choice(word) else { return read(&self, word) }
        let words = (eachChoice(of: first, depth: depth + 1, read), eachChoice(of: second, depth: depth + 1, read))
        return graph.join(words.0, words.1, merge: merge)
    }

    func swiftText(_ low: UInt64, _ high: UInt64) -> String? {
        guard high >> 60 == 8, low >> 60 & 1 == 1 else { return ShortString.text(low, high) }
        let count = Int(low & 0xffff_ffff_ffff)
        let characters = code.image.memory(at: high & 0x0fff_ffff_ffff_ffff &+ 32).clamped(from: 0, to: count)
        return characters.count == count ? characters.clamped(from: 0, to: Self.longestLiteral).string : nil
    }

    /// Two words that may be a Swift string. If they are not, the first stands for the value.
    mutating func pair(_ low: Word, _ high: Word, depth: Int = 0) -> Word {
        if let first = low.number, let second = high.number {
            return swiftText(first, second).map { graph.make(.text($0)) } ?? low
        }
        let (left, right) = (graph.choice(low), graph.choice(high))
        guard depth < 4, let merge = [left?.merge, right?.merge].compactMap({ $0 }).max() else {
            return low.kind == .number && high.node != 0 && low.bits >> 48 != 0 ? high.blurred : low
        }
        let lows = left.flatMap { $0.merge == merge ? ($0.first, $0.second) : nil } ?? (low, low)
        let highs = right.flatMap { $0.merge == merge ? ($0.first, $0.second) : nil } ?? (high, high)
        let words = (pair(lows.0, highs.0, depth: depth + 1), pair(lows.1, highs.1, depth: depth + 1))
        return graph.join(words.0, words.1, merge: merge)
    }

    private mutating func cString(at pointer: Word) -> Word {
        if let address = pointer.number {
            let text = code.image.memory(at: address).cString(at: 0, limit: Self.longestLiteral)
            return address == 0 ? pointer : isInitialised(address) ? graph.make(.text(text.string)) : .unknown
        }
        guard graph.isMemory(pointer), pointer.kind == .exact else { return contents(of: pointer) }
        let length =
            (0..<256).first { state.memory.load(pointer.advanced(by: UInt64($0)), size: 1).number ?? 0 == 0 } ?? 0
        guard length > 0, let bytes = state.memory.bytes(at: pointer, count: length + 1) else {
            return contents(of: pointer)
        }
        return graph.make(.text(bytes.dropLast().withView(\.string)))
    }

    mutating func bytes(at pointer: Word, count: Int?) -> Word {
        guard let count, count > 0 else { return cString(at: pointer) }
        var bytes: [UInt8]?
        if let address = pointer.number {
            guard address != 0 else { return pointer }
            let contents = code.image.memory(at: address).clamped(from: 0, to: min(count, Self.longestLiteral))
            guard isInitialised(address), !contents.isEmpty else { return .unknown }
            // Writable zeros are a buffer waiting to be filled.
            let isWritable = code.sectionIndex(containing: address).map { !code.sectionTraits[$0].isReadOnly } ?? true
            guard !isWritable || contents.contains(where: { $0 != 0 }) else { return .unknown }
            bytes = contents.array
        } else if graph.isMemory(pointer), pointer.kind == .exact, count <= 1024 {
            bytes = state.memory.bytes(at: pointer, count: count)
        }
        guard let bytes else { return contents(of: pointer) }
        let isText = bytes.withView { $0.isUTF8 && !$0.contains { $0 < 9 } }
        return graph.make(isText ? .text(bytes.withView(\.string)) : .bytes(bytes))
    }

    private func isInitialised(_ address: UInt64) -> Bool {
        code.sectionIndex(containing: address).map { !code.image.sections[$0].isZeroFill } ?? false
    }

    /// The number of items, if this is a Swift array that the function has filled itself.
    func arrayCount(at pointer: Word) -> UInt64? {
        guard pointer.kind == .exact, graph.isMemory(pointer),
            let count = state.memory.load(pointer.advanced(by: 16), size: 8).number,
            (1...256).contains(count), state.memory.load(pointer.advanced(by: 24), size: 8).number ?? 0 >= 2 * count
        else { return nil }
        return count
    }

    /// What a pointer leads to: an array's items, or a buffer's first value. Any other word is its own content.
    mutating func contents(of word: Word) -> Word {
        if let address = word.number {
            guard statics.arrays.contains(address) else { return statics.origins[address]?.blurred ?? word }
            let count = code.image.memory(at: address).peek(UInt32.self, at: 16) ?? 0
            return graph.make(.computed, [bytes(at: word.advanced(by: 32), count: Int(count))])
        }
        guard graph.isMemory(word) else { return word }
        guard let count = arrayCount(at: word) else {
            let cells = state.memory.cells(at: word, length: 16).map(\.word)
            // A pointer past an array's header is how Swift hands over a C string.
            guard let first = cells.first(where: { $0.node != 0 }) else { return word }
            return word.kind == .exact && first == cells[0] && !graph.isMemory(first)
                ? first : graph.make(.opaque, cells).blurred
        }
        var items: [Word] = []
        var cells = state.memory.cells(at: word.advanced(by: 32), length: 80 * count)
        var expected = Memory.key(word) &+ 32
        while let cell = cells.popFirst() {
            var item = cell.word
            let follows = cell.key == expected
            expected = cell.key &+ cell.size
            if let next = cells.first, next.key == expected, cell.size == 8 {
                let joined = pair(cell.word, next.word)
                if joined != cell.word || (next.word == cell.word && cell.word.kind == .exact) {
                    (item, expected) = (joined, next.key &+ next.size)
                    cells.removeFirst()
                }
            }
            items += [follows ? .unknown : .number(0), item]
        }
        return graph.make(.record, items)
    }

    /// Of a class, or of an object that was made from one in sight.
    func className(of word: Word, depth: Int = 0) -> String? {
        if let address = word.number {
            guard let index = code.sectionIndex(containing: address),
                ["__objc_data", "__data"].contains(code.image.sections[index].name)
            else { return nil }
            let name = code.image.objCClassName(.address(address))
            return name.isEmpty || !name.allSatisfy(\.isPrintable) ? nil : SwiftName.readable(objCClass: name)
        }
        guard word.kind == .exact, depth < 6 else { return nil }
        let node = graph[word]
        switch node.shape {
        case .symbol(let name, _): return name.matches("_OBJC_CLASS_$_") ? name.clamped(from: 14).string : nil
        case .instance, .memory, .choice: break
        case .opaque:
            guard let callee = node.call.flatMap({ log[$0].callee }), code.callees[callee].name.matches("init") else {
                return nil
            }
        default: return nil
        }
        let inputs = graph.inputs(of: word.node)
        return (graph.choice(word) == nil ? inputs.prefix(1) : inputs).lazy.compactMap {
            className(of: $0, depth: depth + 1)
        }.first
    }
}
