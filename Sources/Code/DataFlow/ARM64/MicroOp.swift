/// The registers of the lifter: those of the processor, and a few that stand for other state.
enum Register {
    static let indirectResult: UInt8 = 8
    static let context: UInt8 = 20
    static let error: UInt8 = 21
    static let asyncContext: UInt8 = 22
    static let framePointer: UInt8 = 29
    static let stackPointer: UInt8 = 31
    /// Holds whether the last comparison found its operands equal.
    static let flags: UInt8 = 32
    /// The top of the stack on which an async function allocates.
    static let taskStack: UInt8 = 33
    /// The registers below this one are carried from block to block.
    static let carriedCount = 34
    static let zero: UInt8 = 34
    static let scratch: UInt8 = 35
    static let secondScratch: UInt8 = 36
    static let firstVector: UInt8 = 37
    static let count = 101
    /// In place of a second source: the immediate.
    static let none: UInt8 = 255

    /// Each vector register is two words.
    static func vector(_ number: Int, half: Int = 0) -> UInt8 {
        firstVector &+ UInt8(truncatingIfNeeded: 2 &* number &+ half)
    }
}

/// One thing that an instruction does. Most instructions are one or two of these.
struct MicroOp: Equatable {
    enum Kind: Equatable {
        case number
        case address
        case move
        /// The destination gets a value that is not modelled.
        case clobber
        case compute(Operation)
        /// `movk`: the immediate replaces the 16 bits at `size`.
        case insert
        /// `size` bytes at `first` plus the immediate.
        case load
        case store
        /// The destination is 1 where the flags meet the condition in `size`.
        case condition
        /// `first` where `Register.scratch` is not zero, and else `second`.
        case select
        /// The immediate is the target.
        case call
        case callRegister
        case jump
        case jumpRegister
        /// Taken where `first` is not zero; with a `size` of 0, where it is zero.
        case branch
        case `return`
        case trap
        case systemCall

        var isCallOrJump: Bool { self == .call || self == .callRegister || self == .jump || self == .jumpRegister }
    }

    var kind: Kind
    /// For a store, the register that is stored.
    var destination: UInt8 = Register.none
    var first: UInt8 = Register.none
    var second: UInt8 = Register.none
    /// In bytes, unless the kind says otherwise.
    var size: UInt8 = 8
    var immediate: Int64 = 0
}
