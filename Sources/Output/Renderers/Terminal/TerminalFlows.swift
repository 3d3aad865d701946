import Report
import Text

/// Every flow of a report, harmless ones too.
package struct TerminalFlows {
    private let report: Report
    private let style: TerminalStyle

    package init(report: Report, style: TerminalStyle) {
        self.report = report
        self.style = style
    }

    package var text: String {
        let flows = report.surface?.flows ?? []
        let paragraphs = flows.map { flow in
            let remarks = flow.remarks.isEmpty ? "" : style.paint(" (\(flow.remarks))", .dim)
            return [style.paint(flow.ends.inert, .bold) + remarks] + style.lines(of: FlowWording(flow), indent: 2)
        }
        let total = flows.isEmpty ? nil : flows.count.counting("flow") + "."
        return (paragraphs + [[[total, report.flowCaveat].joinedIfPresent(by: " ")]]).paragraphs
    }
}

extension TerminalStyle {
    private static let roleWidth = 6
    private static let gap = 4

    /// The notes stand in a column of their own, or under their subjects where the width does not allow that.
    func lines(of flow: FlowWording, indent: Int) -> [String] {
        let lines = flow.lines.map {
            (role: $0.role, subject: $0.subject.shortened(to: 600), note: $0.note?.shortened(to: 400))
        }
        let left = indent + Self.roleWidth
        let column = (lines.filter { $0.note != nil }.map(\.subject.inert.count).max() ?? 0) + Self.gap
        let hasRoom = lines.allSatisfy { left + column + ($0.note?.inert.count ?? 0) <= width }
        return lines.flatMap { role, subject, note -> [String] in
            let label = "".padded(to: indent) + paint(role.rawValue.padded(to: Self.roleWidth), .dim)
            if let note, hasRoom { return [label + subject.inert.padded(to: column) + paint(note.inert, .dim)] }
            let wrapped = wrap(subject, indent: left)
            let first = label + String((wrapped.first ?? "").unicodeScalars.dropFirst(left))
            return [first] + wrapped.dropFirst()
                + (note.map { wrap($0, indent: left + 2) } ?? []).map { paint($0, .dim) }
        }
    }
}
