import Bytes
import Text

/// One instruction of one version of the bytecode.
package struct Opcode: Sendable {
    /// What it does, as far as the flow of data is concerned. Its long, short, strict and loose forms share a role.
    package enum Role: String, Sendable {
        case move, add, compare
        /// It writes a number, a truth value or the like to its first register.
        case compute
        /// It writes no register.
        case effect
        case integer, string, `true`, `false`, nothing
        case global, this, parameter, argument, arguments
        case newObject, objectLiteral, derivedLiteral, newArray, arrayLiteral
        case getNamed, getKeyed, getIndexed, getShaped
        case putNamed, putKeyed, putIndexed, putShaped, defineKeyed, getter
        case newEnvironment, innerEnvironment, outerEnvironment, parentEnvironment, loadSlot, storeSlot
        case closure, generatorClosure, generator, `class`
        case call, callListed, callDirect, callBuiltin, construct, constructed, require, eval
        case iterate, next, suspend, resume
        case jump, branch, compareBranch, integerSwitch, stringSwitch, `return`, stop
    }

    /// The versions that were released, from Hermes 0.9 and React Native 0.69 on.
    package static let versions = [84, 85, 89, 90, 94, 95, 96, 98, 99]

    let role: Role
    /// The letters of `opcodes.txt`, and zeros after them.
    let operands: SIMD8<UInt8>

    /// By opcode.
    static func table(ofVersion version: Int) -> [Opcode] {
        PackageResources.opcodes_txt.withView(\.string).pieces(separatedBy: "\n").compactMap { line in
            let columns = line.pieces(separatedBy: " ")
            guard columns.count == 5, let role = Role(rawValue: columns[2]), let first = Int(columns[3]),
                let last = Int(columns[4]), first <= version, version <= last
            else { return nil }
            var operands = SIMD8<UInt8>()
            for (index, letter) in columns[1].utf8.enumerated() where !letter.is("-") { operands[index] = letter }
            return Opcode(role: role, operands: operands)
        }
    }
}

package struct HermesInstruction: Sendable {
    package let role: Opcode.Role
    /// In the file.
    package let offset: Int
    package fileprivate(set) var size = 1
    package fileprivate(set) var operandCount = 0
    private var operands = SIMD8<Int32>()

    /// Zero for an operand that it does not have. One of 2³¹ or more is negative.
    package subscript(index: Int) -> Int { Int(operands[index & 7]) }
    package var lastOperand: Int { self[operandCount - 1] }

    /// Nil if the opcode is not in the table, or the operands run past `end`.
    init?(at offset: Int, before end: Int, in bytes: ByteView, table: [Opcode]) {
        let number = Int(bytes.peek(offset))
        guard number < table.count else { return nil }
        let opcode = table[number]
        role = opcode.role
        self.offset = offset
        while opcode.operands[operandCount] != 0 {
            let position = offset + size
            switch opcode.operands[operandCount] {
            case UInt8(ascii: "r"), UInt8(ascii: "1"):
                operands[operandCount] = Int32(bytes.peek(position))
                size += 1
            case UInt8(ascii: "j"):
                operands[operandCount] = Int32(Int8(truncatingIfNeeded: bytes.peek(position)))
                size += 1
            case UInt8(ascii: "2"):
                operands[operandCount] = Int32(bytes.peek(UInt16.self, at: position) ?? 0)
                size += 2
            case UInt8(ascii: "d"): size += 8
            default:
                operands[operandCount] = bytes.peek(Int32.self, at: position) ?? 0
                size += 4
            }
            operandCount += 1
        }
        guard offset + size <= end else { return nil }
    }
}
