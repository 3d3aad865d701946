// A closure is a function and a context, side by side. Whoever gets the pair calls the one with the other, so the
// place that makes it is recorded as such a call.
extension Lifter {
    private static let blockCodeOffset: Int64 = 16
    /// How many stores apart the two words of a closure may be written.
    private static let pairDistance = 8

    func closureCode(at address: UInt64) -> FunctionID? { code.function(calledThrough: address) }

    /// It mutates nothing, but the compiler would otherwise copy the whole lifter for each call.
    mutating func mayBeFunction(_ operand: Operand) -> Bool {
        if let address = operand.address { return code.mayBeFunction(address) }
        guard operand.isNode, graph[node: operand.node].kind.isMerge else { return false }
        return graph.operand(1, of: operand.node).address.map(code.mayBeFunction) == true
    }

    /// The functions that an operand is known to be one of.
    func functions(in operand: Operand, depth: Int = 0) -> [FunctionID] {
        if let address = operand.address { return closureCode(at: address).map { [$0] } ?? [] }
        guard depth < 8, operand.isNode, graph[node: operand.node].kind.isMerge else { return [] }
        return functions(in: graph.operand(0, of: operand.node), depth: depth + 1)
            + functions(in: graph.operand(1, of: operand.node), depth: depth + 4)
    }

    /// Looks for closures among the first registers, and among the words that were stored since the last call.
    mutating func findClosures(inRegisters count: Int) {
        for register in 0..<min(count, Port.ordinaryCount) where mayBeFunction(registers[register]) {
            let isLast = register + 1 == Port.ordinaryCount
            let context = isLast ? frame.word(at: self[Register.stackPointer].offset) : registers[register + 1]
            addClosures(of: registers[register], context: context ?? .undefined)
        }
        while let offset = storedFunctions.popLast() {
            guard let code = frame.word(at: offset), let context = frame.word(at: offset + 8) else { continue }
            addClosures(of: code, context: context)
        }
    }

    /// Closures in the heap, and in results that are returned by address.
    mutating func findClosures(inStoresFrom first: Int) {
        let end = graph.stores.count
        for index in first..<end where !graph.stores[index].isCopy && mayBeFunction(graph.stores[index].value) {
            let store = graph.stores[index]
            // What lies on the stack was looked at before each call, unless its context was not yet stored then.
            let isOnStack = store.base.isNode && graph[node: store.base.node].kind == .temporary
            guard
                !isOnStack
                    || (store.base.offset != Self.blockCodeOffset
                        && !functions(in: store.value).allSatisfy(closures.contains))
            else { continue }
            let nearby = graph.stores[max(first, index - Self.pairDistance)..<min(end, index + Self.pairDistance)]
            guard let context = nearby.first(where: { $0.base == store.base.advanced(by: 8) }) else { continue }
            address = store.address
            block = store.block
            addClosures(of: store.value, context: context.value)
        }
    }

    private mutating func addClosures(of code: Operand, context: Operand) {
        guard context.isNode || context.isStack || context.number == 0 else { return }
        let targets = functions(in: code)
        guard !targets.isEmpty else { return }
        let argument = escaped(context)
        for target in targets { addClosure(target, port: Port.context, argument) }
    }

    /// A block is its own context, and takes it as its first argument.
    mutating func noteBlock(at offset: Int64, copiedTo copy: Operand) {
        guard let kind = frame.word(at: offset)?.address.flatMap(Location.importedSymbol),
            callees.find(kind)?.signature.intrinsic == .stackBlock,
            let target = frame.word(at: offset + Self.blockCodeOffset)?.address.flatMap(closureCode)
        else { return }
        addClosure(target, port: 0, copy)
    }

    private mutating func addClosure(_ target: FunctionID, port: Int, _ context: Operand) {
        closures.insert(target)
        var call = newCall(.closure, target: target)
        call.ports = 1 << port
        call.firstArgument = Int32(graph.operands.count)
        graph.operands.append(context)
        graph.calls.append(call)
    }
}
