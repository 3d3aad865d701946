import MachO

/// A run of instructions of one function, with what they refer to.
package struct AnnotatedCode: Sendable {
    package enum Note: Sendable, Equatable {
        /// A callee, a selector, a class or a field.
        case name(String)
        /// The start of a function that the binary does not name.
        case function(UInt64)
        case text(String)
        /// The characters in one register, of a string whose rest is not known.
        case piece(String)
        /// A number that the instructions up to here put together.
        case number(UInt64)
    }

    package struct Line: Sendable {
        package let word: UInt32
        package internal(set) var note: Note?
        /// Its immediate is a part of a string or of a long number, and so may be a part of a secret.
        package internal(set) var spellsData = false

        /// The same instruction with an immediate that says nothing.
        package var blankedWord: UInt32 { Instruction(word: word).withoutImmediate ?? word }
    }

    /// Where the function begins.
    package let function: UInt64
    package let start: UInt64
    package let lines: [Line]

    /// The whole function around an address, and its name. Nil if there is no arm64 code to read there.
    package static func function(around address: UInt64, in image: Image, watch: CodeWatch)
        -> (code: AnnotatedCode, name: String?)?
    {
        guard let code = CodeMap(image), let function = code.function(containing: address) else { return nil }
        let frontEnd = ARM64FrontEnd(code, imports: [], watch: watch)
        let program = Program(frontEnd, scope: .onDemand, steps: Bounds.freeSteps)
        program.lift(function)
        let annotated = Annotator(frontEnd, program: program).annotate(code.range(of: function), of: function)
        return (annotated, frontEnd.describe(function).name)
    }
}

extension Instruction {
    /// Nil unless it is a move, an addition or a logical operation with an immediate.
    var withoutImmediate: UInt32? {
        if isMoveWide { return word & ~0x001f_ffe0 }
        if matches(0x1f80_0000, 0x1100_0000) { return word & ~0x003f_fc00 }
        if matches(0x1f80_0000, 0x1200_0000) { return word & ~0x007f_fc00 }
        return nil
    }
}
