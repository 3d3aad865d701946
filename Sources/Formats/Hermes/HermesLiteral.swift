import Bytes

/// A constant in an array or object literal.
package enum HermesLiteral: Equatable {
    /// Null or undefined, which also holds the place of a value that an instruction puts in later.
    case nothing
    case boolean(Bool)
    case integer(Int32)
    case fraction
    case string(Int)
}

extension HermesFile {
    /// For an `arrayLiteral`.
    package func items(of instruction: HermesInstruction) throws -> [HermesLiteral] {
        try literals(in: literalParts[0], at: instruction[3], count: instruction[2])
    }

    /// For an `objectLiteral` or a `derivedLiteral`.
    package func entries(of instruction: HermesInstruction) throws -> (keys: [HermesLiteral], values: [HermesLiteral]) {
        guard isV1 else {
            return try (
                literals(in: literalParts[1], at: instruction[3], count: instruction[2]),
                literals(in: literalParts[2], at: instruction[4], count: instruction[2])
            )
        }
        let first = instruction.role == .derivedLiteral ? 2 : 1
        let shape = try literalParts[2].slice(at: 8 * instruction[first], count: 8)
        let count = try min(shape.uint32(at: 4), Int(UInt16.max))
        return try (
            literals(in: literalParts[1], at: shape.uint32(at: 0), count: count),
            literals(in: literalParts[0], at: instruction[first + 1], count: count)
        )
    }

    /// They lie in runs of one type, each after its type and length.
    private func literals(in part: ByteView, at start: Int, count: Int) throws -> [HermesLiteral] {
        var literals: [HermesLiteral] = []
        var offset = start
        func next<Number: FixedWidthInteger & BitwiseCopyable>(_ type: Number.Type) throws -> Number {
            let number = try part.load(type, at: offset)
            offset += MemoryLayout<Number>.size
            return number
        }
        while literals.count < count {
            let tag = try next(UInt8.self)
            let length = try tag & 0x80 == 0 ? Int(tag & 15) : Int(tag & 15) << 8 | Int(next(UInt8.self))
            guard length > 0 else { throw ReadError(.malformed, "a literal has an empty run") }
            for _ in 0..<min(length, count - literals.count) {
                switch tag >> 4 & 7 {
                case 0: literals.append(.nothing)
                case 1: literals.append(.boolean(true))
                case 2: literals.append(.boolean(false))
                case 3:
                    _ = try next(UInt64.self)
                    literals.append(.fraction)
                case 4: try literals.append(.string(Int(next(UInt32.self))))
                case 5: try literals.append(.string(Int(next(UInt16.self))))
                case 6: try literals.append(isV1 ? .nothing : .string(Int(next(UInt8.self))))
                default: try literals.append(.integer(next(Int32.self)))
                }
            }
        }
        return literals
    }
}
