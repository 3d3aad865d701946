import Report
import Text

/// Every flow, harmless ones too: as a picture, and as the list that the picture filters.
struct FlowSection {
    private static let mostFlowsOfARoute = 100
    private static let mostUnfoldedFlows = 8

    let report: Report
    let cards: [FindingCard]

    /// None for a report that was made without following data.
    var all: [Page.Section] {
        guard let flows = report.surface?.flows else { return [] }
        let routes = FlowRoute.all(of: flows, cards: cards)
        let section = Page.Section("flows", "Flows") {
            report.flowCaveat.map(Markup.note)
            if !routes.isEmpty {
                figure(routes)
                Tag.div("findings", with: [.set(.id, "flow_list")]) {
                    for route in routes { entry(route, isOpen: flows.count <= Self.mostUnfoldedFlows) }
                }
            }
        }
        return [section]
    }

    private func figure(_ routes: [FlowRoute]) -> Markup {
        Tag.div("card figure") {
            FlowPicture(routes).markup
            Tag.div("legend") {
                Tag.p { "Where the app's data comes from, and where it ends up. A wider band has more flows." }
                Tag.ul {
                    Tag.li("bad") { "Has a high or critical finding" }
                    Tag.li("warning") { "Has a low or medium finding" }
                    Tag.li("neutral") { "Has no such finding" }
                    Tag.li("neutral foreign") { "Only in third-party code" }
                }
                Tag.p("note", with: [.set(.role, "status")]) { "Choose a box or a band to see its flows." }
                Tag.button(with: [.set(.type, "button"), .hidden]) { "Show all" }
            }
        }
    }

    private func entry(_ route: FlowRoute, isOpen: Bool) -> Markup {
        let foreign = route.flows.count { $0.record.owner == .thirdParty || $0.record.owner == .apple }
        let share = foreign == route.flows.count ? "third-party" : "\(foreign) third-party"
        let notes = [route.flows.count.counting("flow"), foreign == 0 ? nil : share]
        return Tag.details(
            route.isOwn ? "route" : "route foreign",
            with: [.set(.id, route.anchor), isOpen ? .open : nil] + route.attributes
        ) {
            Tag.summary {
                Tag.h3 {
                    route.title
                    route.severity.map { Markup.badge($0) }
                }
                Tag.p("note") { notes.joinedIfPresent(by: " · ") }
            }
            Tag.ul("ways") {
                for (record, card) in route.flows.prefix(Self.mostFlowsOfARoute) {
                    Tag.li {
                        Markup.flow(FlowWording(record))
                        Tag.p("note") {
                            card.map { card in
                                Markup(joining: [Markup("Finding at this call: "), card.link, Markup(" ")])
                            }
                            if !record.remarks.isEmpty { "(\(record.remarks))" }
                        }
                        Markup.instructions(at: record.trace)
                    }
                }
            }
            Markup.omission(of: route.flows.count - Self.mostFlowsOfARoute, "flow")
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
