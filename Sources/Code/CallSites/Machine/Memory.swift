/// The known cells of the stack and of allocations. A missing cell is unknown.
struct Memory {
    struct Cell: Equatable {
        /// The object in the high half and the offset in the low, so that cells sort by both.
        let key: UInt64
        let size: UInt64
        var word: Word
    }

    private static let mostCells = 1024

    private(set) var cells: [Cell] = []

    static func key(_ pointer: Word) -> UInt64 {
        UInt64(UInt32(bitPattern: pointer.node)) << 32 | (pointer.bits &+ 0x8000_0000) & 0xffff_ffff
    }

    /// The first cell that ends after `key`.
    private func position(of key: UInt64) -> Int {
        var (low, high) = (0, cells.count)
        while low < high {
            let middle = (low &+ high) / 2
            if cells[middle].key &+ cells[middle].size <= key { low = middle &+ 1 } else { high = middle }
        }
        return low
    }

    /// The cells that touch the `length` bytes at `pointer`.
    func cells(at pointer: Word, length: UInt64) -> ArraySlice<Cell> {
        let key = Self.key(pointer)
        let first = position(of: key)
        var end = first
        while end < cells.count, cells[end].key < key &+ length { end += 1 }
        return cells[first..<end]
    }

    func load(_ pointer: Word, size: UInt64) -> Word {
        let key = Self.key(pointer)
        let index = position(of: key)
        guard index < cells.count, cells[index].key <= key else { return .unknown }
        let cell = cells[index]
        if cell.key == key, cell.size == size || (cell.size > size && cell.word.kind != .number) { return cell.word }
        guard cell.word.kind == .number, key &+ size <= cell.key &+ cell.size else { return cell.word.blurred }
        return .number(cell.word.bits >> (8 * (key - cell.key)) & UInt64.max >> (64 - 8 * size))
    }

    /// Nil unless every byte is known.
    func bytes(at pointer: Word, count: Int) -> [UInt8]? {
        let bytes = (0..<count).lazy.map { load(pointer.advanced(by: UInt64($0)), size: 1).number }.prefix { $0 != nil }
            .map { UInt8(truncatingIfNeeded: $0 ?? 0) }
        let known = Array(bytes)
        return known.count == count ? known : nil
    }

    mutating func store(_ word: Word, at pointer: Word, size: UInt64) {
        let key = Self.key(pointer)
        let overlapped = cells(at: pointer, length: size).indices
        let value = word.kind == .number ? .number(word.bits & UInt64.max >> (64 - 8 * size)) : word
        if overlapped.count == 1, cells[overlapped.lowerBound].key == key, cells[overlapped.lowerBound].size == size,
            word != .unknown
        {
            cells[overlapped.lowerBound].word = value
            return
        }
        if !overlapped.isEmpty { cells.removeSubrange(overlapped) }
        if word != .unknown, cells.count < Self.mostCells {
            cells.insert(Cell(key: key, size: size, word: value), at: overlapped.lowerBound)
        }
    }

    mutating func forget(at pointer: Word, length: UInt64) {
        let range = cells(at: pointer, length: length).indices
        if !range.isEmpty { cells.removeSubrange(range) }
    }

    /// Forgets an object of unknown size: two words, and the numbers that follow them without a gap.
    /// Returns what was there.
    mutating func forgetObject(at pointer: Word) -> [Word] {
        let key = Self.key(pointer)
        let first = position(of: key)
        var (end, reach) = (first, key &+ 16)
        while end < cells.count,
            cells[end].key < key &+ 16 || (cells[end].key <= reach && cells[end].word.kind == .number)
        {
            reach = max(reach, cells[end].key &+ cells[end].size)
            end += 1
        }
        guard end > first else { return [] }
        defer { cells.removeSubrange(first..<end) }
        return cells[first..<end].map(\.word)
    }

    mutating func remove(keys: Set<UInt64>) { cells.removeAll { keys.contains($0.key) } }

    /// Keeps the cells that both have.
    mutating func merge(_ other: Memory, join: (Word, Word) -> Word) {
        guard cells != other.cells else { return }
        var theirs = 0
        cells = cells.compactMap { cell in
            while theirs < other.cells.count, other.cells[theirs].key < cell.key { theirs += 1 }
            guard theirs < other.cells.count, other.cells[theirs].key == cell.key, other.cells[theirs].size == cell.size
            else { return nil }
            return Cell(key: cell.key, size: cell.size, word: join(cell.word, other.cells[theirs].word))
        }
    }
}
