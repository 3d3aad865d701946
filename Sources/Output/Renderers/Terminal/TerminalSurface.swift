import Bytes
import Report
import Text

/// The attack surface of a report, whole: the app's own entries first under each heading.
package struct TerminalSurface {
    private static let labelWidth = 15
    private static let indent = 4

    private let report: Report
    private let style: TerminalStyle

    package init(report: Report, style: TerminalStyle) {
        self.report = report
        self.style = style
    }

    package var text: String {
        let opening = [style.paint(report.title.inert, .bold)] + style.wrap(report.surfaceCaveat, indent: 0)
        guard let surface = report.surface else { return [opening].paragraphs }
        let topics = Surface.Topic.allCases.map { topic in
            let entries = surface.lines(of: topic)
            let ordered = entries.filter(\.isOwn) + entries.filter { !$0.isOwn }
            return [heading(topic.title, count: entries.count)] + ordered.flatMap(lines)
        }
        let names = report.extensionNames
        let extensions = [heading("App extensions", count: names.count)] + names.map { "  " + $0.inert }
        return ([opening, extensions] + topics + [routes(of: surface.flows)]).paragraphs
    }

    private func heading(_ title: String, count: Int) -> String {
        style.paint(title, .bold) + ": " + (count == 0 ? "none found" : String(count))
    }

    private func lines(for entry: SurfaceLine) -> [String] {
        let remarks = [entry.kind?.unhyphenated, entry.isOwn ? nil : entry.owner.rawValue].joinedIfPresent(by: ", ")
        let name = "  " + entry.name.inert + (remarks.isEmpty ? "" : style.paint("  (\(remarks.inert))", .dim))
        let facts = entry.facts.flatMap { labelled($0.title.asciiLowercased, $0.names.joined(separator: ", ")) }
        return [name] + facts + entry.distinctPlaces.prefix(3).flatMap { labelled("at", $0.site) }
    }

    private func labelled(_ label: String, _ text: String) -> [String] {
        style.wrap(text, indent: Self.indent, label: label, width: Self.labelWidth)
    }

    private func routes(of flows: [FlowRecord]) -> [String] {
        let counts = Dictionary(flows.map { ($0.ends, 1) }, uniquingKeysWith: +)
        let routes = flows.sorted { FlowKind.rank(of: $0) < FlowKind.rank(of: $1) }.map(\.ends).uniqued()
        return [heading("Flows", count: flows.count)]
            + routes.map { "  " + $0.inert.padded(to: 28) + " \(counts[$0] ?? 0)" }
            + (flows.isEmpty ? [] : [style.paint("  ipascan show flows lists each with its steps.", .dim)])
    }
}
