import Bytes
import Disassembly
import Report
import Text

/// One function's instructions, for a terminal.
package struct FunctionListing {
    private static let instructionWidth = 40

    let name: String?
    let path: String
    let lines: [CodeExcerpt.Line]
    /// For each of `lines`, such as "Shop/Vault.swift:42".
    let sourceLines: [String?]
    let marked: UInt64

    package init(name: String?, path: String, lines: [CodeExcerpt.Line], sourceLines: [String?], marked: UInt64) {
        self.name = name
        self.path = path
        self.lines = lines
        self.sourceLines = sourceLines
        self.marked = marked
    }

    /// Throws if there is no disassembler.
    package func text() throws -> [String] {
        try Disassembler.require()
        var text = ["; \(name ?? "a function without a name"), \(path), \(lines.count.counting("instruction"))"]
        var shownSource: String?
        for (line, source) in zip(lines, sourceLines) {
            if let source, source != shownSource { text.append("; " + source) }
            shownSource = source ?? shownSource
            let code = line.note.map { line.instruction.padded(to: Self.instructionWidth) + " ; " + $0 }
            text.append(
                (line.address == marked ? "> " : "  ") + line.address.hexAddress + "  " + (code ?? line.instruction))
        }
        return text.map(\.inert)
    }
}

extension CodeExcerpt.Line {
    /// With `#…` for an immediate that was taken out.
    var instruction: String {
        let text = Disassembler.text(of: word, at: address)
        guard isBlanked else { return text }
        return text.withView { text in
            guard let start = text.offset(of: UInt8(ascii: "#")) else { return text.string }
            let end = text.endOfRun(from: start) { !$0.is(",") }
            return text.clamped(from: 0, to: start).string + "#…" + text.clamped(from: end).string
        }
    }
}
