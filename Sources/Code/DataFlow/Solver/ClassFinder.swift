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

        init(_ leaves: some Collection<Leaf>, in program: Program) {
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
                if case .text = program.frontEnd.literal(at: address) {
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
    @exclusivity(unchecked) private var known = DenseMap<Classes>()

    init(_ program: Program) { solver = Solver(program, mode: .types, resolver: Resolver(program)) }

    func classes(of operand: Operand) -> Classes {
        guard operand.isNode, operand.offset == 0 else {
            return Classes(operand.isConstant ? [.constant(operand, site: 0)] : [], in: solver.program)
        }
        if let classes = known[operand.node] { return classes }
        let classes = Classes(solver.leaves(of: operand), in: solver.program)
        known.insert(classes, for: operand.node)
        return classes
    }
}

extension Program {
    func importedClass(_ operand: Operand) -> String? {
        operand.address.flatMap(Location.importedSymbol).flatMap(callees.find)?.symbol.removing(prefix: "OBJC_CLASS_$_")
    }
}
