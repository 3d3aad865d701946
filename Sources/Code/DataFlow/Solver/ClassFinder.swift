import Text

/// Works out the classes of objects.
final class ClassFinder {
    struct Classes {
        private(set) var local: [CompositeID] = []
        /// The names of classes of other images.
        private(set) var foreign: [String] = []
        /// It is the class itself, and no instance.
        private(set) var isClass = false
        /// It is never a pointer to a struct, a context or a buffer.
        private(set) var isOnlyInstances = true

        var isUnknown: Bool { local.isEmpty && foreign.isEmpty }

        init() {}

        init(_ leaves: [Leaf], in program: Program) {
            for leaf in leaves { add(leaf, in: program) }
            // A class among the leaves of a new object is what it was made of.
            if leaves.contains(where: { if case .allocation = $0 { true } else { false } }) { isClass = false }
        }

        func names(in types: TypeTable) -> [String] { foreign + local.flatMap(types.classNames) }

        private mutating func add(_ leaf: Leaf, in program: Program) {
            switch leaf {
            case .instance(let type, _):
                if !local.contains(type) { local.append(type) }
            case .field(let field):
                if case .foreign(let name) = program.types.declaredType(of: field).object { add(foreign: name) }
            case .constant(let value, _):
                guard let address = value.address else { return }
                isOnlyInstances = false
                if let type = program.types.classObject(at: address), !local.contains(type) { local.append(type) }
                if let name = program.importedClass(value) { add(foreign: name) }
                if program.frontEnd.isText(at: address) {
                    add(foreign: "NSString")
                } else {
                    isClass = true
                }
            case .allocation(let node, _):
                isOnlyInstances = false
                guard program.graph[node: node].kind == .allocation else { return }
                if let name = program.importedClass(program.graph.operand(0, of: node)) { add(foreign: name) }
            case .external(let call, .result, _, false):
                // A method of a class most often returns an instance of it.
                let callee = program.callees[program.graph[call: call].target]
                let receiver = callee.isSelector ? program.graph.argument(0, of: call) : nil
                if let name = callee.summary.resultClass ?? receiver.flatMap(program.importedClass) {
                    add(foreign: name)
                }
            default: break
            }
        }

        private mutating func add(foreign name: String) {
            if !foreign.contains(name) { foreign.append(name) }
        }
    }

    let solver: Solver
    @exclusivity(unchecked) private var known: [Classes] = []
    /// For each node that has been searched: 0 if no class was found, and else its place in `known` plus one.
    @exclusivity(unchecked) private var places = PagedNumbers()

    init(_ program: Program) {
        solver = Solver(program, mode: .types, resolver: Resolver(program))
        places.reserveCapacity(program.graph.nodes.count)
    }

    func classes(of operand: Operand) -> Classes {
        guard operand.isNode, operand.offset == 0 else {
            return Classes(operand.isConstant ? [.constant(operand, site: 0)] : [], in: solver.program)
        }
        return classes(of: operand.node) ?? Classes()
    }

    /// The classes of a pointer, if it is never anything but an instance of one.
    @inline(__always) func onlyClasses(of node: NodeID) -> [CompositeID]? {
        guard let found = classes(of: node), found.isOnlyInstances, !found.local.isEmpty else { return nil }
        return found.local
    }

    /// Nil where none is known, as for most values.
    @inline(__always) private func classes(of node: NodeID) -> Classes? {
        let place = places[node]
        return place < 0 ? search(from: node) : place == 0 ? nil : known[Int(place) - 1]
    }

    private func search(from node: NodeID) -> Classes? {
        let found = Classes(solver.leaves(of: Operand(node: node)), in: solver.program)
        if !found.isUnknown { known.append(found) }
        places[node] = found.isUnknown ? 0 : Int32(known.count)
        return found.isUnknown ? nil : found
    }
}

extension Program {
    func importedClass(_ operand: Operand) -> String? {
        operand.address.flatMap(Location.importedSymbol).flatMap(callees.find)?.symbol.removing(prefix: "OBJC_CLASS_$_")
    }
}
