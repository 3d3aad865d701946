import Report
import Text

package struct TerminalStyle: Sendable {
    enum Ink: String {
        case bold = "1"
        case dim = "2"
        case red = "1;31"
        case magenta = "1;35"
        case yellow = "33"
        case green = "32"
        case cyan = "36"
    }

    package static let plain = TerminalStyle(usesColor: false, width: 100)

    let usesColor: Bool
    let width: Int
    /// Whether to list every place, however long that makes a report, and known ones too. Markdown follows it as well.
    package var listsAll = false

    package init(usesColor: Bool, width: Int) {
        self.usesColor = usesColor
        self.width = min(max(width, 60), 120)
    }

    func paint(_ text: String, _ ink: Ink) -> String { usesColor ? "\u{1b}[\(ink.rawValue)m\(text)\u{1b}[0m" : text }

    /// Padded to one width.
    func label(_ severity: Severity) -> String {
        let inks: [Severity: Ink] = [.critical: .magenta, .high: .red, .medium: .yellow, .low: .cyan]
        return paint(severity.rawValue.padded(to: 8), inks[severity] ?? .dim)
    }

    func ink(forScore score: Int) -> Ink { score >= 80 ? .green : score >= 50 ? .yellow : .red }

    /// Breaks text between words. Each line is made inert, since any word may come to start one.
    package func wrap(_ text: String, indent: Int) -> [String] {
        var lines: [String] = []
        for word in text.pieces(separatedBy: " ") {
            if let last = lines.last, indent + last.count + 1 + word.count <= width {
                lines[lines.count - 1] += " " + word
            } else {
                lines.append(word)
            }
        }
        return lines.map { String(repeating: " ", count: indent) + $0.inert }
    }

    /// The same, with a label in a margin of that width.
    func wrap(_ text: String, indent: Int, label: String, width: Int) -> [String] {
        let lines = wrap(text, indent: indent + width)
        guard let first = lines.first else { return [] }
        let margin = "".padded(to: indent) + paint(label.padded(to: width), .dim)
        return [margin + String(first.unicodeScalars.dropFirst(indent + width))] + lines.dropFirst()
    }
}

extension String {
    package func padded(to width: Int) -> String { self + String(repeating: " ", count: Swift.max(0, width - count)) }
    package func rightAligned(to width: Int) -> String {
        String(repeating: " ", count: Swift.max(0, width - count)) + self
    }
}
