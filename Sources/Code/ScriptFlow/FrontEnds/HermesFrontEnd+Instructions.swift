import Hermes
import JavaScript

extension HermesFrontEnd {
    /// For all instructions but those that decide which comes next.
    mutating func perform(_ instruction: HermesInstruction) throws {
        let (first, second, third) = (self[instruction[0]], self[instruction[1]], self[instruction[2]])
        switch instruction.role {
        case .effect: break
        case .putNamed: try builder.write(second, named: name(ofString: instruction.lastOperand), to: first)
        case .putKeyed: builder.write(third, key: second, to: first)
        case .defineKeyed: builder.write(second, key: third, to: first)
        case .putIndexed: builder.write(second, key: integer(instruction[2]), to: first)
        case .putShaped: builder.write(second, named: key(at: instruction[2], of: first), to: first)
        case .getter: builder.write(builder.result(of: third), key: second, to: first)
        case .storeSlot: environments.store(third, slot: instruction[1], of: first, in: &builder.graph)
        case .class:
            // A class is its constructor, which also stands for its prototype and all its instances.
            let constructor = try closure(instruction.lastOperand, in: third)
            if instruction.operandCount == 5 { builder.write(self[instruction[3]], named: .spread, to: constructor) }
            (self[instruction[0]], self[instruction[1]]) = (constructor, constructor)
        case .resume:
            (self[instruction[0]], self[instruction[1]]) = (yielded ?? ScriptGraph.unknown, ScriptGraph.unknown)
            yielded = nil
        default:
            let result = try result(of: instruction, second, third)
            self[instruction[0]] = result
        }
    }

    /// `second` and `third` are the values of those operands, if they are registers.
    private mutating func result(of instruction: HermesInstruction, _ second: Node, _ third: Node) throws -> Node {
        switch instruction.role {
        case .move, .iterate: return second
        case .constructed: return third
        case .add: return builder.graph.add(.sum, second, third)
        case .compare:
            builder.compare(second, third)
            return ScriptGraph.unknown
        case .integer: return integer(instruction[1])
        case .string: return try builder.graph.add(.text, name(ofString: instruction[1]))
        case .true: return ScriptGraph.true
        case .false: return ScriptGraph.false
        case .nothing: return ScriptGraph.nothing
        case .global: return ScriptGraph.globalObject
        case .this: return parameter(0)
        case .parameter: return parameter(instruction[1])
        case .arguments: return builder.graph.add(.arguments, builder.graph.currentFunction)
        case .argument:
            return builder.read(key: second, of: builder.graph.add(.arguments, builder.graph.currentFunction))
        case .newObject: return builder.graph.add(.object)
        case .newArray: return builder.graph.add(.array, operands: [])
        case .objectLiteral, .derivedLiteral: return try object(instruction)
        case .arrayLiteral:
            let items = try file.items(of: instruction).map { try node(of: $0) }
            try spend(items.count)
            return builder.graph.add(.array, operands: items[...])
        case .getNamed: return try builder.read(name(ofString: instruction.lastOperand), of: second)
        case .getKeyed: return builder.read(key: third, of: second)
        case .getIndexed: return builder.read(key: integer(instruction[2]), of: second)
        case .getShaped: return builder.read(key(at: instruction[2], of: second), of: second)
        case .next: return builder.read(key: ScriptGraph.unknown, of: third)
        case .newEnvironment: return environments.make(within: enclosingEnvironment, in: &builder.graph)
        case .innerEnvironment: return environments.make(within: second, in: &builder.graph)
        case .outerEnvironment:
            return environments.ancestor(of: enclosingEnvironment, levels: instruction[1], in: &builder.graph)
        case .parentEnvironment: return environments.ancestor(of: second, levels: instruction[2], in: &builder.graph)
        case .loadSlot: return environments.load(slot: instruction[2], of: second, in: &builder.graph)
        case .closure, .generatorClosure:
            return try closure(instruction[2], in: second, isGenerator: instruction.role == .generatorClosure)
        case .generator:
            // Before V1, its body loads the arguments of the function that makes it.
            let body = try closure(instruction[2], in: second)
            let arguments = builder.graph.add(.arguments, builder.graph.currentFunction)
            return builder.apply(body, to: file.isV1 ? ScriptGraph.unknown : arguments, receiver: parameter(0))
        default: return try call(instruction, callee: second)
        }
    }

    private mutating func call(_ instruction: HermesInstruction, callee: Node) throws -> Node {
        switch instruction.role {
        case .callListed: return builder.call(callee, (2..<instruction.operandCount).map { self[instruction[$0]] }[...])
        case .call: return try builder.call(callee, passed(instruction.lastOperand)[...])
        case .construct: return try builder.graph.add(.construct, callee, operands: passed(instruction[2])[...])
        case .callDirect:
            return try builder.call(closure(instruction[2], in: ScriptGraph.unknown), passed(instruction[1])[...])
        case .require: return builder.call(callee, [ScriptGraph.nothing, integer(instruction[2])])
        case .eval: return builder.call(builder.global(builder.words.eval), [ScriptGraph.nothing, callee])
        case .callBuiltin:
            let (first, second) = (self[receiverRegister - 1], self[receiverRegister - 2])
            switch file.builtin(instruction[1]) {
            // With a third argument it makes the rest of an object, which lacks what was taken out.
            case .copyProperties where instruction[2] == 3, .spreadArray:
                builder.write(second, named: .spread, to: first)
                return first
            case .apply: return builder.apply(first, to: second, receiver: self[receiverRegister - 3])
            default: return ScriptGraph.unknown
            }
        default: return ScriptGraph.unknown
        }
    }

    /// The receiver and the arguments of a call that does not list them.
    private mutating func passed(_ count: Int) throws -> [Node] {
        let count = max(1, min(count, registers.count))
        try spend(count)
        return (0..<count).map { self[receiverRegister - $0] }
    }

    private mutating func integer(_ number: Int) -> Node { builder.graph.add(.integer, Int32(clamping: number)) }

    /// Number 0 is `this`.
    private mutating func parameter(_ number: Int) -> Node {
        let function = builder.graph.currentFunction
        guard function != 0 else { return ScriptGraph.globalObject }
        let node =
            parameters[number]
            ?? (number <= 0
                ? builder.graph.add(.this, function) : builder.graph.add(.parameter, function, Int32(number - 1)))
        parameters[number] = node
        return node
    }

    private mutating func node(of literal: HermesLiteral) throws -> Node {
        switch literal {
        case .nothing: ScriptGraph.nothing
        case .boolean(let isTrue): isTrue ? ScriptGraph.true : ScriptGraph.false
        case .integer(let number): integer(Int(number))
        case .fraction: ScriptGraph.unknown
        case .string(let index): try builder.graph.add(.text, name(ofString: index))
        }
    }

    private mutating func object(_ instruction: HermesInstruction) throws -> Node {
        let (keys, values) = try file.entries(of: instruction)
        try spend(keys.count)
        let object = builder.graph.add(.object)
        let shape = try keys.map { key in
            if case .string(let index) = key { try name(ofString: index) } else { Name.anyKey }
        }
        for (name, value) in zip(shape, values) { try builder.write(node(of: value), named: name, to: object) }
        if file.isV1 { shapes[object] = shape }
        return object
    }

    private func key(at position: Int, of object: Node) -> Name {
        shapes[object].flatMap { $0.indices.contains(position) ? $0[position] : nil } ?? .anyKey
    }
}
