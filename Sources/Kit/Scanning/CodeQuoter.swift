import Bytes
import DataFlow
import Report
import Text

/// Puts annotated instructions into the form that people may see.
struct CodeQuoter {
    private static let longestNote = 160

    /// Nil shows secrets, and every immediate.
    let mask: ConstantMask?
    let sources: SourceMap

    func lines(of code: AnnotatedCode, in path: String) -> [CodeExcerpt.Line] {
        code.lines.enumerated().map { index, line in
            let isBlanked = line.spellsData && mask != nil
            return CodeExcerpt.Line(
                address: code.start + 4 * UInt64(index), word: isBlanked ? line.blankedWord : line.word,
                isBlanked: isBlanked, note: line.note.flatMap { text(of: $0, in: path) })
        }
    }

    /// Text is shortened only after masking.
    private func text(of note: AnnotatedCode.Note, in path: String) -> String? {
        switch note {
        case .name(let name): (mask?.apply(toName: name) ?? name).shortened(to: Self.longestNote)
        case .function(let start): sources.name(at: start, in: path).flatMap { text(of: .name($0), in: path) }
        case .text(let text): "\"\((mask?.apply(to: text) ?? text).shortened(to: Self.longestNote))\""
        case .piece(let text): "\"\(mask?.apply(toPiece: text) ?? text)\"…"
        case .number(let number): (mask ?? ConstantMask(SecretMask([]))).apply(to: number)
        }
    }
}

extension AnnotatedCode {
    /// Those that a dSYM may have a name for.
    var namelessFunctions: [UInt64] {
        [function] + lines.compactMap { if case .function(let start) = $0.note { start } else { nil } }
    }
}
