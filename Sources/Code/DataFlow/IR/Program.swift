/// The graphs of one binary, lifted as they are asked for, with the indexes that lead backwards through them.
final class Program {
    enum Scope {
        /// All Swift and Objective-C is lifted, so that every store to a field and every call through a pointer is known.
        case whole
        /// Only what the queries reach is lifted.
        case onDemand
    }

    let frontEnd: any FrontEnd
    let types: TypeTable
    let callees: CalleeTable
    let scope: Scope
    /// Other binaries may call it.
    let isLibrary: Bool
    @exclusivity(unchecked) private(set) var graph = Graph()
    /// In the order in which they were lifted.
    private(set) var lifted: [FunctionID] = []
    @exclusivity(unchecked) private(set) var stepsLeft: Int
    /// The first function that a bound kept from being lifted.
    private(set) var firstCut: FunctionID?

    /// Direct calls and closures, by the function that they run.
    @exclusivity(unchecked) private var incoming: [[CallID]]
    @exclusivity(unchecked) private var callsByCallee = IntegerMap<[CallID]>()
    /// The uses of writable addresses, by `bucket`.
    @exclusivity(unchecked) private var addressUses = IntegerMap<[CellUse]>()
    @exclusivity(unchecked) private var linker = UseLinker()
    @exclusivity(unchecked) private var hasPlainC = false
    @exclusivity(unchecked) private var searchedAddresses = IntegerSet()
    @exclusivity(unchecked) private var partlySearched = IntegerSet()
    @exclusivity(unchecked) private var liftedWithInliners = IntegerSet()
    @exclusivity(unchecked) private var receivers = DenseMap<[CompositeID]>()
    @exclusivity(unchecked) private var selectors = DenseMap<[CalleeID]>()

    init(_ frontEnd: any FrontEnd, scope: Scope, isLibrary: Bool = false, steps: Int) {
        self.isLibrary = isLibrary
        self.frontEnd = frontEnd
        self.scope = scope
        types = frontEnd.types
        callees = frontEnd.callees
        stepsLeft = steps
        graph.functions = [FunctionGraph](repeating: FunctionGraph(), count: frontEnd.functionCount)
        incoming = [[CallID]](repeating: [], count: frontEnd.functionCount)
        guard scope == .whole else { return }
        let functions = (0..<FunctionID(frontEnd.functionCount)).filter { !frontEnd.isPlainC($0) }
        graph.reserve(forInstructions: frontEnd.instructionCount)
        hasPlainC = functions.count < frontEnd.functionCount
        for function in functions where !frontEnd.isContinuation(function) { liftAlone(function) }
        for function in functions { liftAlone(function) }
        // The forwarders of closures lie side by side and call no runtime, so they look like C.
        let closures = graph.calls.filter { $0.kind == .closure }.map(\.target)
        for function in closures where frontEnd.isPlainC(function) {
            liftAlone(function)
            graph.functions[Int(function)].isPlainC = false
        }
    }

    /// Returns false once the budget is spent.
    @inline(__always) func spend(_ steps: Int) -> Bool {
        stepsLeft -= steps
        return stepsLeft > 0
    }

    /// Returns whether the function has a graph.
    @discardableResult func lift(_ function: FunctionID) -> Bool {
        if graph.functions[Int(function)].state == .notLifted { liftOwner(of: function, depth: 0) }
        return graph.functions[Int(function)].state == .lifted
    }

    /// A continuation is lifted with the async function whose code names it.
    private func liftOwner(of function: FunctionID, depth: Int) {
        if depth < 64, frontEnd.isContinuation(function) {
            let earlier = frontEnd.referrers(of: frontEnd.address(of: function)).filter { $0 != function }.min()
            if let earlier, graph.functions[Int(earlier)].state == .notLifted {
                liftOwner(of: earlier, depth: depth + 1)
            }
        }
        liftAlone(function)
    }

    private func liftAlone(_ function: FunctionID) {
        guard graph.functions[Int(function)].state == .notLifted else { return }
        if stepsLeft > 0 { stepsLeft -= frontEnd.lift(function, into: &graph) }
        guard graph.functions[Int(function)].state == .lifted else {
            graph.functions[Int(function)].state = .cut
            firstCut = firstCut ?? function
            return
        }
        lifted.append(function)
        graph.functions[Int(function)].isPlainC = frontEnd.isPlainC(function)
        linker.link(function, in: &graph)
        for use in linker.addressUses where frontEnd.isWritable(UInt64(bitPattern: use.address)) {
            addressUses[Self.bucket(of: UInt64(bitPattern: use.address)), default: []].append(use)
        }
        for index in graph.functions[Int(function)].calls {
            let call = graph[call: index]
            switch call.kind {
            case .direct, .closure: incoming[Int(call.target)].append(index)
            case .named, .toSuper: callsByCallee[UInt64(call.target), default: []].append(index)
            case .indirect, .return: break
            }
        }
    }

    /// Lifts the code that names an address, and the callers that have such code inlined, as far as one search may.
    private func liftReferrers(of address: UInt64) {
        guard scope == .onDemand || hasPlainC, searchedAddresses.insert(address) else { return }
        let floor = stepsLeft - Bounds.stepsPerSearch
        if !frontEnd.referrers(of: address).allSatisfy({ liftWithInliners($0, stoppingAt: floor) }) {
            partlySearched.insert(address)
        }
    }

    /// Whether so much code names an address that not all of it is lifted.
    func isWidelyUsed(_ address: UInt64) -> Bool {
        liftReferrers(of: address)
        return partlySearched.contains(address)
    }

    /// Returns false if it stopped because no more steps than `floor` were left.
    @discardableResult func liftWithInliners(_ function: FunctionID, stoppingAt floor: Int = .min, depth: Int = 0)
        -> Bool
    {
        guard stepsLeft > floor || graph.functions[Int(function)].state != .notLifted else { return false }
        lift(function)
        guard scope == .onDemand || hasPlainC, depth < Bounds.inliningDepth, frontEnd.isInlined(function),
            !liftedWithInliners.contains(UInt64(function)), spend(1)
        else { return true }
        let isWhole = frontEnd.referrers(of: frontEnd.address(of: function)).allSatisfy {
            spend(1) && liftWithInliners($0, stoppingAt: floor, depth: depth + 1)
        }
        if isWhole { liftedWithInliners.insert(UInt64(function)) }
        return isWhole
    }

    /// The direct calls of a function, and the places that make a closure of it.
    func calls(into function: FunctionID) -> [CallID] {
        liftReferrers(of: frontEnd.address(of: function))
        return incoming[Int(function)]
    }

    @inline(__always) func containsUse(of node: NodeID, where isSought: (Use) -> Bool) -> Bool {
        graph[node: node].uses.contains { isSought(graph.uses[$0]) }
    }

    /// The types of a function's `self`, if this port holds it.
    func receivers(of function: FunctionID, port: Int) -> [CompositeID] {
        let key = 2 * function + (port == 0 ? 0 : 1)
        guard port == 0 || port == Port.context else { return [] }
        if let known = receivers[key] { return known }
        let found = types.receivers(of: frontEnd.address(of: function), port: port)
        receivers.insert(found, for: key)
        return found
    }

    /// Those that a function is the method for.
    func selectors(of function: FunctionID) -> [CalleeID] {
        if let known = selectors[function] { return known }
        let found = types.methods.methods(at: frontEnd.address(of: function))
            .compactMap(types.methods.selectorAddress).map(callees.selector(at:)).uniqued()
        selectors.insert(found, for: function)
        return found
    }

    /// Among the functions that are lifted so far.
    func liftedCalls(to callee: CalleeID) -> [CallID] { callsByCallee[UInt64(callee)] ?? [] }

    func sends(of selector: CalleeID) -> [CallID] {
        if scope == .onDemand, searchedAddresses.insert(Location.ofImport(selector)) {
            for function in frontEnd.senders(of: selector) { liftWithInliners(function) }
        }
        return liftedCalls(to: selector)
    }

    /// The loads, stores and arguments that may touch a global or a field through its constant address.
    func uses(near address: UInt64) -> [CellUse] {
        if let field = Location.field(at: address) {
            if let slot = types.field(field)?.offsetSlot { liftReferrers(of: slot) }
            return addressUses[Self.bucket(of: address)] ?? []
        }
        liftReferrers(of: address)
        liftReferrers(of: address &- 8)
        return (addressUses[Self.bucket(of: address) &- 1] ?? []) + (addressUses[Self.bucket(of: address)] ?? [])
    }

    private static func bucket(of address: UInt64) -> UInt64 {
        Location.field(at: address).map(Location.ofField) ?? address >> 6
    }
}
