import Testing

@testable import DataFlow

/// The solver's compact tables, each beside the standard collection that it stands for.
@Suite struct TableTests {
    @Test(arguments: 0..<4) func anInternerNumbersKeysInTheOrderOfFirstSight(seed: Int) {
        var random = SeededRandom(seed: seed)
        var interner = Interner<UInt64>()
        for _ in 0..<2 {
            var expected: [UInt64: Int32] = [:]
            let keys = (0..<3000).map { _ in UInt64.random(in: 0..<2000, using: &random) << 12 }
            for key in keys where expected[key] == nil { expected[key] = Int32(expected.count) }
            #expect(keys.map { interner.intern($0).id } == keys.map { expected[$0] })
            #expect(interner.id(of: 1) == nil)
            interner.removeAll()
        }
    }

    @Test(arguments: 0..<4) func aDenseMapKeepsTheLastElementOfEachNumber(seed: Int) {
        var random = SeededRandom(seed: seed)
        var (map, expected) = (DenseMap<Int>(), [Int32: Int]())
        for element in 0..<300 {
            let id = Int32.random(in: 0..<4000, using: &random)
            map.insert(element, for: id)
            expected[id] = element
        }
        #expect((0..<5000).map { map[$0] } == (0..<5000).map { expected[$0] })
    }

    @Test(arguments: [1, 2, 5, 24]) func aNodeIsAskedAboutSoManyPathsAndNoMore(limit: Int) {
        var random = SeededRandom(seed: limit)
        var (asked, expected) = (AskedPaths(), [NodeID: Set<PathID>]())
        for _ in 0..<3000 {
            let (node, path) = (NodeID.random(in: 0..<50, using: &random), PathID.random(in: 0..<40, using: &random))
            if expected[node, default: []].count < limit { expected[node, default: []].insert(path) }
            let isAdmitted = asked.admit(path, for: node, upTo: limit)
            #expect(isAdmitted == expected[node]?.contains(path))
        }
    }
}
