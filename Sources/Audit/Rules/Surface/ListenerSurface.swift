import DataFlow
import Facts
import Report

enum ListenerSurface {
    private static let network = RawCleartext.listener
    private static let ports: [API] = ["integerLiteral", "rawValue"].map {
        .swift("Network.NWEndpoint.Port.init(\($0):)", as: "NWEndpoint.Port", .integer("port", 0, bits: 16))
    }
    private static let withPorts: [API] = [
        .function("nw_listener_create_with_port", Parameter("port", 0, .cString)),
        .method("startWithPort:bonjourName:", .integer("port", 0, bits: 16)),
        .method("acceptOnPort:error:", .integer("port", 0, bits: 16)),
        .method("acceptOnInterface:port:error:", .integer("port", 1, bits: 16)),
    ]
    private static let others: [API] = [.passive("listen"), .passive("nw_listener_create")]

    static let apis = [network] + ports + withPorts + others

    static func entries(in app: AppFacts, flows: [FlowSite]) -> [Surface.Listener] {
        let reached = Dictionary(grouping: flows.filter { $0.source == .socket }, by: \.flow.steps[0].path)
            .mapValues { Array(Set($0.map(\.sink.rawValue))) }
        func listener(_ place: Evidence, _ origin: Origin) -> Surface.Listener {
            var listener = Surface.Listener(api: place.api ?? "", owner: Owner(origin))
            listener.places = [place]
            listener.reaches = reached[place.path] ?? []
            return listener
        }
        let portSites = Dictionary(grouping: app.sites(of: ports), by: \.function)
        let called = app.sites(of: [network] + withPorts).map { site in
            var entry = listener(site.place, site.origin)
            let nearby = site.call.api == network ? portSites[site.function, default: []] : [site]
            entry.port = nearby.count == 1 ? nearby[0]["port"].integer ?? nearby[0]["port"].text.flatMap(Int.init) : nil
            entry.transport = ["tcp", "udp", "tls", "dtls"].first {
                site["parameters"].source(naming: ["NWParameters." + $0]) != nil
            }
            return entry
        }
        return called + app.mentions(of: others).map { listener($0.evidence(), $0.origin) }
    }
}
