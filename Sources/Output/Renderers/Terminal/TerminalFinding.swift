import Report
import Text

/// One finding with its first few places.
struct TerminalFinding {
    private static let indent = 10

    let finding: Finding
    let style: TerminalStyle
    var showsRemedy = true

    var lines: [String] {
        let shown = finding.severity >= .medium ? 5 : 2
        var lines = [title] + finding.newestFirst.prefix(shown).flatMap(lines(for:))
        if finding.evidence.count > shown {
            lines += dimmed("and \((finding.evidence.count - shown).counting("more place"))")
        }
        if showsRemedy, finding.severity >= .medium { lines += dimmed("Fix: " + finding.remedy) }
        return lines
    }

    private var title: String {
        let notes = [
            finding.attribution, finding.confidence == .certain ? nil : finding.confidence.rawValue,
            finding.cost == 0 ? nil : "-\(finding.cost)",
        ]
        .joinedIfPresent(by: ", ")
        return "\(style.label(finding.severity))  \(style.paint(finding.rule.inert, .bold))  \(finding.title.inert)"
            + (notes.isEmpty ? "" : style.paint(" (\(notes.inert))", .dim))
    }

    private func lines(for evidence: Evidence) -> [String] {
        if let flow = FlowWording(evidence) {
            let remark = [evidence.new == true ? "new" : nil, evidence.detail].joinedIfPresent(by: ": ")
            return (remark.isEmpty ? [] : style.wrap(remark.shortened(to: 400), indent: Self.indent))
                + style.lines(of: flow, indent: Self.indent)
        }
        var parts = evidence.headlineParts.map { $0.shortened(to: 400) }
        if evidence.new == true { parts[0] = "new: " + parts[0] }
        let whole = style.wrap(parts.joined(separator: " "), indent: Self.indent)
        let quotation = (evidence.quotation ?? "").shortened(to: 600).pieces(separatedBy: "\n").prefix(12)
        return (whole.count == 1 ? whole : parts.flatMap { style.wrap($0, indent: Self.indent) })
            + quotation.flatMap { style.wrap($0.substituting("\t", with: " "), indent: Self.indent + 2) }
    }

    private func dimmed(_ text: String) -> [String] {
        style.wrap(text, indent: Self.indent).map { style.paint($0, .dim) }
    }
}

extension [[String]] {
    /// Groups of lines, with an empty line between those that are not empty.
    var paragraphs: String { filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }.joined(separator: "\n") }
}
