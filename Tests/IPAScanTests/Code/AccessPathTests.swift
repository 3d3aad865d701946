import Testing

@testable import DataFlow

@Suite struct AccessPathTests {
    private let object = Operand.firstNode

    @Test func aStepMeetsOnlyTheStoresThatOverlapIt() {
        let step = Step(offset: 24, length: 8)
        #expect(step.position(in: Operand(offset: 16, node: object), size: 16) == 8)
        #expect(step.position(in: Operand(offset: 16, node: object), size: 8) == nil)
        #expect(step.position(in: Operand(offset: 32, node: object), size: 8) == nil)
    }

    @Test func elementsAreAlikeButTheirFieldsAreNot() {
        let secondWords = Operand(offset: Step.arrayElements + 8, node: object, stride: 16)
        #expect(Step(offset: Step.arrayElements + 56, length: 8).position(in: secondWords, size: 8) == 0)
        #expect(Step(offset: Step.arrayElements + 48, length: 8).position(in: secondWords, size: 8) == nil)
        let count = Step(offset: 24, length: 8)
        #expect(count.position(in: secondWords, size: 8) == nil)
    }

    @Test func walkingAlongAnArrayMakesNoNewPaths() {
        var paths = PathTable()
        let ids = (0..<50).map { paths.prepending(Step(offset: 32 + 16 * $0, length: 8, stride: 16), to: 0) }
        #expect(Set(ids).count == 1)
    }

    @Test func aPathKeepsItsTreatments() {
        var paths = PathTable()
        let inner = paths.prepending(.firstWord, to: PathID(Treatments.escaped.rawValue))
        let outer = paths.prepending(Step(offset: 16, length: 8), to: inner)
        let shorter = paths.droppingLastStep(of: outer)
        #expect(paths.depth(of: outer) == 2 && paths.depth(of: shorter) == 1)
        #expect(paths.treatments(of: shorter) == .escaped)
    }
}
