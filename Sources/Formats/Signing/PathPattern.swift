import Bytes
import Text

/// A POSIX extended expression from a seal's rules. The C library's matcher has no bound on its time or stack.
package struct PathPattern: Sendable {
    private indirect enum Node: Sendable {
        case literal(UInt8)
        case set([ClosedRange<UInt8>], isNegated: Bool)
        case start
        case end
        case choice([[Node]])
        case repeated(Node, isOptional: Bool, isUnbounded: Bool)
    }

    private static let deepestGroup = 8
    private static let longest = 4096
    private static let unknown = ReadError(.unsupported, "its seal has a rule that cannot be read")
    private static let tooCostly = ReadError(.limitExceeded, "its seal's rules take too long to apply")

    private let root: Node
    /// Text that every match holds, which rules most paths out at once.
    private var required: [UInt8] = []

    package init(_ text: String) throws {
        guard text.utf8.count <= Self.longest else { throw Self.unknown }
        var rest = Array(text.utf8)[...]
        let branches = try Self.branches(&rest, depth: 0)
        guard rest.isEmpty else { throw Self.unknown }
        root = .choice(branches)
        var run: [UInt8] = []
        for node in branches.count == 1 ? branches[0] + [.end] : [] {
            if case .literal(let byte) = node {
                run.append(byte)
            } else {
                if run.count > required.count { required = run }
                run = []
            }
        }
    }

    private static func branches(_ rest: inout ArraySlice<UInt8>, depth: Int) throws -> [[Node]] {
        guard depth <= deepestGroup else { throw unknown }
        var (branches, current): ([[Node]], [Node]) = ([], [])
        while let byte = rest.first, !byte.is(")") {
            rest.removeFirst()
            if byte.is("|") {
                branches.append(current)
                current = []
                continue
            }
            var node = try atom(beginningWith: byte, &rest, depth: depth)
            if let mark = rest.first, mark.isOne(of: "*+?") {
                rest.removeFirst()
                node = .repeated(node, isOptional: !mark.is("+"), isUnbounded: !mark.is("?"))
            }
            current.append(node)
        }
        return branches + [current]
    }

    private static func atom(beginningWith byte: UInt8, _ rest: inout ArraySlice<UInt8>, depth: Int) throws -> Node {
        switch Unicode.Scalar(byte) {
        case "^": return .start
        case "$": return .end
        case ".": return .set([], isNegated: true)
        case "[": return try set(&rest)
        case "*", "+", "?", "{": throw unknown
        case "\\":
            guard let escaped = rest.popFirst(), !escaped.isAlphanumeric else { throw unknown }
            return .literal(escaped)
        case "(":
            let inner = try branches(&rest, depth: depth + 1)
            guard rest.popFirst() != nil else { throw unknown }
            return .choice(inner)
        default: return .literal(byte)
        }
    }

    private static func set(_ rest: inout ArraySlice<UInt8>) throws -> Node {
        let isNegated = rest.first?.is("^") == true
        if isNegated { rest.removeFirst() }
        var ranges: [ClosedRange<UInt8>] = []
        while let low = rest.popFirst(), !low.is("[") {
            if low.is("]"), !ranges.isEmpty { return .set(ranges, isNegated: isNegated) }
            if rest.first?.is("-") == true, let high = rest.dropFirst().first, !high.is("]") {
                guard low <= high else { break }
                rest.removeFirst(2)
                ranges.append(low...high)
            } else {
                ranges.append(low...low)
            }
        }
        throw unknown
    }

    /// Throws once `steps` runs out.
    package func matches(_ path: ByteView, steps: inout Int) throws -> Bool {
        steps -= 1
        guard steps >= 0 else { throw Self.tooCostly }
        guard required.isEmpty || required.withView({ path.offset(of: $0) }) != nil else { return false }
        return try !Self.ends(of: root, from: Array(0...path.count), in: path, steps: &steps).isEmpty
    }

    /// Every offset at which `node` can end, having begun at one of `starts`.
    private static func ends(of node: Node, from starts: [Int], in path: ByteView, steps: inout Int) throws -> [Int] {
        steps -= 1 + starts.count
        guard steps >= 0 else { throw tooCostly }
        switch node {
        case .start: return starts.filter { $0 == 0 }
        case .end: return starts.filter { $0 == path.count }
        case .literal(let byte): return starts.compactMap { $0 < path.count && path[$0] == byte ? $0 + 1 : nil }
        case .set(let ranges, let isNegated):
            steps -= starts.count * ranges.count
            return starts.compactMap { start in
                start < path.count && ranges.contains { $0.contains(path[start]) } != isNegated ? start + 1 : nil
            }
        case .choice(let branches):
            var found: [Int] = []
            for branch in branches {
                steps -= starts.count
                found += try branch.reduce(starts) { try ends(of: $1, from: $0, in: path, steps: &steps) }
            }
            return branches.count == 1 ? found : found.uniqued()
        case .repeated(let inner, let isOptional, let isUnbounded):
            var reached = Set(isOptional ? starts : [])
            var frontier = starts
            repeat {
                frontier = try ends(of: inner, from: frontier, in: path, steps: &steps).filter {
                    reached.insert($0).inserted
                }
            } while isUnbounded && !frontier.isEmpty
            return Array(reached)
        }
    }
}
