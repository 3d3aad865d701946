import Bytes

// What lies in a buffer or in an array that the code fills itself.
extension Evaluator {
    private static let countOffset: Int64 = 16
    private static let longestBuffer = 1024

    func value(ofObject id: NodeID, offset: Int64, as reading: Reading) -> Value {
        let pointer = Operand(offset: offset, node: id)
        var value = Value.unknown
        switch reading {
        case .integer: break
        case .cString, .bytes(_, 0):
            let known = bytes(at: pointer, count: Self.longestBuffer).prefix { $0 != nil }.compactMap { $0 }
            guard let end = known.firstIndex(of: 0), end > 0 else { return contents(of: pointer) }
            value = Value(text: Array(known[..<end]).withView(\.string))
        case .bytes(_, let length):
            let known = length > Self.longestBuffer ? [] : bytes(at: pointer, count: length).compactMap { $0 }
            guard known.count == length else { return contents(of: pointer) }
            value = Value(bytes: known)
        case .value:
            if program.graph[node: id].kind == .allocation,
                let name = program.importedClass(program.graph.operand(0, of: id))
            {
                value.className = name
            } else {
                value =
                    offset == 0
                    ? items(ofArray: id).map(Value.init(collection:)) ?? contents(of: pointer) : contents(of: pointer)
            }
        }
        value.identity = Int(id)
        return value
    }

    /// The first value in a buffer whose bytes are not all known.
    private func contents(of pointer: Operand) -> Value {
        let words = (0..<2).map {
            Word(operand: pointer, step: Step(offset: 8 * $0, length: 8), site: 0, isArgument: true)
        }
        var value = value(of: words, as: .value)
        if value.alternatives.contains(where: { $0.integer != nil }) { value.form = .unknown }
        return value
    }

    private func stores(into id: NodeID) -> (stores: [Store], isChangedByCall: Bool) {
        var (found, isChanged): ([Store], Bool) = ([], false)
        for index in program.graph[node: id].uses {
            let use = program.graph.uses[index]
            if use.kind == .storeInto { found.append(program.graph.stores[Int(use.index)]) }
            guard use.kind == .argument, program.graph[call: use.index].kind != .return else { continue }
            let summary = solvers.resolver.targets(of: use.index).summary
            isChanged = isChanged || (summary?.outputPorts ?? .max) >> use.position & 1 != 0
        }
        return (found.reversed(), isChanged)
    }

    /// Nil for each byte that is not a constant.
    private func bytes(at pointer: Operand, count: Int, depth: Int = 0) -> [UInt8?] {
        var bytes = [UInt8?](repeating: nil, count: count)
        if let address = pointer.address, let known = program.frontEnd.bytes(at: address, count: count) {
            bytes.replaceSubrange(..<known.count, with: known.map { $0 })
        }
        guard pointer.isNode, pointer.stride == 0, depth < 8,
            program.graph[node: pointer.node].kind.isNewMemory
        else { return bytes }
        let (stores, isChanged) = stores(into: pointer.node)
        guard depth == 0 || !isChanged, !stores.contains(where: { $0.base.stride != 0 }) else { return bytes }
        for store in stores {
            let start = store.base.offset - pointer.offset
            let range = max(start, 0)..<max(min(start + Int64(store.length), Int64(count)), max(start, 0))
            guard !range.isEmpty else { continue }
            let copied =
                store.isCopy
                ? self.bytes(
                    at: store.value.advanced(by: range.lowerBound - start), count: range.count, depth: depth + 1) : []
            for (index, position) in range.enumerated() {
                let number = store.value.number.map { UInt8(truncatingIfNeeded: $0 &>> (8 * (position - start))) }
                bytes[Int(position)] = store.isCopy ? copied[index] : number
            }
        }
        return bytes
    }

    /// Nil unless it is a Swift array with a constant count. A dictionary literal is one of keys and values in turn.
    private func items(ofArray id: NodeID) -> [Value]? {
        let stores = stores(into: id).stores.filter { $0.base.stride == 0 }
        guard let count = stores.first(where: { $0.base.offset == Self.countOffset })?.value.number,
            (1...4096).contains(count)
        else { return nil }
        let array = Operand(node: id)
        var items: [Value] = []
        var expected = Step.arrayElements
        for store in stores.sorted(by: { $0.base.offset < $1.base.offset }) where store.base.offset >= expected {
            guard items.count < 2 * Bounds.collectionItems else { break }
            if store.base.offset > expected { items.append(.unknown) }
            let length = min(store.length, 8)
            let words = (0..<(length == 8 ? 2 : 1)).map {
                Word(operand: array, step: Step(offset: store.base.offset + 8 * $0, length: length), site: 0)
            }
            budget += 2
            let item = value(of: words, as: .value)
            let next = stores.first { $0.base.offset == store.base.offset + 8 }
            let isPair = next.map { isSecondWord($0.value, of: store.value, holding: item) } ?? false
            expected = store.base.offset + (isPair ? 16 : Int64(store.length))
            items.append(item)
        }
        return items
    }

    private func isSecondWord(_ second: Operand, of first: Operand, holding value: Value) -> Bool {
        if first.isConstant { return first.number != nil && !value.texts.isEmpty }
        guard first.isNode, second.isNode else { return false }
        let (low, high) = (program.graph[node: first.node], program.graph[node: second.node])
        return low.kind == high.kind && (low.kind != .result || low.first == high.first)
    }
}
