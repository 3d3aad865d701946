import Bytes
import Hermes
import JavaScript

/// Turns Hermes bytecode into a graph. It goes through each function once, in the order of its instructions, and merges
/// the registers where jumps meet. A jump backwards is not followed, so a loop counts as its first round.
struct HermesFrontEnd {
    /// Far more than the compiler gives any function.
    private static let mostRegisters = 1 << 14
    /// A step is a node, an instruction, or 4 registers that are copied.
    private static let stepsPerByte = 2

    let file: HermesFile
    var builder: GraphBuilder
    var names = StringPool()
    var environments = Environments()
    var stepsLeft: Int

    /// By the numbers that the file gives them; -1 until one is met.
    private var namesOfStrings: [Name]
    private var functions: [FunctionID]
    private var pending: [(index: Int, environment: Node)] = []

    // Of the function that is being read.
    var registers: [Node] = []
    var enclosingEnvironment = ScriptGraph.unknown
    var receiverRegister = 0
    var parameters: [Int: Node] = [:]
    /// The keys of its object literals, which V1 fills by position.
    var shapes: [Node: [Name]] = [:]
    /// What it last yielded. A compiled `await` is a `yield`, and a promise stands for its value.
    var yielded: Node?
    /// The registers with which jumps arrive at each offset.
    private var arrivals: [Int: [Node]] = [:]
    private var instructions: [HermesInstruction] = []

    /// What comes before an error is kept.
    static func lift(_ file: HermesFile) -> LiftedScript {
        var frontEnd = HermesFrontEnd(file)
        var gap: String?
        do {
            try frontEnd.liftAll()
        } catch {
            gap = ReadError(error).reason
        }
        return LiftedScript(
            graph: frontEnd.builder.graph, names: frontEnd.names, words: frontEnd.builder.words, gap: gap)
    }

    private init(_ file: HermesFile) {
        self.file = file
        builder = GraphBuilder(forBytes: file.bytes.count, names: &names)
        namesOfStrings = Array(repeating: -1, count: file.stringCount)
        functions = Array(repeating: -1, count: file.functionCount)
        stepsLeft = 100_000 + Self.stepsPerByte * file.bytes.count
    }

    private mutating func liftAll() throws {
        _ = try file.function(file.entry)
        functions[file.entry] = 0
        pending = [(file.entry, ScriptGraph.unknown)]
        while let (index, environment) = pending.popLast() { try lift(index, in: environment) }
    }

    mutating func spend(_ steps: Int) throws {
        stepsLeft -= steps
        guard stepsLeft >= builder.graph.nodes.count else {
            throw ReadError(.limitExceeded, "its Hermes bytecode asks for more work than its size allows")
        }
    }

    mutating func name(ofString index: Int) throws -> Name {
        if namesOfStrings.indices.contains(index), namesOfStrings[index] >= 0 { return namesOfStrings[index] }
        let name = try file.withString(index, limit: StringPool.longest) { names.intern($0) }
        try spend(names.withView(of: name, \.count) / 16)
        namesOfStrings[index] = name
        return name
    }

    /// A function is read in the environment of its first closure.
    mutating func closure(_ index: Int, in environment: Node, isGenerator: Bool = false) throws -> Node {
        let header = try file.function(index)
        if functions[index] < 0 {
            let name = try name(ofString: header.name)
            let isAnonymous = names.withView(of: name) { $0.isEmpty || $0.peek(0).is("?") }
            functions[index] = builder.graph.addFunction(named: isAnonymous ? .none : name)
            builder.graph.functions[Int(functions[index])].parameterCount = Int32(clamping: header.parameterCount)
            builder.graph.functions[Int(functions[index])].isGenerator = isGenerator || header.isGenerator
            pending.append((index, environment))
        }
        return builder.graph[function: functions[index]].node
    }

    private mutating func lift(_ index: Int, in environment: Node) throws {
        let function = try file.function(index)
        guard function.registerCount <= Self.mostRegisters else {
            throw ReadError(.malformed, "a function of its Hermes bytecode has \(function.registerCount) registers")
        }
        try file.decode(function, into: &instructions)
        var handlers = try file.handlers(of: function).sorted { $0.start > $1.start }
        try spend(instructions.count + handlers.count + function.registerCount / 16)

        builder.graph.enter(functions[index])
        builder.lastReturned = ScriptGraph.nothing
        registers = Array(repeating: ScriptGraph.nothing, count: function.registerCount)
        (enclosingEnvironment, receiverRegister, yielded) = (environment, function.receiverRegister, nil)
        (parameters, shapes, arrivals) = ([:], [:], [:])
        var fallsThrough = true
        for position in instructions.indices {
            let instruction = instructions[position]
            builder.graph.position = instruction.offset
            if !arrivals.isEmpty, let arriving = arrivals.removeValue(forKey: instruction.offset) {
                registers = fallsThrough ? merged(arriving) : arriving
            }
            while let handler = handlers.last, handler.start <= instruction.offset {
                try jump(to: handler.target, from: instruction)
                handlers.removeLast()
            }
            fallsThrough = try follow(instruction)
        }
    }

    /// Whether the next instruction can come after it.
    private mutating func follow(_ instruction: HermesInstruction) throws -> Bool {
        switch instruction.role {
        case .jump, .branch, .compareBranch, .suspend:
            if instruction.role == .compareBranch { builder.compare(self[instruction[1]], self[instruction[2]]) }
            if instruction.role == .suspend { yielded = ScriptGraph.unknown }
            try jump(to: instruction.offset + instruction[0], from: instruction)
            return instruction.role != .jump
        case .integerSwitch, .stringSwitch:
            for target in try file.targets(ofSwitch: instruction) { try jump(to: target, from: instruction) }
            return false
        case .return:
            if yielded == nil { builder.return(self[instruction[0]]) } else { yielded = self[instruction[0]] }
            return false
        case .stop: return false
        default:
            try perform(instruction)
            return true
        }
    }

    private mutating func jump(to target: Int, from instruction: HermesInstruction) throws {
        try spend(1 + registers.count / 4)
        guard target > instruction.offset else { return }
        let all = arrivals[target].map { merged($0) } ?? registers
        arrivals[target] = all
    }

    private mutating func merged(_ others: [Node]) -> [Node] {
        var all = registers
        for index in all.indices where all[index] != others[index] {
            all[index] = builder.either(others[index], all[index])
        }
        return all
    }

    subscript(register: Int) -> Node {
        get { registers.indices.contains(register) ? registers[register] : ScriptGraph.unknown }
        set { if registers.indices.contains(register) { registers[register] = newValue } }
    }
}
