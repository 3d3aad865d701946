import Testing

@testable import DataFlow

@Suite struct PrunerTests {
    private var graph = Graph()

    private mutating func add(_ kind: Node.Kind, _ operands: Operand...) -> Operand {
        graph.nodes.append(Node(kind: kind, first: Int32(graph.operands.count), site: 0, function: 0))
        graph.operands += operands
        return Operand(node: NodeID(graph.nodes.count - 1))
    }

    private mutating func store(_ value: Operand, into base: Operand) {
        graph.stores.append(
            Store(base: base, value: value, length: 8, isCopy: false, block: 0, function: 0, address: 0))
    }

    @Test mutating func whatOnlyDeadValuesReadGoesWithThem() {
        let mark = graph.mark
        let parameter = add(.parameter)
        let unreadCopy = add(.temporary)
        store(add(.phi, parameter, .number(1)), into: unreadCopy)
        _ = add(.phi, unreadCopy, parameter)
        let readCopy = add(.temporary)
        store(add(.phi, parameter, .number(2)), into: readCopy)
        store(readCopy.advanced(by: 8), into: parameter)

        var pruner = Pruner()
        pruner.prune(&graph, since: mark)

        #expect(graph.nodes[mark.nodes...].map(\.kind) == [.parameter, .temporary, .phi])
        let (copy, phi) = (Operand(node: parameter.node + 1), Operand(node: parameter.node + 2))
        #expect(graph.stores.map(\.base) == [copy, parameter])
        #expect(graph.stores.map(\.value) == [phi, copy.advanced(by: 8)])
        #expect([0, 1].map { graph.operand($0, of: phi.node) } == [parameter, .number(2)])
    }

    @Test mutating func aLoopOfPhisDoesNotKeepItselfAlive() {
        let mark = graph.mark
        let parameter = add(.parameter)
        let head = add(.phi, parameter, Operand(node: parameter.node + 2))
        _ = add(.phi, head, .number(0))

        var pruner = Pruner()
        pruner.prune(&graph, since: mark)

        #expect(graph.nodes[mark.nodes...].map(\.kind) == [.parameter])
    }
}
