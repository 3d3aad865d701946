import Bytes

/// Turns instructions into the places that findings cite.
final class PlaceNamer {
    /// A nameless function this short is outlined code, in bytes.
    private static let largestScrap = 48
    private static let reachDepth = 4
    private static let mostReached = 400

    private let program: Program
    private var reachingSelectors: [UInt64: Set<String>] = [:]

    init(_ program: Program) { self.program = program }

    /// Notes the functions to which a few calls lead from a method.
    func noteReach(of selector: String, from start: FunctionID, resolver: Resolver) {
        var (reached, frontier): (Set<FunctionID>, [FunctionID]) = ([start], [start])
        for _ in 0..<Self.reachDepth {
            let calls = frontier.filter { program.lift($0) }.flatMap { program.graph.functions[Int($0)].calls }
            let inlined = calls.compactMap { program.frontEnd.function(containing: program.graph[call: $0].address) }
            reached.formUnion(inlined)
            frontier = calls.filter { program.graph[call: $0].kind != .indirect }.flatMap {
                resolver.targets(of: $0).functions
            }
            .filter { reached.count < Self.mostReached && reached.insert($0).inserted }
        }
        for function in reached {
            reachingSelectors[program.frontEnd.address(of: function), default: []].insert(selector)
        }
    }

    func function(_ id: FunctionID) -> CodeFunction {
        var function = program.frontEnd.describe(id)
        function.reachedFrom = reachingSelectors[function.address] ?? []
        return function
    }

    func place(_ address: UInt64) -> CodePlace {
        let id = program.frontEnd.function(containing: address)
        return CodePlace(address: address, function: id.map(function) ?? CodeFunction(address: address))
    }

    /// The call itself, and then those that it was inlined at. Where the compiler moved it into a nameless scrap,
    /// only the latter matter.
    func chain(of call: CallID) -> [CodePlace] {
        let instruction = program.graph[call: call]
        let places = [instruction.address, instruction.inlinedAt, instruction.outerAddress].uniqued().map(place)
        return places.dropLast().drop(while: isScrap) + places.suffix(1)
    }

    private func isScrap(_ place: CodePlace) -> Bool {
        let next = place.function.address &+ UInt64(Self.largestScrap)
        return place.function.name == nil
            && program.frontEnd.function(containing: next).map(program.frontEnd.address) != place.function.address
    }
}
