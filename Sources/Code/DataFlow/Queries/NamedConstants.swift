import Bytes
import Demangling
import MachO
import Text

/// Finds the names that code gives to its string constants: by the field that one initialises, the key or the label that
/// it is paired with, or the text that stands before it. In a stripped binary, only these say that it is a secret.
struct NamedConstants {
    let evaluator: Evaluator
    let places: PlaceNamer
    let names: NameJudge
    private(set) var literals: [CodeFacts.Literal] = []

    init(evaluator: Evaluator, places: PlaceNamer, names: NameJudge) {
        self.evaluator = evaluator
        self.places = places
        self.names = names
    }

    private var program: Program { evaluator.program }

    private func isSecret(_ name: String) -> Bool { name.withView(names.namesSecret) }

    private mutating func add(_ value: Value, named name: String, at address: UInt64, scope: String? = nil) {
        for text in value.alternatives.compactMap({ $0.constantData?.withView(\.string) }) where text != name {
            let scope = scope ?? places.place(address).function.scope
            literals.append(CodeFacts.Literal(text: text, address: address, owner: name, scope: scope))
        }
    }

    /// The results of getters that keep their names.
    mutating func readGetters(in image: Image) {
        var getters = program.types.methods.all.filter { names.namesSecret($0.selector) }.map {
            (name: $0.selector.string, address: $0.address, words: 1)
        }
        let symbols = image.symbols
        for symbol in symbols where symbol.isDefined && symbols.names.matches("_$s", at: symbol.nameOffset) {
            let name = symbols.name(of: symbol)
            guard
                name.matches("SSvg", at: name.count - 4) || name.matches("SSvgZ", at: name.count - 5)
                    || name.matches("SSvpfi", at: name.count - 6),
                let member = SwiftSymbol(name.string)?.name.pieces(separatedBy: ".").last, isSecret(member)
            else { continue }
            getters.append((member, symbol.address, 2))
        }
        for (name, address, words) in getters {
            guard let function = program.frontEnd.function(calledThrough: address), program.lift(function),
                let exit = program.graph.functions[Int(function)].calls.last, program.graph[call: exit].kind == .return,
                program.graph.argument(0, of: exit)?.isConstant == true
            else { continue }
            add(evaluator.evaluate(Place(side: .argument, count: words), at: exit), named: name, at: address)
        }
    }

    /// The stored properties of classes and views.
    mutating func readFields() {
        let views = ViewLiterals(program)
        for (id, field) in program.types.fields.enumerated() {
            guard names.namesSecret(field.name), program.types.declaredType(of: FieldID(id)).mayBeText else { continue }
            let cell = Operand.address(Location.ofField(FieldID(id)))
            let words = (0..<(field.swiftType == nil ? 1 : 2)).map {
                Evaluator.Word(operand: cell, step: Step(offset: 8 * $0, length: 8), site: 0)
            }
            evaluator.beginQuery()
            let owner = program.types[composite: field.owner]
            let scope =
                owner.descriptor.flatMap { program.types.image.swiftContextPath($0).first?.string } ?? owner.title
            let value = evaluator.value(of: words, as: .value)
            let isKnown = value.alternatives.contains { $0.constantData?.isEmpty == false }
            let guesses =
                owner.isClass || isKnown || !program.spend(program.types.composites.count + program.callees.count)
                ? [] : views.literals(near: FieldID(id)).map(Value.init(text:))
            for value in [value] + guesses {
                add(value, named: field.title, at: owner.descriptor ?? owner.address, scope: scope)
            }
        }
    }

    mutating func readCalls(in function: FunctionID) {
        let body = program.graph.functions[Int(function)]
        for call in body.calls {
            let instruction = program.graph[call: call]
            if instruction.kind == .named {
                readLabels(at: call)
                readPairs(at: call)
            }
            if instruction.kind == .named || instruction.kind == .direct { readKeyArgument(at: call) }
        }
        for node in body.nodes where program.graph[node: node].kind == .allocation { readDictionaryLiteral(node) }
    }

    /// An argument such as `consumerSecret:`.
    private mutating func readLabels(at call: CallID) {
        let callee = program.callees[program.graph[call: call].target]
        for (index, label) in callee.shape.labels.enumerated() where isSecret(label) {
            guard let place = callee.shape.argument(index) else { continue }
            add(evaluator.evaluate(place, at: call), named: label, at: program.graph[call: call].address)
        }
    }

    /// The dictionaries that Foundation builds, and the texts that become URLs and headers.
    private mutating func readPairs(at call: CallID) {
        let instruction = program.graph[call: call]
        let callee = program.callees[instruction.target]
        if let builder = callee.summary.builder, builder.shape != .insertion {
            evaluator.beginQuery()
            readPairs(in: evaluator.value(ofCall: call, .result, port: 0, isPart: false), at: instruction.address)
        } else if callee.name == "Swift.Dictionary.init(dictionaryLiteral:)" {
            readPairs(in: evaluator.evaluate(Place(side: .argument), at: call), at: instruction.address)
        } else if callee.summary.extracts || callee.summary.pair != nil,
            let place = callee.summary.pair?.value ?? callee.shape.argument(0)
        {
            for text in evaluator.evaluate(place, at: call).texts { readText(text, at: instruction.address) }
        }
    }

    private mutating func readPairs(in collection: Value, at address: UInt64) {
        guard case .collection(let items) = collection.form else { return }
        for (key, value) in zip(items, items.dropFirst()) {
            if let name = key.text, isSecret(name) { add(value, named: name, at: address) }
            for text in value.texts { readText(text, at: address) }
        }
    }

    /// "Bearer …", and the parameters of a query.
    private mutating func readText(_ text: String, at address: UInt64) {
        let words = text.pieces(separatedBy: " ")
        if words.count == 2, ["Bearer", "Token", "Client-ID"].contains(words[0]) {
            add(Value(text: words[1]), named: words[0] + " token", at: address)
        }
        for parameter in text.pieces(separatedBy: "?").dropFirst().flatMap({ $0.pieces(separatedBy: "&") }) {
            let halves = parameter.pieces(separatedBy: "=")
            guard halves.count == 2 else { continue }
            // In a query, and only there, it is the key of services such as OpenWeather.
            let name = halves[0].asciiLowercased == "appid" ? halves[0] + " key" : halves[0]
            if isSecret(name) { add(Value(text: halves[1]), named: name, at: address) }
        }
    }

    /// A call with one argument that is a secret's name, such as that of a header, a query item or a dictionary's key.
    private mutating func readKeyArgument(at call: CallID) {
        let instruction = program.graph[call: call]
        let callee = instruction.kind == .named ? program.callees[instruction.target] : nil
        if let (value, key) = callee?.summary.pair {
            guard let name = evaluator.evaluate(key, at: call).text, isSecret(name) else { return }
            return add(evaluator.evaluate(value, at: call), named: name, at: instruction.address)
        }
        // A dictionary's specialised setter takes the value, or its address, and then the key.
        for port in 1...2 where callee == nil {
            guard let name = literalText(at: port, of: call), isSecret(name),
                let first = program.graph.argument(0, of: call)
            else { continue }
            let isIndirect = first.isNode && program.graph[node: first.node].kind == .temporary
            guard isIndirect || port == 2 else { continue }
            let place = Place(side: .argument, count: isIndirect ? 1 : 2, isIndirect: isIndirect)
            add(evaluator.evaluate(place, at: call), named: name, at: instruction.address)
        }
    }

    private func literalText(at port: Int, of call: CallID) -> String? {
        literalText(program.graph.argument(port, of: call), program.graph.argument(port + 1, of: call))
    }

    private func literalText(_ low: Operand?, _ high: Operand?) -> String? {
        guard let low = low?.number, let high else { return nil }
        if let number = high.number { return ShortString.text(UInt64(bitPattern: low), UInt64(bitPattern: number)) }
        guard let address = high.address, case .text(let text) = program.frontEnd.literal(at: address) else {
            return nil
        }
        return text
    }

    private mutating func readDictionaryLiteral(_ id: NodeID) {
        var words: [Int64: Store] = [:]
        for index in program.graph[node: id].uses {
            let use = program.graph.uses[index]
            guard use.kind == .storeInto, use.offset >= Step.arrayElements else { continue }
            words[Int64(use.offset)] = program.graph.stores[Int(use.index)]
        }
        for (offset, store) in words.sorted(by: { $0.key < $1.key }) {
            guard let name = literalText(store.value, words[offset + 8]?.value), isSecret(name) else { continue }
            let value = (2..<4).map {
                Evaluator.Word(operand: Operand(node: id), step: Step(offset: offset + 8 * $0, length: 8), site: 0)
            }
            evaluator.beginQuery()
            let found = evaluator.value(of: value, as: .value)
            add(found, named: name, at: store.address)
            for text in found.texts { readText(text, at: store.address) }
        }
    }
}
