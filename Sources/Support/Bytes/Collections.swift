extension Sequence {
    /// The first element for each key, in order.
    @inlinable package func uniqued<Key: Hashable>(by key: (Element) -> Key) -> [Element] {
        var seen: Set<Key> = []
        return filter { seen.insert(key($0)).inserted }
    }
}

extension Sequence where Element: Hashable {
    @inlinable package func uniqued() -> [Element] {
        let all = Array(self)
        // Most lists are too short for a set to pay.
        guard all.count <= 8 else { return all.uniqued { $0 } }
        func isFirst(_ index: Int) -> Bool { !(0..<index).contains { all[$0] == all[index] } }
        return all.indices.allSatisfy(isFirst) ? all : all.indices.filter(isFirst).map { all[$0] }
    }
}

extension RandomAccessCollection where Element: Comparable, Index == Int {
    /// By bisection, so the elements must be in order.
    @inlinable package func lastIndex(atMost value: Element) -> Int? {
        var (low, high) = (startIndex, endIndex)
        while low < high {
            let middle = (low + high) / 2
            if self[middle] <= value { low = middle + 1 } else { high = middle }
        }
        return low > startIndex ? low - 1 : nil
    }

    /// By bisection too; `endIndex` if all are less.
    @inlinable package func firstIndex(atLeast value: Element) -> Int {
        var (low, high) = (startIndex, endIndex)
        while low < high {
            let middle = (low + high) / 2
            if self[middle] < value { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
