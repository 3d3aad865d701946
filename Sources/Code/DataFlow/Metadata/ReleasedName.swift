import Bytes
import Text

/// A Swift function's name as version 0.1.0 guessed it from the front of its symbol. It is never shown, and must never
/// change: the fingerprints in stored baselines and policies are made of it.
struct ReleasedName {
    private let symbol: ByteView
    private var position: Int
    /// Later identifiers refer to the words of earlier ones by letter.
    private var words: [ByteView] = []

    private var types: [String] = []
    /// Of the function or property; empty for an initialiser.
    private var member = ""
    private var labels: [String] = []

    init?(_ symbol: ByteView) {
        guard symbol.matches("_$s") || symbol.matches("_$S") || symbol.matches("_T0") else { return nil }
        (self.symbol, position) = (symbol.clamped(from: 0, to: 1024), 3)
        if identifier() == nil {
            if symbol.peek(position).is("S"), !symbol.peek(position + 1).is("o") {
                types = [Self.standardTypes[symbol.peek(position + 1)] ?? "Swift"]
            }
            position += symbol.peek(position).is("s") ? 1 : 2
        }
        readContext()
    }

    private static let standardTypes: [UInt8: String] = [
        0x53: "String", 0x61: "Array", 0x44: "Dictionary", 0x69: "Int", 0x71: "Optional",
    ]

    private mutating func readContext() {
        while types.count < 16 {
            if symbol.peek(position).is("A"), symbol.peek(position + 2).is("E") { position += 3 }
            guard let name = identifier() else { break }
            skipPrivateMark()
            let kind = symbol.peek(position)
            if kind.isOne(of: "CVOP"), !name.withView({ $0.peek(0).isLowercase && symbol.peek(position + 1).is("y") }) {
                types.append(name)
            } else if !kind.is("E") {
                member = name
                break
            }
            position += 1
        }
        while labels.count < 16 {
            if symbol.peek(position).is("_") {
                position += 1
                labels.append("_")
            } else if let label = identifier(), label.utf8.first?.isLowercase == true {
                labels.append(label)
            } else {
                break
            }
        }
    }

    private mutating func skipPrivateMark() {
        if symbol.matches("33_", at: position), symbol.matches("LL", at: position + 35) {
            _ = identifier()
            position += 2
        } else if symbol.peek(position).is("0") {
            // The mark may be spelt with the words of an earlier one.
            var ahead = self
            if ahead.identifier()?.begins(with: "_") == true, symbol.matches("LL", at: ahead.position) {
                position = ahead.position + 2
            }
        }
    }

    private mutating func identifier() -> String? {
        guard symbol.peek(position).isDigit else { return nil }
        guard symbol.peek(position).is("0") else { return piece() }
        position += 1
        var name = ""
        var hasWords = true
        while name.utf8.count < 1024 {
            while hasWords, symbol.peek(position).isLetter {
                let index = Int(symbol[position].lowercased) - 0x61
                guard index < words.count else { return nil }
                name += words[index].string
                hasWords = symbol[position].isLowercase
                position += 1
            }
            if symbol.peek(position).is("0") {
                position += 1
                break
            }
            guard let more = piece() else { return nil }
            name += more
            if !hasWords { break }
        }
        return name
    }

    private mutating func piece() -> String? {
        let end = symbol.endOfRun(from: position, limit: 3, while: \.isDigit)
        guard let length = Int(symbol.clamped(from: position, to: end).string),
            let text = try? symbol.slice(at: end, count: length)
        else { return nil }
        position = end + length
        var start = 0
        while start < text.count, words.count < 26 {
            start = text.endOfRun(from: start) { $0.isDigit || $0.is("_") }
            var stop = start + 1
            while stop < text.count, !text[stop].is("_"), !(text[stop].isUppercase && !text[stop - 1].isUppercase) {
                stop += 1
            }
            if stop - start >= 2, stop <= text.count { words.append(text.clamped(from: start, to: stop)) }
            start = stop
        }
        return text.string
    }

    /// Such as "Vault.seal(_:)" or "closure in Vault.key".
    var text: String {
        let rest = symbol.clamped(from: max(position - 1, 0))
        let isInitialiser = rest.offset(ofText: "cfC") != nil || rest.offset(ofText: "cfc") != nil
        let isFunction =
            rest.offset(ofText: "F") != nil && !["vg", "vs", "WZ", "vgZ", "vau"].contains(where: symbol.string.ends)
        let allLabels = (isInitialiser && !member.isEmpty ? [member] : []) + labels
        let name = isInitialiser ? "init" : member
        let signature = isInitialiser || isFunction ? "(" + allLabels.map { $0 + ":" }.joined() + ")" : ""
        let isClosure = rest.offset(ofText: "fU") != nil || rest.offset(ofText: "fu") != nil
        return (isClosure ? "closure in " : "")
            + (types + (name.isEmpty ? [] : [name + signature])).joined(separator: ".")
    }
}
