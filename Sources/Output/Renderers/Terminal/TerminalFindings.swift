import Report
import Text

/// Findings within a number of lines. Each group gets its title, and the lines that are left go to those that matter
/// most.
struct TerminalFindings {
    /// A heading and two empty lines for each chapter, and the closing remark.
    private static let overhead = FindingGroup.Chapter.allCases.count * 3 + 3

    private let findings: [TerminalFinding]
    private let style: TerminalStyle

    init(_ findings: [Finding], style: TerminalStyle, showsRemedy: Bool = true) {
        self.findings = FindingGroup.all(in: findings).map {
            TerminalFinding(group: $0, style: style, showsRemedy: showsRemedy)
        }
        self.style = style
    }

    func lines(within budget: Int) -> [String] {
        let whole = findings.map { $0.lines(.whole) }
        let chosen = style.listsAll ? whole : shortened(to: max(0, budget - Self.overhead))
        var lines: [String] = []
        for chapter in FindingGroup.Chapter.allCases {
            let entries = findings.indices.filter { findings[$0].group.chapter == chapter && !chosen[$0].isEmpty }
            if entries.isEmpty { continue }
            if lines.last?.isEmpty == false { lines.append("") }
            lines.append(style.paint(chapter.rawValue, .bold))
            for index in entries { lines += Self.spaced(chosen[index]) }
        }
        if lines.last?.isEmpty == true { lines.removeLast() }
        let dropped = findings.indices.filter { chosen[$0].isEmpty }.flatMap { findings[$0].group.findings }
        let isCut = findings.indices.contains {
            chosen[$0].count == 1 || findings[$0].group.places.count > 2 && chosen[$0] != whole[$0]
        }
        guard isCut || !dropped.isEmpty else { return lines }
        let remark = (dropped.isEmpty ? "" : "Not shown: \(dropped.tally). ") + "Add --all for every place."
        return lines + [""] + style.wrap(remark, indent: 0).map { style.paint($0, .dim) }
    }

    /// The lines of each finding, and none for one that has no room.
    private func shortened(to budget: Int) -> [[String]] {
        var chosen = [[String]](repeating: [], count: findings.count)
        var room = budget
        var leastSeverity = Severity.info
        let worstFirst = findings.indices.sorted { findings[$0].group.lead.severity > findings[$1].group.lead.severity }
        func grow(to length: TerminalFinding.Length, where isWanted: (FindingGroup) -> Bool) {
            // Once a finding has had no room, none that is less severe grows.
            for index in worstFirst where isWanted(findings[index].group) {
                let severity = findings[index].group.lead.severity
                if severity < leastSeverity { break }
                let lines = findings[index].lines(length)
                let growth = Self.spaced(lines).count - Self.spaced(chosen[index]).count
                if growth > room { leastSeverity = severity }
                guard growth > 0, growth <= room else { continue }
                chosen[index] = lines
                room -= growth
            }
        }
        grow(to: .title) { _ in true }
        grow(to: .brief) { $0.chapter == .own && $0.lead.severity >= .medium }
        grow(to: .brief) { $0.lead.severity >= .high }
        grow(to: .usual) { $0.chapter == .own && $0.lead.severity >= .high }
        grow(to: .brief) { $0.chapter == .own && $0.lead.severity >= .low }
        grow(to: .brief) { $0.lead.severity >= .medium }
        grow(to: .usual) { $0.chapter == .own && $0.lead.severity >= .medium }
        grow(to: .brief) { _ in true }
        grow(to: .usual) { _ in true }
        return chosen
    }

    /// Bare titles stand line by line, and anything longer has an empty line after it.
    private static func spaced(_ lines: [String]) -> [String] { lines.count > 1 ? lines + [""] : lines }
}
