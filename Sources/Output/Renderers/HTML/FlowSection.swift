import Report
import Text

/// A plain list of every flow, harmless ones too.
struct FlowSection {
    let report: Report

    /// None for a report that was made without following data.
    var all: [Page.Section] {
        guard let flows = report.surface?.flows else { return [] }
        return [Page.Section("flows", "Flows") { list(flows) }]
    }

    @MarkupBuilder private func list(_ flows: [FlowRecord]) -> Markup {
        let columns: [Column] = [.narrow("Source"), .narrow("Sink"), "Path", .narrow("Owner"), .narrow("Confidence")]
        if !flows.isEmpty { Markup.note("Where the app's data goes. A flow that is a weakness is also a finding.") }
        report.flowCaveat.map(Markup.note)
        Table(label: "Flows", columns: columns).rows(flows) { flow in
            Markup.code(flow.source)
            Markup.code(flow.sink)
            Markup {
                Markup.flow(FlowWording(flow))
                Markup.instructions(at: flow.trace)
            }
            flow.owner.rawValue
            flow.confidence.rawValue
        }
    }
}

extension Markup {
    static func flow(_ flow: FlowWording) -> Markup {
        Tag.ol("flow", with: [.set(.label, "From source to sink")]) {
            for line in flow.lines {
                Tag.li {
                    Tag.span("note") { line.role.rawValue + " " }
                    Tag.p {
                        code(line.subject)
                        " "
                        line.note.map { note in Tag.code("note") { note } }
                    }
                }
            }
        }
    }
}
