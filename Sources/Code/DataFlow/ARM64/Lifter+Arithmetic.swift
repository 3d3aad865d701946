// Arithmetic. Constants are folded, and what only moves a pointer within its object makes no node.
extension Lifter {
    /// A mask with this many bits strips a pointer of its tags. A smaller one takes a number out of a word.
    private static let pointerMaskBits = 52

    /// For an operand of which only the value matters, and not what it points to.
    func plain(_ operand: Operand) -> Operand { operand.isLifterOnly ? .unknown : operand }

    mutating func compute(_ operation: Operation, _ left: Operand, _ right: Operand, size: Int = 8) -> Operand {
        if let first = left.number, let second = right.number {
            let isNarrow = operation == .equal || operation == .shiftRight
            let kept = isNarrow ? size : 8
            return operation.apply(first.keepingBytes(kept), second.keepingBytes(kept)).map(Operand.number) ?? .unknown
        }
        switch operation {
        case .add: return sum(left, right)
        case .subtract: return difference(left, right)
        case .and, .or:
            if let pointer = left.number == nil ? mask(left, right, operation) : mask(right, left, operation) {
                return pointer
            }
        case .signExtend where left.address != nil: return left
        case .shiftLeft where (1..<16).contains(right.number ?? 0): return scaled(left, by: 1 << right.offset)
        case .multiply where (1..<1 << 24).contains(left.number ?? right.number ?? 0):
            return left.number == nil ? scaled(left, by: right.offset) : scaled(right, by: left.offset)
        default: break
        }
        return node(operation, left, right)
    }

    private mutating func node(_ operation: Operation, _ left: Operand, _ right: Operand) -> Operand {
        guard left.isNode || right.isNode else { return .unknown }
        return add(.operation, detail: operation.rawValue, plain(left), plain(right))
    }

    /// The stride marks it as an index, for the addition that follows.
    private mutating func scaled(_ index: Operand, by factor: Int64) -> Operand {
        var product = add(.operation, detail: Operation.multiply.rawValue, plain(index), .number(factor))
        product.stride = Int32(clamping: factor * (isIndex(index) ? Int64(max(index.stride, 1)) : 1))
        return product
    }

    private func isIndex(_ operand: Operand) -> Bool {
        operand.isNode ? graph[node: operand.node].kind == .operation : !operand.isStack && operand.address == nil
    }

    private mutating func sum(_ left: Operand, _ right: Operand) -> Operand {
        if let distance = right.number { return left.isUndefined ? .unknown : left.advanced(by: distance) }
        if let distance = left.number { return right.isUndefined ? .unknown : right.advanced(by: distance) }
        // The offset of a field names its cell, whichever object it is added to.
        if right.address.flatMap(Location.field) != nil { return right }
        if left.address.flatMap(Location.field) != nil { return left }
        let isSwapped = isIndex(left) || (left.isNode && (right.isStack || right.address != nil))
        let (pointer, index) = isSwapped ? (right, left) : (left, right)
        guard !isIndex(pointer) else {
            var total = node(.add, left, right)
            // `i + i * 2`, before it is scaled again.
            if total.isNode, left.stride == 0 || right.stride == 0 {
                total.stride = max(left.stride, right.stride) &+ 1
            }
            return total
        }
        let scale = index.isNode && isIndex(index) ? index.stride : 0
        let stride = pointer.stride > Operand.anyStride ? pointer.stride : max(scale, Operand.anyStride)
        return Operand(offset: pointer.offset &+ (scale > 1 ? index.offset : 0), node: pointer.node, stride: stride)
    }

    private mutating func difference(_ left: Operand, _ right: Operand) -> Operand {
        if let distance = right.number { return sum(left, .number(0 &- distance)) }
        if left.node == right.node, left.node != Operand.unknownNode, left.stride == 0, right.stride == 0 {
            return .number(left.offset &- right.offset)
        }
        // Room on the stack for a value of unknown size.
        if left.isStack, !right.isStack { return .stack((left.offset &- Bounds.stackObject) & ~15) }
        return node(.subtract, left, right)
    }

    /// Nil unless the result points where the value does.
    private func mask(_ value: Operand, _ mask: Operand, _ operation: Operation) -> Operand? {
        guard let bits = mask.number else {
            // The mask that takes the class out of an object's first word is imported.
            return operation == .and && mask.address.flatMap(Location.importedValue) != nil ? value : nil
        }
        if operation == .or {
            if bits == 0 { return value }
            if value.address != nil { return Operand(offset: value.offset | bits, node: value.node) }
            // The low bits of an aligned address are known to be clear.
            if value.isStack, bits > 0, bits < 64 { return value.advanced(by: bits) }
            return bits.trailingZeroBitCount >= 56 && !isIndex(value) ? value : nil
        }
        guard bits.nonzeroBitCount >= Self.pointerMaskBits, !isIndex(value) else { return nil }
        let alignment = Int64(-1) << min(bits.trailingZeroBitCount, 12)
        return Operand(
            offset: value.offset & (value.address == nil ? alignment : bits), node: value.node, stride: value.stride)
    }

    /// The flags hold whether two values were equal. How they were ordered is not modelled.
    mutating func condition(code: UInt8) -> Operand {
        let flags = self[Register.flags]
        guard code < 14 else { return .number(1) }
        let base = code < 2 ? flags : node(.other, flags, .number(Int64(code >> 1)))
        return code & 1 == 0 ? base : compute(.xor, base, .number(1))
    }

    mutating func select(_ first: Operand, _ second: Operand, if condition: Operand) -> Operand {
        if first == second { return first }
        if let number = condition.number { return number != 0 ? first : second }
        let values = (escaped(first), escaped(second))
        let result = add(.select, values.0, values.1)
        graph.operands.append(plain(condition))
        return result
    }
}
