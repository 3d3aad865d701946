import Bytes
import DataFlow
import Facts
import Report
import Text

/// Lists what an app takes in, keeps and talks to. It judges nothing.
package enum AttackSurface {
    static let watchlist = Watchlist(
        apis: (EndpointSurface.apis + StorageSurface.apis + CryptoSurface.apis + ListenerSurface.apis
            + BridgeSurface.apis).map(\.forInventory),
        implementations: LinkAPIs.handlers)

    package static func of(_ app: AppFacts) -> Surface {
        let flows = app.flows(to: Set(SinkKind.allCases.filter(\.isReported)))
        var surface = Surface(flows: records(of: flows))
        surface.links = LinkSurface.entries(in: app, flows: flows)
        surface.endpoints = EndpointSurface.entries(in: app, flows: flows)
        surface.bridges = BridgeSurface.entries(in: app, flows: flows)
        surface.storage = StorageSurface.entries(in: app, flows: flows)
        surface.crypto = CryptoSurface.entries(in: app)
        surface.listeners = ListenerSurface.entries(in: app, flows: flows)
        ScriptSurface.add(to: &surface, from: app)
        surface.consolidate()
        return surface
    }

    /// Once for each kind of source and each place of a sink.
    private static func records(of flows: [FlowSite]) -> [FlowRecord] {
        let records = flows.sorted { $0.confidence > $1.confidence }.map { site in
            FlowRecord(
                source: site.source.rawValue, sink: site.sink.rawValue, confidence: site.confidence,
                owner: Owner(site.origin), path: site.file.path, address: site.place.address,
                function: site.flow.place.function.name, trace: site.trace)
        }
        return records.uniqued { [$0.path, $0.address ?? $0.trace.last?.offset?.description, $0.source, $0.sink] }
            .sorted {
                ($0.path, $0.address?.utf8.count ?? 0, $0.address ?? "", $0.source, $0.sink)
                    < ($1.path, $1.address?.utf8.count ?? 0, $1.address ?? "", $1.source, $1.sink)
            }
    }
}

extension String {
    /// "…/…/a" says no more than "…/a".
    var joiningUnknownParts: String {
        guard includes("……") || includes("…/…") else { return self }
        let parts = split(separator: "…", omittingEmptySubsequences: false)
        let kept = parts.indices.filter { $0 == 0 || $0 == parts.count - 1 || !["", "/"].contains(parts[$0]) }
        return kept.map { parts[$0] }.joined(separator: "…")
    }
}

extension FlowSite {
    var place: Evidence { file.evidence(at: flow.place, api: flow.api, detail: nil) }

    /// Where a helper makes the call for several callers, a flow belongs to the caller that it passes.
    func ends(at site: Site) -> Bool {
        flow.place.address == site.call.address && file.path == site.binary.path
            && site.call.callers.allSatisfy { flow.passedCalls.contains($0.address) }
    }
}
