/// The ways from the start of a function to one of its calls, with the tests that decide them.
package struct Approach: Sendable {
    /// One outcome of a test.
    package struct Branch: Sendable {
        package let tested: Value
        /// What is established where it goes this way.
        package let establishes: Set<GuardKind>
        /// What would be established if it went the other way.
        package let refutes: Set<GuardKind>
    }

    typealias Way = (from: Int32, to: Int32, branch: Branch?)

    let edges: [Way]
    let target: Int32

    /// Whether some way gets there and takes none of these branches.
    package func isReachable(avoiding isAvoided: (Branch) -> Bool) -> Bool {
        let open = Dictionary(grouping: edges.filter { $0.branch.map(isAvoided) != true }, by: \.from)
        var (reached, pending): (Set<Int32>, [Int32]) = ([0], [0])
        while let block = pending.popLast() {
            pending += (open[block] ?? []).map(\.to).filter { reached.insert($0).inserted }
        }
        return reached.contains(target)
    }

    /// Whether it is reached by taking such branches, however the other tests on the way turn out.
    package func isSurelyReachable(taking isTaken: (Branch) -> Bool) -> Bool {
        let incoming = Dictionary(grouping: edges, by: \.to)
        var (leading, pending): (Set<Int32>, [Int32]) = ([target], [target])
        var leadingOneWay: Set<Int32> = []
        while let block = pending.popLast() {
            for edge in incoming[block] ?? [] {
                let leads = edge.branch.map(isTaken) != false || !leadingOneWay.insert(edge.from).inserted
                if leads, leading.insert(edge.from).inserted { pending.append(edge.from) }
            }
        }
        return leading.contains(0)
    }

    /// Whether such a test is made on the way, and only its failure leads there.
    package func followsFailure(of kind: GuardKind) -> Bool {
        let branches = edges.compactMap(\.branch)
        return branches.contains { $0.refutes.contains(kind) } && !branches.contains { $0.establishes.contains(kind) }
    }

    /// Whether every way there passes such a test. A call in an exception handler has no way there at all.
    package func isGuarded(by kind: GuardKind) -> Bool {
        !isReachable { $0.establishes.contains(kind) } && isReachable { _ in false }
    }
}
