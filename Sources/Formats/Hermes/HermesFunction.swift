import Bytes

package struct HermesFunction {
    /// Where its instructions lie in the file.
    package let code: Range<Int>
    /// A string's number.
    package let name: Int
    /// Without `this`.
    package let parameterCount: Int
    package let registerCount: Int
    /// The register in which it passes `this` to a call. The arguments lie below it.
    package let receiverRegister: Int
    /// Known from version 98 on. Before, the instruction that makes its closure says so.
    package let isGenerator: Bool
    fileprivate let handlerTable: Int?
}

extension HermesFile {
    private static let hasHandlers: UInt8 = 8
    private static let hasLargeHeader: UInt8 = 32

    package func function(_ index: Int) throws -> HermesFunction {
        guard index >= 0, index < functionCount else {
            throw ReadError(.malformed, "it names a function that it lacks")
        }
        return try isV1 ? functionOfV1(at: Self.headerSize + 12 * index) : function(at: Self.headerSize + 16 * index)
    }

    private func function(at header: Int) throws -> HermesFunction {
        let (first, second) = try (bytes.uint32(at: header), bytes.uint32(at: header + 4))
        let third = try bytes.uint32(at: header + 8)
        let (offset, info, flags) = (first & 0x1ff_ffff, third & 0x1ff_ffff, bytes.peek(header + 15))
        guard flags & Self.hasLargeHeader != 0 else {
            return try function(
                offset: offset, size: second & 0x7fff, name: second >> 15, parameters: first >> 25,
                registers: third >> 25, flags: flags, info: info)
        }
        let large = info << 16 | offset
        return try function(
            offset: bytes.uint32(at: large), size: bytes.uint32(at: large + 8), name: bytes.uint32(at: large + 12),
            parameters: bytes.uint32(at: large + 4), registers: bytes.uint32(at: large + 20),
            flags: bytes.peek(large + 30), info: large + 31)
    }

    private func functionOfV1(at header: Int) throws -> HermesFunction {
        let (first, second) = try (bytes.uint32(at: header), bytes.uint32(at: header + 4))
        let (offset, name, flags) = (first & 0x1ff_ffff, second >> 14 & 0xff, bytes.peek(header + 11))
        guard flags & Self.hasLargeHeader != 0 else {
            // Only a large header is followed by handlers.
            return try function(
                offset: offset, size: second & 0x3fff, name: name, parameters: first >> 25 & 31,
                registers: Int(bytes.peek(header + 8)), flags: flags & ~Self.hasHandlers, info: 0)
        }
        let large = name << 24 | offset
        let flagsOffset = large + (version == 98 ? 36 : 35)
        return try function(
            offset: bytes.uint32(at: large), size: bytes.uint32(at: large + 12), name: bytes.uint32(at: large + 16),
            parameters: bytes.uint32(at: large + 4), registers: bytes.uint32(at: large + 28),
            flags: bytes.peek(flagsOffset), info: flagsOffset + 1)
    }

    private func function(offset: Int, size: Int, name: Int, parameters: Int, registers: Int, flags: UInt8, info: Int)
        throws -> HermesFunction
    {
        _ = try bytes.slice(at: offset, count: size)
        return HermesFunction(
            code: offset..<offset + size, name: name, parameterCount: max(parameters - 1, 0), registerCount: registers,
            receiverRegister: registers - (isV1 ? 8 : 7), isGenerator: isV1 && flags >> 6 == 1,
            handlerTable: flags & Self.hasHandlers == 0 ? nil : (info + 3) & ~3)
    }

    /// Throws unless the function decodes to its exact end. That shows a build whose opcodes differ from its version's.
    package func decode(_ function: HermesFunction, into instructions: inout [HermesInstruction]) throws {
        instructions.removeAll(keepingCapacity: true)
        var (offset, end) = (function.code.lowerBound, function.code.upperBound)
        while offset < end {
            guard let instruction = HermesInstruction(at: offset, before: end, in: bytes, table: opcodes) else {
                throw ReadError(.malformed, "the bytes at offset \(offset) are no instruction of Hermes \(version)")
            }
            instructions.append(instruction)
            offset += instruction.size
        }
    }

    /// Where each `try` begins and where its `catch` does, as offsets in the file.
    package func handlers(of function: HermesFunction) throws -> [(start: Int, target: Int)] {
        guard let table = function.handlerTable else { return [] }
        let entries = try bytes.slice(at: table + 4, count: 12 * bytes.uint32(at: table))
        let base = function.code.lowerBound
        return try stride(from: 0, to: entries.count, by: 12).map {
            try (base + entries.uint32(at: $0), base + entries.uint32(at: $0 + 8))
        }
    }

    /// Where the cases and the default of a switch begin, as offsets in the file.
    package func targets(ofSwitch instruction: HermesInstruction) throws -> [Int] {
        let hasStrings = instruction.role == .stringSwitch
        let count = hasStrings ? instruction[4] : instruction[4] - instruction[3] + 1
        let entrySize = hasStrings ? 8 : 4
        let start = (instruction.offset + instruction[hasStrings ? 2 : 1] + 3) & ~3
        let table = try bytes.slice(at: start, count: count * entrySize)
        let jumps = try stride(from: entrySize - 4, to: table.count, by: entrySize).map {
            try Int(table.load(Int32.self, at: $0))
        }
        return (jumps + [instruction[hasStrings ? 3 : 2]]).map { instruction.offset + $0 }
    }
}
