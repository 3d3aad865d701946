import Bytes
import MachO
import Text

// Turns the machine's words into values that outlive it.
extension Machine {
    private static let mostAncestors = 96
    private static let mostSources = 24

    func value(of word: Word, isNumber: Bool = false) -> Value {
        var budget = 400
        var value = Value(
            form: isNumber && word.kind == .number
                ? .integer(Int(truncatingIfNeeded: word.bits)) : form(of: word, isNumber: isNumber, &budget))
        value.identity = word.kind == .exact ? Int(word.node) : nil
        value.className = isNumber ? nil : className(of: word)
        value.producer = producer(of: word)
        for node in ancestors(of: word) {
            if case .parameter = graph.nodes[Int(node)].shape { value.dependsOnParameter = true }
            if case .text(let text) = graph.nodes[Int(node)].shape, !text.isEmpty { value.literals.append(text) }
            for address in graph.inputs(of: node).prefix(8).compactMap(\.number)
            where address != 0 && code.isLiteral(at: address) {
                var budget = 1
                if case .text(let text) = staticForm(at: address, &budget) { value.literals.append(text) }
            }
            guard let call = graph.nodes[Int(node)].call, value.sources.count < Self.mostSources else { continue }
            let isMessage = log[call].callee.map { code.callees[$0].isSelector } ?? false
            let argument = graph.inputs(of: node).dropFirst(isMessage ? 1 : 0).first?.number
            value.sources.append(
                Value.Source(
                    name: name(of: log[call]), address: log[call].address,
                    argument: argument.map(Int.init(truncatingIfNeeded:))))
        }
        return value
    }

    /// Far cheaper than a whole value.
    func text(of word: Word) -> String? {
        var budget = 8
        if case .text(let text) = form(of: word, &budget) { return text }
        return nil
    }

    func name(of call: LoggedCall) -> String { call.callee.map { code.callees[$0].name.string } ?? "" }

    private func producer(of word: Word, depth: Int = 0) -> String? {
        guard word.kind == .exact, word.bits == 0, depth < 8 else { return nil }
        switch graph[word].shape {
        case .conversion: return graph.inputs(of: word.node).first.flatMap { producer(of: $0, depth: depth + 1) }
        case .opaque:
            return graph[word].call.map { name(of: log[$0]) }.flatMap { $0.isEmpty || $0.includes("ridge") ? nil : $0 }
        default: return nil
        }
    }

    /// Breadth first, so the nearest come first.
    private func ancestors(of word: Word) -> [Int32] {
        var found = word.node == 0 ? [] : [word.node]
        var next = 0
        while next < found.count, found.count < Self.mostAncestors {
            for input in graph.inputs(of: found[next]).prefix(Self.mostAncestors)
            where input.node != 0 && !found.contains(input.node) {
                found.append(input.node)
            }
            next += 1
        }
        return found
    }

    private func form(of word: Word, isNumber: Bool = false, _ budget: inout Int) -> Value.Form {
        budget -= 1
        guard budget > 0 else { return .unknown }
        if let number = word.number {
            return isNumber ? .integer(Int(truncatingIfNeeded: number)) : staticForm(at: number, &budget)
        }
        guard word.kind == .exact, word.bits == 0 else { return isNumber ? .unknown : derivation(of: [word], &budget) }
        let inputs = graph.inputs(of: word.node)
        var result: Value.Form
        switch graph[word].shape {
        case .symbol(let name, _), .constant(let name): result = Self.form(ofSymbol: name)
        case .text(let text): result = .text(text)
        case .bytes(let bytes): result = .bytes(bytes)
        case .conversion: result = inputs.first.map { form(of: $0, &budget) } ?? .unknown
        case .computed: result = derivation(of: inputs, &budget)
        case .choice:
            let options = inputs.flatMap { Value(form: form(of: $0, isNumber: isNumber, &budget)).alternatives }
                .uniqued()
            result = options.count == 1 ? options[0].form : .either(options)
        case .concatenation: result = concatenation(of: inputs.map { form(of: $0, &budget) })
        case .record:
            result = .collection(
                stride(from: inputs.startIndex, to: inputs.endIndex - 1, by: 2).flatMap { index in
                    (inputs[index].kind == .number ? [.unknown] : []) + [
                        Value(form: form(of: inputs[index + 1], &budget))
                    ]
                })
        case .opaque, .parameter, .memory, .instance: result = .unknown
        }
        guard let added = graph.additions[word.node] else { return result }
        let earlier: [Value] = if case .collection(let items) = result { items } else { [] }
        return .collection(earlier + added.map { Value(form: form(of: $0, &budget)) })
    }

    /// Known only if every input is a number or comes from a literal, and one does the latter.
    private func derivation(of inputs: some Collection<Word>, _ budget: inout Int) -> Value.Form {
        var constant: Value?
        for input in inputs where input.kind != .number {
            guard input.node != 0 else { return .unknown }
            let value = Value(form: form(of: .exact(input.node), &budget))
            guard value.constantData != nil else { return .unknown }
            constant = constant ?? value
        }
        if case .derived = constant?.form { return constant?.form ?? .unknown }
        return constant.map(Value.Form.derived) ?? .unknown
    }

    private func concatenation(of parts: [Value.Form]) -> Value.Form {
        var pieces: [String?] = []
        for part in parts {
            let more: [String?] =
                switch part {
                case .text(let text): [text]
                case .template(let inner): inner
                default: [nil]
                }
            for piece in more where piece != "" {
                if let last = pieces.last, (last == nil) == (piece == nil) {
                    pieces[pieces.count - 1] = last.map { ($0 + (piece ?? "")).shortened(to: 16 << 10) }
                } else {
                    pieces.append(piece)
                }
            }
        }
        return pieces == [nil]
            ? .unknown : pieces.contains(nil) ? .template(pieces) : .text(pieces.first.flatMap { $0 } ?? "")
    }

    private static func form(ofSymbol symbol: ByteView) -> Value.Form {
        let name = symbol.clamped(from: 1).string
        if name.ends(with: "kCFBooleanTrue") { return .integer(1) }
        if name.ends(with: "kCFBooleanFalse") { return .integer(0) }
        // Type metadata stands beside the values of a Swift collection.
        return name.begins(with: "$s") ? .unknown : .symbol(name)
    }

    /// A constant Objective-C object, a C string, or else a plain number.
    private func staticForm(at address: UInt64, _ budget: inout Int) -> Value.Form {
        let image = code.image
        guard address != 0, let index = code.sectionIndex(containing: address) else {
            return .integer(Int(truncatingIfNeeded: address))
        }
        func item(_ index: UInt64, ofArrayAt field: UInt64) -> Value {
            switch image.target(at: address &+ field).flatMap({ image.pointer(at: $0 &+ 8 * index) }) {
            case .symbol(let name): Value(form: Self.form(ofSymbol: name))
            case .address(let target): Value(form: form(of: .number(target), &budget))
            case nil: .unknown
            }
        }
        let fields = image.memory(at: address)
        switch image.sections[index].name {
        case "__cfstring": return image.cfString(at: address).map { .text($0.text.shortened(to: 16 << 10)) } ?? .unknown
        case "__objc_intobj": return fields.peek(Int64.self, at: 16).map { .integer(Int($0)) } ?? .unknown
        case "__objc_arrayobj":
            return .collection((0..<min(fields.peek(UInt64.self, at: 8) ?? 0, 64)).map { item($0, ofArrayAt: 16) })
        case "__objc_dictobj":
            return .collection(
                (0..<min(fields.peek(UInt64.self, at: 16) ?? 0, 64)).flatMap {
                    [item($0, ofArrayAt: 24), item($0, ofArrayAt: 32)]
                })
        default:
            if image.sections[index].kind == .cStrings { return .text(fields.cString(at: 0).string) }
            // A dylib's addresses start at zero, where a small number would be mistaken for one.
            return address < 1 << 16 && image.sections[index].holdsCode ? .integer(Int(address)) : .unknown
        }
    }
}
