typealias PathID = Int32

/// One load on the way from a pointer to the data that is asked about.
struct Step: QuickHashable {
    /// Where the elements of a Swift array begin.
    static let arrayElements: Int64 = 32
    private static let firstMember: Int64 = 1 << 40

    /// All of a value, whatever its size.
    static let whole = Step(offset: 0, length: Int32(TypeTable.largestSize))
    static let firstWord = Step(offset: 0, length: 8)

    var offset: Int64
    /// Zero where it is no load, and only says that the offset is added to the value.
    var length: Int32
    var stride: Int32 = 0
    /// What is asked about lies behind the pointer that was stored here, so a store here does not change it.
    var isAlias = false

    static func member(_ index: Int) -> Step { Step(offset: firstMember + 8 * Int64(index), length: 8) }

    var isMember: Bool { offset &>> 20 == Self.firstMember >> 20 }
    var end: Int64 { offset &+ Int64(length) }

    /// All elements are alike, so code that moves them along does not make ever new steps.
    var atFirstElement: Step {
        guard stride > Operand.anyStride, offset < 0 || offset >= Self.arrayElements + Int64(stride), offset < 1 << 30
        else {
            return self
        }
        let period = Int64(stride)
        var step = self
        step.offset = Self.arrayElements + ((offset - Self.arrayElements) % period + period) % period
        return step
    }

    var quickHash: UInt64 { UInt64(bitPattern: offset).mixed(with: length).mixed(with: stride) }

    /// Where this step begins within an access of `size` bytes at an operand, if the two can overlap.
    func position(in access: Operand, size: Int64) -> Int64? {
        let distance = offset &- access.offset
        if distance < size, distance > -Int64(length) { return distance }
        let period = Int64(max(stride, access.stride))
        guard period != 0, !isMember else { return nil }
        if stride == 0 || access.stride == 0 {
            // The one with a constant offset must lie among the elements, and not in the header before them.
            let (fixed, indexed) = stride == 0 ? (offset, access.offset) : (access.offset, offset)
            guard fixed >= min(indexed, Self.arrayElements), fixed &- indexed < TypeTable.largestSize else {
                return nil
            }
            if period == Operand.anyStride { return 0 }
        }
        guard period != Operand.anyStride else { return nil }
        let within = (distance % period + period) % period
        return within < size ? within : within + Int64(length) > period ? within - period : nil
    }
}

/// Interned lists of steps. The smallest ids are the empty path, with each combination of treatments.
struct PathTable {
    private struct Entry: QuickHashable {
        let step: Step
        let rest: PathID

        var quickHash: UInt64 { step.quickHash.mixed(with: rest) }
    }

    static let empty: PathID = 0

    private var entries = Interner<Entry>()
    private var depths: [UInt8] = []

    @inline(__always) func isEmpty(_ path: PathID) -> Bool { path < Treatments.combinationCount }

    @inline(__always) func split(_ path: PathID) -> (step: Step, rest: PathID)? {
        guard !isEmpty(path) else { return nil }
        let entry = entries.keys[Int(path &- Treatments.combinationCount)]
        return (entry.step, entry.rest)
    }

    func depth(of path: PathID) -> Int { isEmpty(path) ? 0 : Int(depths[Int(path - Treatments.combinationCount)]) }

    mutating func prepending(_ step: Step, to rest: PathID) -> PathID {
        let (id, isNew) = entries.intern(Entry(step: step.atFirstElement, rest: rest))
        if isNew { depths.append(UInt8(clamping: depth(of: rest) + 1)) }
        return id + Treatments.combinationCount
    }

    /// The empty path at its end.
    func end(of path: PathID) -> PathID {
        var path = path
        while let (_, rest) = split(path) { path = rest }
        return path
    }

    mutating func droppingLastStep(of path: PathID) -> PathID {
        guard let (step, rest) = split(path) else { return path }
        return isEmpty(rest) ? rest : prepending(step, to: droppingLastStep(of: rest))
    }

    func treatments(of path: PathID) -> Treatments { Treatments(rawValue: UInt8(end(of: path))) }

    /// Where a path asks for a value itself and not for memory: the constant that is added to it.
    @inline(__always) func displacement(of path: PathID) -> Int64? {
        guard let (step, _) = split(path) else { return 0 }
        return step.length == 0 ? step.offset : nil
    }
}
