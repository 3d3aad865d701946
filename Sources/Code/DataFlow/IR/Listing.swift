import Bytes

/// One function's graph as text, for debugging.
struct Listing {
    private static let portNames =
        (0..<Port.ordinaryCount).map { "arg\($0)" } + ["result", "self", "overflow", "float0", "float1"]

    let program: Program

    func lines(of function: FunctionID) -> [String] {
        let (graph, body) = (program.graph, program.graph.functions[Int(function)])
        let live = liveNodes(of: body)
        let values = body.nodes.filter(live.contains).map { "  %\($0) = " + text(of: $0) }
        let stores = body.stores.map { "  " + text(of: graph.stores[Int($0)]) }
        let calls = body.calls.map { "  " + text(ofCall: $0) }
        let edges = body.edges.map { index -> String in
            let edge = graph.edges[Int(index)]
            let condition = edge.isConditional ? (edge.holds ? " if " : " unless ") + text(of: edge.condition) : ""
            return "  b\(edge.from) -> b\(edge.to)" + condition
        }
        return ["function " + program.frontEnd.address(of: function).hexAddress, "values"] + values + ["stores"]
            + stores + ["calls"] + calls + ["edges"] + edges
    }

    private func liveNodes(of body: FunctionGraph) -> Set<NodeID> {
        let graph = program.graph
        var pending = body.stores.flatMap { [graph.stores[Int($0)].base, graph.stores[Int($0)].value] }
        pending += body.edges.map { graph.edges[Int($0)].condition }
        for call in body.calls {
            pending += [graph[call: call].pointer] + (0..<Port.count).compactMap { graph.argument($0, of: call) }
        }
        var live: Set<NodeID> = []
        while let operand = pending.popLast() {
            guard operand.isNode, live.insert(operand.node).inserted else { continue }
            pending += (0..<graph[node: operand.node].operandCount).map { graph.operand($0, of: operand.node) }
        }
        return live
    }

    func text(of operand: Operand) -> String {
        if let number = operand.number { return (-4096..<4096).contains(number) ? String(number) : hex(number) }
        let index = operand.stride == 0 ? "" : "[i*\(operand.stride)]"
        if let address = operand.address { return text(ofAddress: address) + index }
        guard operand.isNode else { return "?" }
        return "%\(operand.node)" + (operand.offset == 0 ? "" : "+\(operand.offset)") + index
    }

    private func hex(_ number: Int64) -> String { UInt64(bitPattern: number).hexAddress }

    private func text(ofAddress address: UInt64) -> String {
        if let callee = Location.importedSymbol(at: address).flatMap(program.callees.find) { return "&" + callee.name }
        if let callee = Location.importedValue(at: address).flatMap(program.callees.find) { return callee.name }
        guard let field = Location.field(at: address), program.types.field(field) != nil else {
            return "@" + address.hexAddress
        }
        return "&\(program.types.title(of: field))+\(address - Location.ofField(field))"
    }

    func text(of id: NodeID) -> String {
        let node = program.graph[node: id]
        let operands = (0..<node.operandCount).map { text(of: program.graph.operand($0, of: id)) }
            .joined(separator: ", ")
        switch node.kind {
        case .parameter: return "parameter " + Self.portNames[Int(node.detail)]
        case .result: return "\(Self.portNames[Int(node.detail)]) of call #\(node.first)"
        case .temporary: return "temporary of \(node.size) bytes"
        case .load: return "load \(node.size) bytes at " + operands
        case .operation: return "\(node.operation) " + operands
        case .phi, .select, .allocation: return "\(node.kind) " + operands
        }
    }

    private func text(of store: Store) -> String {
        let value = (store.isCopy ? "copy of " : "") + text(of: store.value)
        return
            "\(store.address.hexAddress) b\(store.block)  \(store.length) bytes at \(text(of: store.base)) = \(value)"
    }

    func text(ofCall id: CallID) -> String {
        let call = program.graph[call: id]
        let target =
            switch call.kind {
            case .direct: "call " + program.frontEnd.address(of: call.target).hexAddress
            case .closure: "closure " + program.frontEnd.address(of: call.target).hexAddress
            case .named: "call " + program.callees[call.target].name
            case .toSuper: "call super " + program.callees[call.target].name
            case .indirect: "call " + text(of: call.pointer)
            case .return: "return"
            }
        let arguments = (0..<Port.count).compactMap { port in
            program.graph.argument(port, of: id).map { "\(Self.portNames[port]): \(text(of: $0))" }
        }
        return "\(call.address.hexAddress) b\(call.block)  #\(id) \(target) (\(arguments.joined(separator: ", ")))"
    }
}
