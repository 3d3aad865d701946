import Bytes
import Text

/// Guesses what a view's property was initialised with, where the code makes the view with no trace of its type.
struct ViewLiterals {
    private let program: Program

    init(_ program: Program) { self.program = program }

    /// The long strings that the view's parents write into their bodies; for `@State`, those that any state begins with.
    func literals(near id: FieldID) -> [String] {
        guard let view = program.types.field(id)?.owner else { return [] }
        guard !program.types.declaredType(of: id).isWrapper else { return initialStates }
        let parents = program.types.bodyTypes.keys.sorted().filter { program.types.children(of: $0).contains(view) }
        return parents.flatMap(bodies).map { program.graph.functions[Int($0)] }.flatMap { body in
            body.stores.compactMap { text(program.graph.stores[Int($0)].value) }
                + body.calls.compactMap(literal(madeBy:))
        }.uniqued()
    }

    private var initialStates: [String] {
        let graph = program.graph
        let makers = (0..<CalleeID(program.callees.count)).filter {
            program.callees[$0].name.begins(with: "SwiftUI.State.init(")
        }
        return makers.flatMap(program.liftedCalls).flatMap { call in
            graph.functions[Int(graph[call: call].function)].stores.map { graph.stores[Int($0)] }
                .filter { $0.base == graph.argument(0, of: call)?.advanced(by: 8) }.compactMap { text($0.value) }
        }.uniqued()
    }

    /// Its methods, their closures, and the functions that return views to those.
    private func bodies(of view: CompositeID) -> [FunctionID] {
        EmbeddedViews(program).functions(of: view) { $0.kind == .closure || $0.has(Port.indirectResult) }
    }

    /// Unoptimised code makes each string by a call.
    private func literal(madeBy id: CallID) -> String? {
        let call = program.graph[call: id]
        guard call.kind == .named, program.callees[call.target].name.includes("(_builtinStringLiteral:"),
            let address = program.graph.argument(0, of: id)?.address
        else { return nil }
        return program.frontEnd.bytes(at: address, count: nil)?.withView(\.string)
    }

    private func text(_ word: Operand) -> String? {
        guard let address = word.address, address >> 60 == 8,
            case .text(let text) = program.frontEnd.literal(at: address)
        else { return nil }
        return text
    }
}
