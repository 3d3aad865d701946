import Bytes
import Report
import Text

/// The flows as one picture: sources on the left, sinks on the right, and a band for each route between them.
/// Across, it is laid out in percent, so that it fits a phone while its text keeps its size.
struct FlowPicture {
    private struct Node {
        let kind: String
        let top: Int
        let height: Int
        let routes: [FlowRoute]
        /// Where each route's band meets it, by the route's anchor.
        let ports: [String: Int]
    }

    private static let nodePercent = 31
    private static let headingHeight = 24
    private static let leastNodeHeight = 30
    private static let gap = 6
    /// There are fewer kinds than this, but a stored report may name any.
    private static let mostNodes = 24

    private let routes: [FlowRoute]
    private let sources: [Node]
    private let sinks: [Node]
    private let height: Int

    init(_ all: [FlowRoute]) {
        let sourceKinds = Array(all.map(\.source).uniqued().prefix(Self.mostNodes))
        let sinkKinds = Self.untangled(Array(all.map(\.sink).uniqued().prefix(Self.mostNodes)), all, from: sourceKinds)
        let routes = sourceKinds.flatMap { source in
            sinkKinds.compactMap { sink in all.first { $0.source == source && $0.sink == sink } }
        }
        let left = sourceKinds.map { kind in (kind, routes.filter { $0.source == kind }) }
        let right = sinkKinds.map { kind in (kind, routes.filter { $0.sink == kind }) }
        let room = max(Self.height(ofColumn: left), Self.height(ofColumn: right))
        self.routes = routes
        sources = Self.nodes(left, spreadOver: room)
        sinks = Self.nodes(right, spreadOver: room)
        height = Self.headingHeight + room
    }

    var markup: Markup {
        let label = Attribute.set(.label, "Flows from sources to sinks")
        return Tag.svg("picture", with: [.set(.role, "group"), label, .set(.height, "\(height)")]) {
            Tag.text("heading", with: [.set(.x, "0"), .set(.y, "12")]) { "From" }
            Tag.text("heading", with: [.set(.x, "\(100 - Self.nodePercent)%"), .set(.y, "12")]) { "To" }
            bands
            for node in sources { box(node, isSource: true) }
            for node in sinks { box(node, isSource: false) }
        }
    }

    private var bands: Markup {
        let frame: [Attribute?] = [
            .set(.x, "\(Self.nodePercent)%"), .set(.width, "\(100 - 2 * Self.nodePercent)%"),
            .set(.height, "\(height)"), .set(.viewBox, "0 0 100 \(height)"), .set(.preserveAspectRatio, "none"),
        ]
        // Those with a finding are drawn last, on top.
        return Tag.svg(with: frame) {
            for route in routes.filter({ $0.tone == .neutral }) + routes.filter({ $0.tone != .neutral }) { band(route) }
        }
    }

    private func band(_ route: FlowRoute) -> Markup {
        let start = sources.first { $0.kind == route.source }?.ports[route.anchor] ?? 0
        let end = sinks.first { $0.kind == route.sink }?.ports[route.anchor] ?? 0
        let curve = Attribute.set(.d, "M0 \(start)C50 \(start) 50 \(end) 100 \(end)")
        // The list has the same routes for the keyboard.
        let attributes = [.link(toAnchor: route.anchor), .set(.tabindex, "-1")] + route.attributes
        return Tag.a("band \(route.tone.rawValue)\(route.isOwn ? "" : " foreign")", with: attributes) {
            Tag.title { "\(route.title): \(route.flows.count.counting("flow"))" }
            Tag.path("reach", with: [curve])
            Tag.path(with: [curve, .set(.strokeWidth, "\(Self.width(of: route))")])
        }
    }

    private func box(_ node: Node, isSource: Bool) -> Markup {
        let left = isSource ? 0 : 100 - Self.nodePercent
        let middle = Attribute.set(.y, "\(node.top + node.height / 2 + 4)")
        let name = isSource ? FlowKind.name(ofSource: node.kind) : FlowKind.name(ofSink: node.kind)
        let attributes: [Attribute?] = [
            node.routes.first.map { .link(toAnchor: $0.anchor) },
            isSource ? .data("source", node.kind) : .data("sink", node.kind),
        ]
        return Tag.a("node", with: attributes) {
            Tag.rect(with: [
                .set(.x, "\(left)%"), .set(.y, "\(node.top)"), .set(.width, "\(Self.nodePercent)%"),
                .set(.height, "\(node.height)"), .set(.rx, "5"),
            ])
            Tag.text(with: [.set(.x, "\(left)%"), .set(.dx, "7"), middle]) { name.shortened(to: 14) }
            Tag.text("count", with: [.set(.x, "\(left + Self.nodePercent)%"), .set(.dx, "-7"), middle]) {
                " \(node.routes.reduce(0) { $0 + $1.flows.count })"
            }
        }
    }

    /// Each sink goes to the mean position of its sources, so that few bands cross.
    private static func untangled(_ sinks: [String], _ routes: [FlowRoute], from sources: [String]) -> [String] {
        func position(_ sink: String) -> Double {
            let rows = routes.filter { $0.sink == sink }.compactMap { sources.firstIndex(of: $0.source) }
            return Double(rows.reduce(0, +)) / Double(max(1, rows.count))
        }
        return sinks.map { (position($0), $0) }.sorted(by: <).map(\.1)
    }

    /// It grows with the logarithm, so that one flow still shows beside hundreds.
    private static func width(of route: FlowRoute) -> Int {
        min(14, 2 * (Int.bitWidth - route.flows.count.leadingZeroBitCount))
    }

    private static func height(ofBands routes: [FlowRoute]) -> Int { routes.reduce(0) { $0 + width(of: $1) + 2 } }

    private static func height(ofNode routes: [FlowRoute]) -> Int {
        max(leastNodeHeight, height(ofBands: routes) + 2 * gap)
    }

    private static func height(ofColumn column: [(String, [FlowRoute])]) -> Int {
        column.reduce(0) { $0 + height(ofNode: $1.1) + gap }
    }

    private static func nodes(_ column: [(String, [FlowRoute])], spreadOver room: Int) -> [Node] {
        let slack = (room - height(ofColumn: column)) / max(1, column.count)
        var top = headingHeight + slack / 2
        return column.map { kind, routes in
            let size = height(ofNode: routes)
            var edge = top + (size - height(ofBands: routes)) / 2
            var ports: [String: Int] = [:]
            for route in routes {
                ports[route.anchor] = edge + width(of: route) / 2 + 1
                edge += width(of: route) + 2
            }
            defer { top += size + gap + slack }
            return Node(kind: kind, top: top, height: size, routes: routes, ports: ports)
        }
    }
}
