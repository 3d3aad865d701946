/// Answers "where can this value have come from?" by walking the graphs backwards, along access paths.
///
/// What a function returns or writes is worked out once for each path, as a summary in terms of its parameters, and
/// each call applies that to its own arguments. So two callers of one helper do not see each other's data.
final class Solver {
    /// Each mode may ask those before it, and none asks itself.
    enum Mode {
        /// The classes of objects. It stops at fields, whose types are declared.
        case types
        /// The targets of calls, and the identity of the cells that frameworks keep.
        case targets
        /// The instructions whose very value it may be.
        case definitions
        /// All that went into it, or into anything that it points to.
        case data
    }

    typealias GoalID = Int32
    typealias FactID = Int32

    /// A question. Its answer is its leaves, and those of the goals that it is linked to.
    struct Goal: QuickHashable {
        enum Kind: UInt8 {
            /// Asked from outside. A local one stops at its function's parameters.
            case query
            case localQuery
            /// Summaries: what a function returns in a port, and what it writes through one.
            case returns
            case effects
            /// What any caller passes in a port.
            case callers
            case closureResult
            /// The class that an object is made of.
            case classOf
            /// A field or a global; the path begins with its address.
            case cell
            /// A cell that a framework keeps.
            case keyedCell
        }

        let kind: Kind
        var subject: Int32 = 0
        var port: Int32 = 0
        let path: PathID

        var stopsAtParameters: Bool { kind == .localQuery || kind == .returns || kind == .effects }
        var quickHash: UInt64 { UInt64(kind.rawValue).mixed(with: subject).mixed(with: port).mixed(with: path) }
    }

    /// The heads of a goal's lists.
    struct Answer {
        var leaves: Int32 = -1
        var links: Int32 = -1
        var ports: Int32 = -1
        var callers: Int32 = -1
        var factCount: Int32 = 0
        /// The first thing on the way that could not be followed.
        var gap: Gap?
    }

    /// "The goal depends on what lies along this path from this node."
    struct Fact: QuickHashable {
        enum Direction: UInt8 {
            /// Both where the node comes from, and what is written through it.
            case read
            /// Only what is written through it, here or through its aliases.
            case writes
            /// Only what a temporary held before the call that it is given to.
            case initial
        }

        let goal: GoalID
        let node: NodeID
        let path: PathID
        let direction: Direction

        var quickHash: UInt64 { UInt64(direction.rawValue).mixed(with: goal).mixed(with: node).mixed(with: path) }
    }

    /// How a fact was reached. One is kept for each, and a trace is built from them only for a result.
    struct Cursor {
        var goal: GoalID
        var fact: FactID = -1
        /// The call that was crossed, or the complement of the store.
        var crossing: Int32 = Cursor.nothing

        static let nothing = Int32.min

        func crossing(call: CallID) -> Cursor { Cursor(goal: goal, fact: fact, crossing: call) }
        func crossing(store: Int32) -> Cursor { Cursor(goal: goal, fact: fact, crossing: ~store) }
    }

    // The run-time checks of exclusive access would be a tenth of the time, and no method here lends its state out.
    let program: Program
    let mode: Mode
    let resolver: Resolver
    @exclusivity(unchecked) var paths = PathTable()
    /// For the `secret` source: whether a field or a key is named like a credential.
    var namesCredential: (String) -> Bool = { _ in false }
    var constantTexts: (Place, CallID) -> [String] = { _, _ in [] }

    @exclusivity(unchecked) private(set) var goals = Interner<Goal>()
    @exclusivity(unchecked) private(set) var answers: [Answer] = []
    @exclusivity(unchecked) private(set) var facts = Interner<Fact>()
    @exclusivity(unchecked) private(set) var predecessors: [(fact: FactID, crossing: Int32)] = []
    @exclusivity(unchecked) private(set) var leaves: [(leaf: Leaf, next: Int32)] = []
    @exclusivity(unchecked) private(set) var links: [(target: GoalID, next: Int32)] = []
    /// How each leaf and each link was reached. Like the predecessors, they are kept only for traces of data.
    @exclusivity(unchecked) private(set) var leafCursors: [Cursor] = []
    @exclusivity(unchecked) private(set) var linkCursors: [Cursor] = []
    @exclusivity(unchecked) private var ports: [(port: Int32, path: PathID, next: Int32)] = []
    @exclusivity(unchecked) private var callers: [(cursor: Cursor, next: Int32)] = []
    @exclusivity(unchecked) private var reachedPorts = Interner<Fact>()
    @exclusivity(unchecked) private var askedPaths = AskedPaths()
    @exclusivity(unchecked) private var factCounts: [Int32]
    /// The worklist is what lies beyond these.
    @exclusivity(unchecked) private var solvedGoals = 0
    @exclusivity(unchecked) private var solvedFacts = 0
    @exclusivity(unchecked) private var visits: [Int32] = []
    @exclusivity(unchecked) private var visitCount: Int32 = 0
    @exclusivity(unchecked) private var pending: [GoalID] = []

    init(_ program: Program, mode: Mode, resolver: Resolver) {
        self.program = program
        self.mode = mode
        self.resolver = resolver
        factCounts = [Int32](repeating: 0, count: program.frontEnd.functionCount)
        // Room that is never filled costs nothing, while an array that doubles is held twice for a time.
        let expected = program.graph.nodes.count
        if !isExact {
            facts.reserveCapacity(2 * expected)
            predecessors.reserveCapacity(2 * expected)
        }
        askedPaths.reserveCapacity(forNodes: expected)
        callers.reserveCapacity(expected / 2)
        goals.reserveCapacity(expected / 2)
        answers.reserveCapacity(expected / 2)
        leaves.reserveCapacity(expected / 2)
        links.reserveCapacity(expected / 2)
    }

    var isExact: Bool { mode != .data }

    /// Whether one query has had its share. The data of all sinks is asked about at once.
    @inline(__always) private func isSpent(since start: (facts: Int, stepsLeft: Int)) -> Bool {
        guard program.scope == .whole else {
            return start.stepsLeft - program.stepsLeft
                > (isExact ? Bounds.stepsPerLibraryQuery : Bounds.stepsForLibrarySinks)
        }
        return isExact
            && solvedFacts - start.facts > (mode == .types ? Bounds.factsPerClassQuery : Bounds.factsPerQuery)
    }

    func goal(_ goal: Goal) -> GoalID {
        let (id, isNew) = goals.intern(goal)
        if isNew { answers.append(Answer()) }
        return id
    }

    /// Starts a query, to which `read` then adds what is asked.
    func newQuery(isLocal: Bool = false) -> Cursor {
        answers.append(Answer())
        return Cursor(goal: goals.addUnique(Goal(kind: isLocal ? .localQuery : .query, path: 0)))
    }

    @inline(__always) func add(_ node: NodeID, _ path: PathID, _ direction: Fact.Direction, _ cursor: Cursor) {
        guard facts.intern(Fact(goal: cursor.goal, node: node, path: path, direction: direction)).isNew else { return }
        if !isExact { predecessors.append((cursor.fact, cursor.crossing)) }
    }

    /// Whether a value may be asked about one more path.
    private func admits(_ fact: Fact) -> Bool {
        answers[Int(fact.goal)].factCount += 1
        let most = mode == .types ? Bounds.factsPerClassGoal : Bounds.factsPerGoal
        guard answers[Int(fact.goal)].factCount <= most else { return false }
        guard !paths.isEmpty(fact.path) else { return true }
        let function = Int(program.graph[node: fact.node].function)
        factCounts[function] += 1
        guard factCounts[function] <= Bounds.factsPerFunction else { return false }
        let isPlainC = program.graph.functions[function].isPlainC
        if isPlainC, mode == .types || paths.depth(of: fact.path) > Bounds.pathDepthInC { return false }
        return askedPaths.admit(
            fact.path, for: fact.node, upTo: isPlainC ? Bounds.pathsPerValueInC : Bounds.pathsPerValue)
    }

    func add(_ leaf: Leaf, _ cursor: Cursor) {
        if !isExact { leafCursors.append(cursor) }
        leaves.append((leaf, answers[Int(cursor.goal)].leaves))
        answers[Int(cursor.goal)].leaves = Int32(leaves.count - 1)
    }

    @discardableResult func link(to target: Goal, _ cursor: Cursor) -> GoalID {
        let id = goal(target)
        if !isExact { linkCursors.append(cursor) }
        links.append((id, answers[Int(cursor.goal)].links))
        answers[Int(cursor.goal)].links = Int32(links.count - 1)
        return id
    }

    func note(_ gap: Gap, _ cursor: Cursor) {
        guard answers[Int(cursor.goal)].gap == nil else { return }
        answers[Int(cursor.goal)].gap = gap
        if isExact { add(.unknown, cursor) }
    }

    /// Applies a summary at the call that the cursor crosses, now and as it grows.
    func apply(_ summary: Goal, _ cursor: Cursor) {
        let id = Int(link(to: summary, cursor))
        callers.append((cursor, answers[id].callers))
        answers[id].callers = Int32(callers.count - 1)
        var index = answers[id].ports
        while index >= 0 {
            let reached = ports[Int(index)]
            resume(cursor, port: Int(reached.port), path: reached.path, of: summary)
            index = reached.next
        }
    }

    func reachedParameters(of goal: GoalID) -> [(port: Int, path: PathID)] {
        var found: [(Int, PathID)] = []
        var index = answers[Int(goal)].ports
        while index >= 0 {
            found.append((Int(ports[Int(index)].port), ports[Int(index)].path))
            index = ports[Int(index)].next
        }
        return found
    }

    func reach(port: Int, of function: FunctionID, _ path: PathID, _ cursor: Cursor) {
        let summary = goals.keys[Int(cursor.goal)]
        guard summary.stopsAtParameters else {
            link(to: Goal(kind: .callers, subject: function, port: Int32(port), path: path), cursor)
            return
        }
        guard reachedPorts.intern(Fact(goal: cursor.goal, node: Int32(port), path: path, direction: .read)).isNew else {
            return
        }
        ports.append((Int32(port), path, answers[Int(cursor.goal)].ports))
        answers[Int(cursor.goal)].ports = Int32(ports.count - 1)
        var index = answers[Int(cursor.goal)].callers
        while index >= 0 {
            resume(callers[Int(index)].cursor, port: port, path: path, of: summary)
            index = callers[Int(index)].next
        }
    }

    /// The context of a closure is the one that it was made with, whichever pointer it was called through.
    private func resume(_ cursor: Cursor, port: Int, path: PathID, of summary: Goal) {
        let call = cursor.crossing
        if program.graph[call: call].kind == .indirect, resolver.isClosure(summary.subject, contextPort: port) {
            link(to: Goal(kind: .callers, subject: summary.subject, port: Int32(port), path: path), cursor)
        } else {
            readArgument(port, of: call, path, cursor)
        }
    }

    /// Runs the worklist until it is empty. Once the budget is spent, all that is left on it gets a gap.
    func solve() {
        let start = (facts: solvedFacts, stepsLeft: program.stepsLeft)
        while true {
            if solvedFacts < facts.keys.count {
                let (id, fact) = (FactID(solvedFacts), facts.keys[solvedFacts])
                solvedFacts += 1
                let cursor = Cursor(goal: fact.goal, fact: id)
                if !program.spend(1) || isSpent(since: start) {
                    note(.budget, cursor)
                } else if admits(fact) {
                    follow(fact, cursor)
                } else {
                    note(.pointers(program.graph[node: fact.node].function), cursor)
                }
            } else if solvedGoals < goals.keys.count {
                let cursor = Cursor(goal: GoalID(solvedGoals))
                solvedGoals += 1
                if program.spend(2), !isSpent(since: start) {
                    expand(goals.keys[Int(cursor.goal)], cursor)
                } else {
                    note(.budget, cursor)
                }
            } else {
                break
            }
        }
        // Every goal is now answered for good, and only a trace would need the facts. Without them, the next query's
        // few stay in the processor's cache.
        reachedPorts.removeAll()
        if isExact {
            facts.removeAll()
            solvedFacts = 0
        }
    }

    /// Solves a goal, and gathers the leaves of all that it is linked to.
    func leaves(of start: GoalID) -> [Leaf] {
        solve()
        if visits.count < answers.count { visits += repeatElement(0, count: answers.count + 1024 - visits.count) }
        visitCount += 1
        visits[Int(start)] = visitCount
        var (found, next): ([Leaf], Int) = ([], 0)
        pending.removeAll(keepingCapacity: true)
        pending.append(start)
        while next < pending.count {
            guard next < Bounds.summariesPerQuery, found.count < Bounds.summariesPerQuery else {
                found.append(.unknown)
                break
            }
            let answer = answers[Int(pending[next])]
            next += 1
            var index = answer.leaves
            while index >= 0 {
                let leaf = leaves[Int(index)].leaf
                if !(max(found.count - 16, 0)..<found.count).contains(where: { found[$0] == leaf }) {
                    found.append(leaf)
                }
                index = leaves[Int(index)].next
            }
            index = answer.links
            while index >= 0 {
                let target = Int(links[Int(index)].target)
                if visits[target] != visitCount { pending.append(GoalID(target)) }
                visits[target] = visitCount
                index = links[Int(index)].next
            }
        }
        _ = program.spend(next / 4)
        return found
    }

    func leaves(of operand: Operand, along steps: [Step] = []) -> [Leaf] {
        let cursor = newQuery()
        read(operand, steps.reversed().reduce(PathTable.empty) { paths.prepending($1, to: $0) }, cursor)
        return leaves(of: cursor.goal)
    }

    /// Of the first word of a value at a call.
    func leaves(of place: Place, at call: CallID) -> [Leaf] {
        let cursor = newQuery()
        read(place, at: call, word: Step(offset: 0, length: 1), PathTable.empty, cursor)
        return leaves(of: cursor.goal)
    }
}

/// Where a walk backwards ends.
enum Leaf: Equatable {
    case unknown
    /// `site` tells which constants were written together.
    case constant(Operand, site: UInt32)
    case computed(NodeID)
    /// A heap object that is no instance of a local class, or a temporary; and how far into it the value points.
    case allocation(NodeID, offset: Int64)
    case instance(CompositeID, allocation: NodeID?)
    /// The value passes through this field, or through this call, and the walk goes on.
    case field(FieldID)
    case passed(CallID)
    /// An import or a foreign method gives it. A part is something that the call's result only leads to.
    case external(CallID, Place.Side, port: Int, isPart: Bool)
    /// A function with a `FunctionRole` gives it.
    case specialised(CallID)
    /// A parameter with no known caller.
    case entry(FunctionID, port: Int, Treatments)
    case source(SourceKind, Origin, Treatments)
    /// Another binary of the app gives it.
    case imported(CallID, Treatments)

    enum Origin: Equatable {
        case call(CallID)
        case method(FunctionID, selector: CalleeID)
        case field(FieldID)
        case literal
    }
}

/// Why a walk could not go on.
enum Gap: Equatable {
    case budget
    case largeFunction(FunctionID)
    case pointers(FunctionID)
    case unresolvedCall(CallID)
    case unknownCaller(FunctionID)
    case unseenView(CompositeID)
}
