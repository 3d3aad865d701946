import Bytes
import MachO

/// Finds the code of C libraries in a stripped binary, from the literals that are theirs.
///
/// The linker keeps a library's functions together, and a library does not call the app by name. So its range starts
/// at a function that uses such a literal, and takes in whatever is called from inside it.
package struct LibraryExtent {
    /// In bytes. A function further from the range than this is another library's.
    private static let reach: UInt64 = 64 << 10
    /// In bytes. The linker keeps one copy of small functions that are the same, wherever it first met one.
    private static let smallestUnshared = 64
    /// Fewer are the app's own, which quotes the library.
    private static let fewestFunctions = 8
    private static let mostRounds = 16
    private static let mostSeeds = 16
    private static let runtimeTag = -1

    private let code: CodeMap
    /// Those that call the Swift or Objective-C runtime, and `main`. No C library's range includes one.
    private var isForeign: [Bool]

    /// For each library, given by the addresses of its literals, the ranges of its code.
    package static func ranges(ofLibrariesWith literals: [[UInt64]], in image: Image) -> [[Range<UInt64>]] {
        guard let code = CodeMap(image) else { return literals.map { _ in [] } }
        var scan = ReferenceScan()
        for (library, addresses) in literals.enumerated() {
            for address in addresses { scan.slots.insert(address, tag: library) }
        }
        code.forEachStub { stub, symbol, selector in
            if selector != nil || isOfRuntime(symbol.flatMap(image.pointer)) {
                scan.targets.insert(stub, tag: runtimeTag)
            }
        }
        scan.run(over: code)

        var extent = LibraryExtent(code: code, isForeign: Array(repeating: false, count: code.starts.count))
        var seeds = [[Int]](repeating: [], count: literals.count)
        for hit in scan.hits {
            guard let function = code.function(containing: hit.address).map(Int.init) else { continue }
            if hit.tag == runtimeTag { extent.isForeign[function] = true } else { seeds[hit.tag].append(function) }
        }
        // Within a megabyte, the linker names a literal in one instruction.
        for region in code.regions {
            for mark in region.landmarks.pageAddresses where mark.instruction.isNearAddress {
                let address = region.range.lowerBound + UInt64(mark.offset)
                guard let library = scan.slots[mark.instruction.computedAddress(at: address)],
                    let function = code.function(containing: address)
                else { continue }
                seeds[library].append(Int(function))
            }
        }
        let entry = image.command(.main)?.bytes.peek(UInt64.self, at: 8).map { image.baseAddress &+ $0 }
        if let main = entry.flatMap(code.function(containing:)) { extent.isForeign[Int(main)] = true }
        return seeds.map(extent.ranges(from:))
    }

    private static func isOfRuntime(_ pointer: Pointer?) -> Bool {
        guard case .symbol(let name) = pointer else { return false }
        return name.matches("_objc_") || name.matches("_swift_") || name.matches("_$s") || name.matches("_NS")
    }

    private func ranges(from seeds: [Int]) -> [Range<UInt64>] {
        var found: [ClosedRange<Int>] = []
        for seed in seeds.uniqued().filter({ !isForeign[$0] }).prefix(Self.mostSeeds)
        where !found.contains(where: { $0.contains(seed) }) {
            found.append(grow(from: seed))
        }
        return found.filter { $0.count >= Self.fewestFunctions }.map {
            code.starts[$0.lowerBound]..<code.range(of: FunctionID($0.upperBound)).upperBound
        }
    }

    private func grow(from seed: Int) -> ClosedRange<Int> {
        var isCalled = [Bool](repeating: false, count: code.starts.count)
        func include(_ function: Int) {
            for target in code.directCalls(in: FunctionID(function)) {
                guard let callee = code.function(at: target), code.range(of: callee).count >= Self.smallestUnshared
                else { continue }
                isCalled[Int(callee)] = true
            }
        }
        /// Moves an edge to each called function beyond it in turn.
        func extend(_ start: Int, by step: Int) -> Int {
            var edge = start
            var next = start + step
            while code.starts.indices.contains(next), !isForeign[next], gap(between: edge, next) <= Self.reach {
                if isCalled[next] {
                    for function in stride(from: edge + step, through: next, by: step) { include(function) }
                    edge = next
                }
                next += step
            }
            return edge
        }
        include(seed)
        var range = seed...seed
        for _ in 0..<Self.mostRounds {
            let grown = extend(range.lowerBound, by: -1)...extend(range.upperBound, by: 1)
            if grown == range { break }
            range = grown
        }
        return range
    }

    private func gap(between first: Int, _ second: Int) -> UInt64 {
        code.starts[max(first, second)] - code.range(of: FunctionID(min(first, second))).upperBound
    }
}
