import Bytes
import Text

/// Says what is known of a value: the constants that it may be, and the calls that it comes from.
final class Evaluator {
    /// One word: an operand, or what lies at some distance behind it.
    struct Word {
        let operand: Operand
        var step: Step?
        let site: UInt32
        /// It is read as a callee gets it, before the callee writes to it.
        var isArgument = false

        var isConstant: Bool { step == nil && operand.isConstant && operand.stride == 0 }
    }

    private struct Question: QuickHashable {
        let operand: Operand
        let path: PathID
        let direction: Solver.Fact.Direction

        var quickHash: UInt64 { UInt64(bitPattern: operand.offset).mixed(with: operand.node).mixed(with: path) }
    }

    private typealias Answer = (leaves: [Leaf], parameters: [(port: Int, path: PathID)])

    let solvers: Solvers
    /// For some functions, the one call through which they are taken to be entered.
    @exclusivity(unchecked) var context: [(function: FunctionID, call: CallID)] = []
    /// The functions whose parameters this query needed, and that had no context.
    @exclusivity(unchecked) private(set) var openFunctions: [FunctionID] = []
    @exclusivity(unchecked) var budget = 0
    @exclusivity(unchecked) var sources = DenseMap<Value.Source>()
    /// For each function, its calls that add to a mutable dictionary.
    @exclusivity(unchecked) var insertions = DenseMap<[CallID]>()
    @exclusivity(unchecked) private var questions = Interner<Question>()
    @exclusivity(unchecked) private var answers: [Answer] = []
    @exclusivity(unchecked) private var leavesOfCallers = DenseMap<[Leaf]>()
    /// The definitions that are being evaluated, one inside the other.
    @exclusivity(unchecked) private var active: [Leaf] = []
    @exclusivity(unchecked) private var known = KnownDefinitions()
    /// Of the definition that is being evaluated: how low the budget has been, and whether its value depends on who
    /// asks, through the context or by coming round to an active one.
    @exclusivity(unchecked) private var lowestBudget = 0
    @exclusivity(unchecked) private var dependsOnQuery = false

    init(_ solvers: Solvers) { self.solvers = solvers }

    var program: Program { solvers.program }
    var solver: Solver { solvers.definitions }

    func beginQuery() {
        budget = program.scope == .whole ? Bounds.definitionsPerValue : Bounds.definitionsPerLibraryValue
        openFunctions.removeAll(keepingCapacity: true)
    }

    private func entry(into function: FunctionID) -> CallID? { context.first { $0.function == function }?.call }

    /// Starts with a fresh budget.
    func evaluate(_ place: Place, at call: CallID) -> Value {
        beginQuery()
        return value(of: place, at: call)
    }

    func evaluate(_ operand: Operand, as reading: Reading) -> Value {
        beginQuery()
        return value(of: [Word(operand: operand, site: 0)], as: reading)
    }

    func value(of place: Place, at call: CallID) -> Value {
        var reading = place.reading
        if case .bytes(_?, _) = reading {
            let length = place.lengthPort.flatMap {
                value(of: Place(side: .argument, port: $0, reading: .integer(bits: 64)), at: call).integer
            }
            reading = .bytes(lengthArgument: nil, length: length ?? 0)
        }
        return value(of: words(of: place, at: call), as: reading)
    }

    func words(of place: Place, at call: CallID) -> [Word] {
        guard place.side == .argument else { return [] }
        let site = UInt32(truncatingIfNeeded: program.graph[call: call].address)
        let operands = (place.port..<place.port + min(place.count, 2)).compactMap {
            program.graph.argument($0, of: call)
        }
        guard place.isIndirect else { return operands.map { Word(operand: $0, site: site, isArgument: true) } }
        guard let pointer = operands.first else { return [] }
        var length: Int32 = 8
        if case .integer(let bits) = place.reading { length = Int32((bits + 7) / 8) }
        return (0..<(place.size == 8 ? 1 : 2)).map {
            Word(
                operand: pointer, step: Step(offset: place.offset + 8 * $0, length: length), site: site,
                isArgument: true)
        }
    }

    func leaves(of word: Word) -> [Leaf] {
        if word.isConstant { return [.constant(word.operand, site: word.site)] }
        let path = word.step.map { solver.paths.prepending($0, to: PathTable.empty) } ?? PathTable.empty
        return leaves(of: word.operand, path, site: word.site, isArgument: word.isArgument, depth: 0)
    }

    private func leaves(of operand: Operand, _ path: PathID, site: UInt32, isArgument: Bool, depth: Int) -> [Leaf] {
        let direction = isArgument ? solver.direction(forArgument: operand) : .read
        let answer = answer(to: Question(operand: operand, path: path, direction: direction), site: site)
        var found = answer.leaves
        guard operand.isNode else { return found }
        let function = program.graph[node: operand.node].function
        for (port, path) in answer.parameters {
            if depth <= Bounds.callerDepth, let call = entry(into: function) {
                dependsOnQuery = true
                let site = UInt32(truncatingIfNeeded: program.graph[call: call].address)
                let argument = program.graph.argument(port, of: call) ?? .unknown
                found += leaves(of: argument, path, site: site, isArgument: true, depth: depth + 1)
            } else {
                openFunctions.append(function)
                let goal = solver.goal(Solver.Goal(kind: .callers, subject: function, port: Int32(port), path: path))
                if leavesOfCallers[goal] == nil { leavesOfCallers.insert(solver.leaves(of: goal), for: goal) }
                let more = leavesOfCallers[goal] ?? []
                if found.isEmpty { found = more } else { found += more }
            }
        }
        return found
    }

    /// A node is asked about again for each value that it goes into. Only a constant's answer depends on the site.
    private func answer(to question: Question, site: UInt32) -> Answer {
        if let id = questions.id(of: question) { return answers[Int(id)] }
        let cursor = solver.newQuery(isLocal: true)
        solver.read(question.operand, question.path, cursor, site: site, question.direction)
        let answer = (solver.leaves(of: cursor.goal), solver.reachedParameters(of: cursor.goal))
        if question.operand.isNode, questions.intern(question).isNew { answers.append(answer) }
        return answer
    }

    /// Two words may be a Swift string. If they are not, the first stands for the value.
    func value(of words: [Word], as reading: Reading) -> Value {
        guard let first = words.first, budget > 0 else { return .unknown }
        if words.count == 1 || reading != .value, first.isConstant, budget > 1 {
            spend()
            return value(ofConstant: first.operand, as: reading)
        }
        var leaves = leaves(of: first)
        var texts: [Value] = []
        if words.count > 1, reading == .value {
            let seconds = self.leaves(of: words[1])
            texts = seconds.compactMap { text(endingIn: $0, beginningIn: leaves) }.map(Value.init(text:))
            let isLength = leaves.allSatisfy {
                if case .constant(let word, _) = $0 { word.offset >> 32 != 0 } else { false }
            }
            if !texts.isEmpty {
                leaves.removeAll { if case .constant = $0 { true } else if case .computed = $0 { true } else { false } }
            } else if isLength, seconds.contains(where: { if case .constant = $0 { false } else { true } }) {
                leaves = seconds
            }
        }
        return merged(texts, leaves, as: reading)
    }

    /// The two words of a string are written together, so the nearest first word that fits is the one.
    private func text(endingIn second: Leaf, beginningIn firsts: [Leaf]) -> String? {
        guard case .constant(let high, let site) = second else { return nil }
        if let address = high.address {
            guard address >> 60 == 8, case .text(let text) = program.frontEnd.literal(at: address) else { return nil }
            return text
        }
        let candidates = firsts.compactMap { leaf -> (text: String, distance: UInt32)? in
            guard case .constant(let low, let lowSite) = leaf, low.number != nil else { return nil }
            let text = ShortString.text(UInt64(bitPattern: low.offset), UInt64(bitPattern: high.offset))
            return text.map { ($0, min(lowSite &- site, site &- lowSite)) }
        }
        return candidates.min { $0.distance < $1.distance }?.text
    }

    private func merged(_ texts: [Value], _ leaves: [Leaf], as reading: Reading) -> Value {
        var (options, passed): ([Value], [Value.Source]) = (texts, [])
        var field: Int?
        var isCut = false
        for leaf in leaves.first(where: isDataOfLiteral).map({ [$0] }) ?? leaves {
            switch leaf {
            case .field(let id): field = field ?? -1 - Int(id)
            case .passed(let call): passed.append(source(call))
            default:
                spend()
                let isCircle = budget > 0 && active.contains(leaf)
                if isCircle { dependsOnQuery = true }
                if budget > 0, !isCircle {
                    options.append(remembering(leaf, as: reading))
                } else if !isCut || options.count < 2 {
                    // Further ones would add nothing.
                    options.append(.unknown)
                    isCut = true
                }
            }
        }
        // A field or an optional is nil before it is set.
        if options.count > 1, options.contains(where: \.isConstantData) { options.removeAll { $0.integer == 0 } }
        var value = Value(either: options)
        if !passed.isEmpty { value.sources = passed + value.sources }
        value.identity = options.first { $0.className != nil }?.identity ?? field ?? value.identity
        return value
    }

    private func spend() {
        budget -= 1
        lowestBudget = min(lowestBudget, budget)
    }

    private func remembering(_ leaf: Leaf, as reading: Reading) -> Value {
        switch leaf {
        case .computed, .allocation, .external, .specialised: break
        default: return value(of: leaf, as: reading)
        }
        if let result = known.result(of: leaf, as: reading, withBudget: budget),
            result.openFunctions.allSatisfy({ entry(into: $0) == nil })
        {
            lowestBudget = min(lowestBudget, budget - result.need)
            budget -= result.cost
            openFunctions += result.openFunctions
            return result.value
        }
        let outer = (budget: budget, lowest: lowestBudget, depends: dependsOnQuery, openCount: openFunctions.count)
        (lowestBudget, dependsOnQuery) = (budget, false)
        active.append(leaf)
        let value = value(of: leaf, as: reading)
        active.removeLast()
        if !dependsOnQuery, outer.budget - lowestBudget >= KnownDefinitions.leastNeed {
            let result = KnownDefinitions.Result(
                value: value, budget: outer.budget, need: outer.budget - lowestBudget, cost: outer.budget - budget,
                openFunctions: openFunctions[outer.openCount...].uniqued())
            known.insert(result, of: leaf, as: reading)
        }
        (lowestBudget, dependsOnQuery) = (min(lowestBudget, outer.lowest), dependsOnQuery || outer.depends)
        return value
    }

    /// The compiler writes out a way for each of `Data`'s representations, and all hold the same bytes.
    private func isDataOfLiteral(_ leaf: Leaf) -> Bool {
        guard case .specialised(let call) = leaf, let start = program.graph.argument(0, of: call)?.address,
            let end = program.graph.argument(1, of: call)?.address
        else { return false }
        return (1...4096).contains(end &- start)
    }

    private func value(of leaf: Leaf, as reading: Reading) -> Value {
        switch leaf {
        case .constant(let operand, _): return value(ofConstant: operand, as: reading)
        case .computed(let node): return value(ofOperation: node, as: reading)
        case .allocation(let node, let offset):
            return adding(insertionsInto: leaf, to: value(ofObject: node, offset: offset, as: reading))
        case .instance(let type, let allocation):
            var value = Value.unknown
            value.className = allocation.map { _ in program.types[composite: type].title }
            value.identity = allocation.map(Int.init)
            value.dependsOnParameter = allocation == nil
            return value
        case .external(let call, let side, let port, let isPart):
            var value = value(ofCall: call, side, port: port, isPart: isPart)
            value.identity = Int(call) << 32
            if case .integer(let bits) = reading, value.form != .unknown { value = value.keeping(bits: bits) }
            return adding(insertionsInto: leaf, to: value)
        case .specialised(let call): return value(ofSpecialised: call)
        case .entry(let function, let port, _):
            var value = Value.unknown
            value.dependsOnParameter = true
            value.identity = program.graph.parameter(port, of: function).map(Int.init)
            return value
        default: return .unknown
        }
    }

    private func value(ofConstant operand: Operand, as reading: Reading) -> Value {
        guard let address = operand.address else {
            let number = Value(form: .integer(Int(operand.offset)))
            if case .integer(let bits) = reading { return number.keeping(bits: bits) }
            return number
        }
        let frontEnd = program.frontEnd
        // A pointer into a Swift string's text still has that string's flags.
        let start = address >> 60 == 8 ? address & (Location.limit - 1) : address
        switch reading {
        case .integer: return .unknown
        case .cString, .bytes(_, 0):
            return frontEnd.bytes(at: start, count: nil).map { Value(text: $0.withView(\.string)) } ?? .unknown
        case .bytes(_, let length):
            return frontEnd.bytes(at: start, count: length).map(Value.init(bytes:)) ?? .unknown
        case .value:
            var value = Value(form: frontEnd.literal(at: address))
            if value.form == .unknown, let bytes = staticArray(at: address) {
                value.form = .derived(Value(bytes: bytes))
            }
            value.literals = value.texts
            value.className =
                program.importedClass(operand)
                ?? program.types.classObject(at: address).map { program.types[composite: $0].title }
            return value
        }
    }

    /// The first bytes of an array literal, one for each element.
    private func staticArray(at address: UInt64) -> [UInt8]? {
        let frontEnd = program.frontEnd
        guard let count = frontEnd.initialValue(at: address &+ 16, size: 8).number, (1...4096).contains(count),
            frontEnd.initialValue(at: address &+ 24, size: 8).number.map({ $0 >> 1 }) == count
        else { return nil }
        return frontEnd.bytes(at: address &+ UInt64(Step.arrayElements), count: Int(count))
    }

    private func value(ofOperation id: NodeID, as reading: Reading) -> Value {
        let operation = program.graph[node: id].operation
        let inputs = (0..<2).map {
            value(of: [Word(operand: program.graph.operand($0, of: id), site: 0)], as: .integer(bits: 64))
        }
        var result = Value(derivedFrom: inputs)
        if let lefts = inputs[0].integers, let rights = inputs[1].integers, lefts.count * rights.count <= 16 {
            let numbers = lefts.flatMap { left in rights.map { operation.apply(Int64(left), Int64($0)) } }
            result.form = Value(either: numbers.map { $0.map { Value(form: .integer(Int($0))) } ?? .unknown }).form
        }
        if case .integer(let bits) = reading { return result.keeping(bits: bits) }
        return result
    }
}
