import Bytes

/// The cells that frameworks keep for an app: `@State`, `@Published`, a notification's payload, a continuation's result.
/// Each is known by where its key comes from, so a binding and the state that it projects are the same cell.
final class KeyedCells {
    struct Writer {
        enum Kind {
            case value(Place)
            /// The call returns the cell's address in this port.
            case address(port: Int)
            /// A control that writes what the user enters.
            case source(SourceKind)
        }

        let call: CallID
        let kind: Kind
    }

    struct Cell {
        var writers: [Writer] = []
        /// The property of a view that it belongs to.
        var field: FieldID?
        /// For a binding that is made of a getter and a setter.
        var getter: FunctionID?
        var setter: FunctionID?
    }

    private enum Key: Hashable {
        case field(FieldID)
        case call(CallID)
        case constant(UInt64)
        case allocation(NodeID)
    }

    private unowned let resolver: Resolver
    private let keys: Solver
    private var cells: [Cell] = []
    private var ids: [Key: Int32] = [:]
    private var known = IntegerMap<[Int32]>()
    private var setterWriters: [FunctionID: [Writer]] = [:]
    private var indexedFunctions = 0

    init(resolver: Resolver, keys: Solver) {
        self.resolver = resolver
        self.keys = keys
    }

    private var program: Program { keys.program }

    subscript(id: Int32) -> Cell {
        indexWriters()
        return cells[Int(id)]
    }

    /// What is written to the bindings that this function is the setter of.
    func writers(through setter: FunctionID) -> [Writer] {
        indexWriters()
        return setterWriters[setter] ?? []
    }

    func cells(behind key: Place, at call: CallID) -> [Int32] {
        guard key.side != .call else { return [cell(.call(call))] }
        let slot = UInt64(call) << 8 | UInt64(key.port)
        if let found = known[slot] { return found }
        let leaves = keys.leaves(of: key, at: call)
        let fields = leaves.compactMap { leaf -> Int32? in
            guard case .field(let field) = leaf, program.types.declaredType(of: field).isWrapper else { return nil }
            let id = cell(.field(field))
            cells[Int(id)].field = field
            return id
        }
        // What a property was initialised with is not its identity.
        let others = leaves.compactMap { cell(of: $0, isAlone: fields.isEmpty) }
        let found = Array((fields + others).uniqued().prefix(Bounds.callTargets))
        known.insert(found, for: slot)
        return found
    }

    private func cell(of leaf: Leaf, isAlone: Bool) -> Int32? {
        switch leaf {
        case .constant(let value, _):
            guard let address = value.address else { return nil }
            if let function = program.frontEnd.function(calledThrough: address) {
                let id = cell(.constant(address))
                cells[Int(id)].setter = function
                return id
            }
            guard let keyPath = program.frontEnd.keyPath(at: address) else {
                return isAlone ? cell(.constant(address)) : nil
            }
            let id = cell(.constant(keyPath.identity))
            cells[Int(id)].getter = cells[Int(id)].getter ?? keyPath.getter
            cells[Int(id)].setter = cells[Int(id)].setter ?? keyPath.setter
            return id
        case .external(let call, _, _, _) where isAlone: return cell(.call(call))
        case .allocation(let node, _) where isAlone: return cell(.allocation(node))
        case .field(let field) where isAlone: return cell(.field(field))
        default: return nil
        }
    }

    private func cell(_ key: Key) -> Int32 {
        if let id = ids[key] { return id }
        cells.append(Cell())
        ids[key] = Int32(cells.count - 1)
        return Int32(cells.count - 1)
    }

    private func indexWriters() {
        guard indexedFunctions < program.lifted.count else { return }
        let functions = program.lifted[indexedFunctions...]
        indexedFunctions = program.lifted.count
        for function in functions {
            for call in program.graph.functions[Int(function)].calls {
                let instruction = program.graph[call: call]
                guard instruction.kind == .named, program.callees[instruction.target].writesKeyedCell,
                    let summary = resolver.targets(of: call).summary
                else { continue }
                for (value, key) in summary.stores { add(Writer(call: call, kind: .value(value)), behind: key) }
                for (place, kind) in summary.sources where place.isStored {
                    var key = place
                    key.isStored = false
                    add(Writer(call: call, kind: .source(kind)), behind: key)
                }
                for (key, output) in summary.loads where output.side == .result && output.isIndirect {
                    add(Writer(call: call, kind: .address(port: output.port)), behind: key)
                }
            }
        }
    }

    private func add(_ writer: Writer, behind key: Place) {
        for id in cells(behind: key, at: writer.call) {
            cells[Int(id)].writers.append(writer)
            if let setter = cells[Int(id)].setter { setterWriters[setter, default: []].append(writer) }
        }
    }
}
