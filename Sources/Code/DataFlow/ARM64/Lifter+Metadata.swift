/// Offsets in a Swift type's table of value witnesses.
enum ValueWitness {
    static let destroy: Int64 = 0x08
    /// The witnesses up to this one copy or move a value.
    static let lastCopy: Int64 = 0x28
    static let size: Int64 = 0x40
    static let stride: Int64 = 0x48
    static let flags: Int64 = 0x50
    static let lastOfEnum: Int64 = 0x68
}

// Swift works out the size and the field offsets of many types at run time. They are answered here from a made-up
// layout that is the same throughout the binary, which makes such code as plain as any other.
extension Lifter {
    /// Eight bytes, and small enough to lie in an existential container.
    private static let alignmentMask: Int64 = 7

    /// The type whose metadata this is.
    func layout(describedBy operand: Operand) -> LayoutID? {
        if operand.node == Operand.metadataNode { return operand.offset == 0 ? operand.stride : nil }
        guard let address = operand.address, operand.stride == 0 else { return nil }
        if let callee = Location.importedSymbol(at: address) { return callees.find(callee)?.signature.describedType }
        return code.mayHoldMetadata(address) ? types.layout(ofMetadataAt: address) : nil
    }

    func loadFromMetadata(_ pointer: Operand) -> Operand {
        guard let offset = types.fieldOffset(keptAt: pointer.offset, inMetadataOf: pointer.stride) else {
            return .unknown
        }
        return .number(offset)
    }

    func loadValueWitness(at offset: Int64, of type: LayoutID) -> Operand {
        switch offset {
        case ValueWitness.size, ValueWitness.stride: .number(types.size(of: type))
        case ValueWitness.flags: .number(Self.alignmentMask)
        case 0...ValueWitness.lastOfEnum where offset % 8 == 0:
            Operand(offset: offset, node: Operand.witnessNode, stride: type)
        default: .unknown
        }
    }

    /// The table lies just before the metadata of a generic parameter too.
    func isWitnessTableOfUnknownType(_ operand: Operand) -> Bool {
        guard code.isSwift, operand.isNode, operand.offset == 0, graph[node: operand.node].kind == .load else {
            return false
        }
        let source = graph.operand(0, of: operand.node)
        return source.offset == -8 && source.stride == 0 && source.isNode
    }

    /// The witness that a call through this pointer runs.
    func valueWitness(_ target: Operand) -> Operand? {
        if target.node == Operand.witnessNode { return target }
        guard target.isNode, graph[node: target.node].kind == .load else { return nil }
        let slot = graph.operand(0, of: target.node)
        guard slot.offset <= ValueWitness.lastOfEnum, isWitnessTableOfUnknownType(Operand(node: slot.node)) else {
            return nil
        }
        return Operand(offset: slot.offset, node: Operand.witnessNode, stride: TypeTable.unknownLayout)
    }

    /// Where the type is known, the compiler calls its witness directly.
    func valueWitness(calledDirectly callee: FunctionID) -> Operand? {
        for (register, slots) in [(2, ValueWitness.destroy + 8...ValueWitness.lastCopy), (1, 8...ValueWitness.destroy)]
        {
            guard let metadata = registers[register].address, metadata < Location.limit,
                let type = layout(describedBy: registers[register]), let table = code.image.target(at: metadata &- 8)
            else { continue }
            for slot in stride(from: slots.lowerBound, through: slots.upperBound, by: 8)
            where code.image.target(at: table &+ UInt64(slot)) == code.starts[Int(callee)] {
                return Operand(offset: slot, node: Operand.witnessNode, stride: type)
            }
        }
        return nil
    }

    mutating func callValueWitness(_ witness: Operand) {
        let (destination, source, type) = (self[0], self[1], witness.stride)
        if witness.offset == ValueWitness.destroy {
            noteInstance(of: type, at: destination)
        } else if witness.offset <= ValueWitness.lastCopy {
            noteInstance(of: type, at: source)
            copy(from: source, to: destination, length: types.size(of: type), isExact: types.hasExactSize(type))
        }
        finishCall(returning: witness.offset <= ValueWitness.lastCopy ? destination : .unknown)
    }

    /// SwiftUI calls a view's methods with a value that it keeps, so every value of the type may be their `self`.
    mutating func noteInstance(of type: LayoutID, at pointer: Operand) {
        guard pointer.isStack, Frame.bounds.contains(pointer.offset), let view = types.view(in: type) else { return }
        let range = pointer.offset..<pointer.offset + types.size(ofComposite: view)
        let cells = frame.cells[frame.indices(in: range)]
        // A mere copy of another value tells nothing new.
        let isCopy = cells.count == 1 && cells.allSatisfy { $0.isCopy && !isTemporary($0.value) }
        guard !cells.isEmpty, !isCopy else { return }
        graph.instances.append(Instance(type: view, pointer: temporary(of: range)))
    }

    private func isTemporary(_ operand: Operand) -> Bool {
        operand.isNode && graph[node: operand.node].kind == .temporary
    }

    /// The size of the largest of the types that follow a call's arguments. Zero where the first is not known.
    func largestTypeArgument(from first: Int) -> Int64 {
        var largest: Int64 = 0
        for register in min(first, Port.ordinaryCount)..<min(first + 3, Port.ordinaryCount) {
            guard let type = layout(describedBy: registers[register]) else { break }
            largest = max(largest, types.size(of: type))
        }
        return largest
    }

    /// A view that is given to SwiftUI, as the receiver of a modifier or as the result of a closure.
    mutating func noteViews(givenTo signature: Signature) {
        for register in min(signature.argumentCount, Port.ordinaryCount)..<Port.ordinaryCount {
            guard let type = layout(describedBy: registers[register]), let view = types.view(in: type) else { continue }
            if register == signature.argumentCount, signature.takesReceiver, self[Register.context].isStack {
                noteInstance(of: type, at: self[Register.context])
            } else if let closure = signature.contentPort, let maker = self[UInt8(closure)].address.flatMap(closureCode)
            {
                graph.instances.append(Instance(type: view, pointer: .unknown, maker: maker))
            }
        }
    }
}
