import Bytes
import Report
import Text

extension Markup {
    private static let mostQuotedSteps = 16
    private static let mostQuotedLines = 32

    /// The code at each of these places, folded. Nil if none has any.
    static func instructions(at places: [Evidence]) -> Markup? {
        let quoted = places.filter { $0.code != nil }.prefix(mostQuotedSteps)
        guard !quoted.isEmpty else { return nil }
        return Tag.details("more code") {
            Tag.summary { quoted.count == 1 ? "Code" : "Code at \(quoted.count) steps" }
            for place in quoted {
                Tag.p {
                    place.role.map { role in Tag.span("note") { role.rawValue + " " } }
                    (place.role == nil ? place.api : place.stepText).map { Markup(joining: [code($0), Markup(" ")]) }
                    Tag.code("note") { place.place }
                }
                listing(at: place)
            }
        }
    }

    private static func listing(at place: Evidence) -> Markup {
        Tag.pre(with: [.set(.tabindex, "0")]) {
            let lines = place.code?.lines.prefix(mostQuotedLines) ?? []
            let texts = lines.map { $0.address.hexAddress + "  " + $0.instruction }
            let width = texts.map(\.unicodeScalars.count).max() ?? 0
            for (line, text) in zip(lines, texts) {
                (line.address.hexAddress == place.address ? Tag.b : Tag.span) {
                    line.note == nil ? text : text.padded(to: width + 2)
                    line.note.map { note in Tag.span { "; " + note } }
                }
            }
        }
    }
}
