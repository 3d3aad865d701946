import Bytes
import Facts

/// Finds any of a few hundred literal phrases. Unlike a Vectorscan set, it takes no time to build.
struct PhraseSet: Sendable {
    private static let mostHits = 4
    private static let context = 100

    private var byHead: [UInt32: [(phrase: String, bytes: [UInt8])]] = [:]
    private var filter = [Bool](repeating: false, count: 1 << 16)

    init(_ phrases: [String]) {
        for phrase in phrases {
            guard let head = phrase.withView({ $0.peek(UInt32.self, at: 0) }) else { continue }
            byHead[head, default: []].append((phrase, Array(phrase.utf8)))
            filter[Self.slot(of: head)] = true
        }
    }

    @inline(__always) private static func slot(of head: UInt32) -> Int { Int((head &* 0x9e37_79b1) &>> 16) }

    /// `place` turns an offset in `bytes` into one in the file.
    func search(_ bytes: ByteView, into hits: inout PhraseHits, place: (Int) -> Int = { $0 }) {
        var offset = 0
        while let head = bytes.peek(UInt32.self, at: offset) {
            defer { offset += 1 }
            guard filter[Self.slot(of: head)], let candidates = byHead[head] else { continue }
            for (phrase, needle) in candidates where bytes.clamped(from: offset).buffer.starts(with: needle) {
                guard hits[phrase]?.count ?? 0 < Self.mostHits else { continue }
                let start = bytes.startOfRun(before: offset, limit: Self.context, while: \.isPrintable)
                let end = bytes.endOfRun(from: offset + needle.count, limit: Self.context, while: \.isPrintable)
                hits[phrase, default: []].append(
                    Passage(text: bytes.clamped(from: start, to: end).string, offset: place(offset)))
            }
        }
    }
}
