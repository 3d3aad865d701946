import Report
import Text

/// One group of findings, at one of several lengths.
struct TerminalFinding {
    enum Length {
        case title
        /// One place, and the remedy.
        case brief
        case usual
        case whole
    }

    private static let indent = 10

    let group: FindingGroup
    let style: TerminalStyle
    var showsRemedy = true

    private var isSerious: Bool { group.lead.severity >= .medium }

    func lines(_ length: Length) -> [String] {
        let places = group.places
        let shown: Int
        switch length {
        case .title: return [title(adding: places.count.counting("place"))]
        case .brief: shown = 1
        case .usual: shown = isSerious ? 5 : 2
        case .whole: shown = places.count
        }
        var lines = [title(adding: nil)] + places.prefix(shown).flatMap(lines(for:))
        if places.count > shown { lines += dimmed("and \((places.count - shown).counting("more place"))") }
        if showsRemedy, isSerious || length == .whole { lines += dimmed("Fix: " + group.lead.remedy) }
        return lines
    }

    private func title(adding remark: String?) -> String {
        let notes = [
            group.lead.rule, group.attribution, group.confidence == .certain ? nil : group.confidence.rawValue, remark,
            group.cost == 0 ? nil : "-\(group.cost)",
        ]
        return style.label(group.lead.severity) + "  " + style.paint(group.lead.title.inert, .bold)
            + style.paint("  (\(notes.joinedIfPresent(by: "; ").inert))", .dim)
    }

    private func lines(for place: Evidence) -> [String] {
        let marks = [place.new == true ? "new" : nil, place.triage?.state?.rawValue].joinedIfPresent(by: ", ")
        let remark = [marks, place.detail].joinedIfPresent(by: ": ").shortened(to: 400)
        let opening = style.wrap(remark, indent: Self.indent)
        if let flow = FlowWording(place) { return opening + style.lines(of: flow, indent: Self.indent) }
        let quotation = (place.quotation ?? "").shortened(to: 600).pieces(separatedBy: "\n").prefix(12)
        return opening + style.wrap(place.place.shortened(to: 400), indent: Self.indent, label: "at", width: 3)
            + quotation.flatMap { style.wrap($0.substituting("\t", with: " "), indent: Self.indent + 3) }
    }

    private func dimmed(_ text: String) -> [String] {
        style.wrap(text, indent: Self.indent).map { style.paint($0, .dim) }
    }
}

extension [[String]] {
    /// Groups of lines, with an empty line between those that are not empty.
    var paragraphs: String { filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n") }
}
