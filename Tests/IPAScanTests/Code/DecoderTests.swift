import Testing

@testable import DataFlow

/// The words are as `llvm-mc` assembles them.
@Suite struct DecoderTests {
    private func operations(of word: UInt32) -> [MicroOp] {
        var decoder = Decoder()
        decoder.decode(Instruction(word: word), at: 0x1_0000_4000)
        return (0..<decoder.count).map { decoder[$0] }
    }

    @Test func aPageAddressIsMadeAbsolute() {
        // adrp x8, 0x1000
        #expect(operations(of: 0xb000_0008) == [MicroOp(kind: .address, destination: 8, immediate: 0x1_0000_5000)])
    }

    @Test func aPairIsTwoLoads() {
        // ldp x0, x1, [x20, #16]
        let loads = operations(of: 0xa941_0680).filter { $0.kind == .load }
        #expect(loads.map(\.immediate).sorted() == [16, 24])
        #expect(loads.allSatisfy { $0.first == Register.context && $0.size == 8 })
    }

    @Test func aCallKnowsItsTarget() {
        // bl -8
        #expect(operations(of: 0x97ff_fffe).map(\.immediate) == [0x1_0000_3ff8])
    }

    /// Or a stale constant would be reported as an argument.
    @Test func whatIsNotModelledStillChangesItsDestination() {
        // clz x3, x4; fcvtzs x3, d0; mrs x3, tpidr_el0
        for word: UInt32 in [0xdac0_1083, 0x9e78_0003, 0xd53b_d043] {
            #expect(operations(of: word).contains { $0.destination == 3 }, "\(String(word, radix: 16))")
        }
    }

    @Test func noWordNamesARegisterThatIsNotThere() {
        var random = SeededRandom(seed: 12)
        let registers = (0..<20_000).flatMap { _ in operations(of: UInt32(truncatingIfNeeded: random.next())) }
            .flatMap { [$0.destination, $0.first, $0.second] }
        #expect(registers.allSatisfy { $0 == Register.none || $0 < Register.count })
    }
}
