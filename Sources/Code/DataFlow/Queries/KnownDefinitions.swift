/// The values of definitions that have been worked out. One goes into many others, and a call is read again for each of
/// its function's callers.
struct KnownDefinitions {
    /// With what it did to its query, so that using it again is the same as working it out.
    struct Result {
        let value: Value
        /// What it was given, the most of that which was in use at once, and what was gone in the end.
        let budget: Int
        let need: Int
        let cost: Int
        let openFunctions: [FunctionID]

        var isWhole: Bool { need < budget }
    }

    private struct Key: QuickHashable {
        let leaf: Leaf
        let reading: Reading

        var quickHash: UInt64 {
            switch leaf {
            case .computed(let id), .allocation(let id, _), .specialised(let id), .external(let id, _, _, _): UInt64(id)
            default: 0
            }
        }
    }

    /// One that needs less is quicker to work out than to keep.
    static let leastNeed = 3

    private var keys = Interner<Key>()
    private var results: [Result] = []

    func result(of leaf: Leaf, as reading: Reading, withBudget budget: Int) -> Result? {
        guard let id = keys.id(of: Key(leaf: leaf, reading: reading)).map(Int.init) else { return nil }
        return budget == results[id].budget || (results[id].isWhole && budget > results[id].need) ? results[id] : nil
    }

    mutating func insert(_ result: Result, of leaf: Leaf, as reading: Reading) {
        let (id, isNew) = keys.intern(Key(leaf: leaf, reading: reading))
        if isNew {
            results.append(result)
        } else if !results[Int(id)].isWhole {
            results[Int(id)] = result
        }
    }
}
