import Bytes

/// The byte-oriented coding that LZFSE uses for small inputs.
enum LZVN {
    /// Literals, and then a match.
    private struct Operation {
        var literalCount = 0
        var matchLength = 0
        /// Nil repeats the last one.
        var distance: Int?
    }

    private static let endOfStream = 0x06

    static func decode(_ payload: ByteView, into window: inout SlidingWindow) throws {
        var reader = ByteReader(payload)
        var distance = 0
        while true {
            let opcode = Int(try reader.byte())
            if opcode == endOfStream { return }
            let operation = try operation(opcode, operands: &reader)
            distance = operation.distance ?? distance
            try window.append(reader.slice(count: operation.literalCount))
            try window.copyMatch(length: operation.matchLength, distance: distance)
        }
    }

    /// In the bit patterns, L counts literals, M is the match's length and D its distance.
    private static func operation(_ opcode: Int, operands reader: inout ByteReader) throws -> Operation {
        switch opcode {
        case 0x0e, 0x16: return Operation()
        case 0x1e, 0x26, 0x2e, 0x36, 0x3e, 0x70...0x7f, 0xd0...0xdf: throw ReadError.damagedData
        case 0xe0: return Operation(literalCount: 16 + Int(try reader.byte()))
        case 0xe1...0xef: return Operation(literalCount: opcode & 15)
        case 0xf0: return Operation(matchLength: 16 + Int(try reader.byte()))
        case 0xf1...0xff: return Operation(matchLength: opcode & 15)
        case 0xa0...0xbf:
            // 101LLMMM, then 14 bits of D above two more of M.
            let operand = try reader.uint16()
            let length = (opcode & 7) << 2 | (operand & 3)
            return Operation(literalCount: opcode >> 3 & 3, matchLength: length + 3, distance: operand >> 2)
        default:
            // LLMMMDDD, where a D of 6 repeats the distance and 7 announces a long one.
            var operation = Operation(literalCount: opcode >> 6, matchLength: (opcode >> 3 & 7) + 3)
            switch opcode & 7 {
            case 6: break
            case 7: operation.distance = try reader.uint16()
            case let high: operation.distance = high << 8 | Int(try reader.byte())
            }
            return operation
        }
    }
}
