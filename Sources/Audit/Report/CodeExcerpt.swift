import Bytes
import Text

/// A few arm64 instructions. They are stored as words, so that only a renderer needs a disassembler.
package struct CodeExcerpt: Codable, Sendable, Equatable {
    package struct Line: Sendable, Equatable {
        package var address: UInt64
        package var word: UInt32
        /// Its immediate spelt a part of a constant, and was taken out.
        package var isBlanked: Bool
        package var note: String?

        package init(address: UInt64, word: UInt32, isBlanked: Bool, note: String?) {
            self.address = address
            self.word = word
            self.isBlanked = isBlanked
            self.note = note
        }
    }

    private var start: String
    /// In hexadecimal, with spaces between them and `*` after one that is blanked.
    private var words: String
    /// By address.
    private var notes: [String: String]

    /// The lines follow one another.
    package init(_ lines: [Line]) {
        start = (lines.first?.address ?? 0).hexAddress
        words = lines.map { String($0.word, radix: 16) + ($0.isBlanked ? "*" : "") }.joined(separator: " ")
        notes = Dictionary(lines.compactMap { line in line.note.map { (line.address.hexAddress, $0) } }) { $1 }
    }

    mutating func rewriteNotes(_ rewrite: (String) -> String) { notes = notes.mapValues(rewrite) }

    /// Those that can be read, since a stored report may have been edited.
    package var lines: [Line] {
        guard let first = UInt64(hexAddress: start) else { return [] }
        return words.pieces(separatedBy: " ").enumerated().compactMap { index, text in
            let address = first &+ 4 * UInt64(index)
            return UInt32(text.removing(suffix: "*") ?? text, radix: 16).map {
                Line(address: address, word: $0, isBlanked: text.ends(with: "*"), note: notes[address.hexAddress])
            }
        }
    }
}

extension UInt64 {
    /// From a text such as "0x100004a20".
    package init?(hexAddress text: String) {
        guard let number = text.removing(prefix: "0x").flatMap({ UInt64($0, radix: 16) }) else { return nil }
        self = number
    }
}
