import Bytes
import Components
import DataFlow
import Facts
import Secrets
import Text

struct CleartextURL: Rule {
    let description = RuleDescription(
        id: "network.cleartext-url", title: "The app contains a URL without TLS", severity: .low,
        why: "Whatever is sent to it or fetched from it can be read and changed by anyone on the network.",
        remedy: "Change the URL to https or wss.",
        standards: Standards(.network1, maswe: 26, mastg: 321, cwe: 319, risk: .communication),
        triggering: [.code(#"NSLog(@"%@", [NSURL URLWithString:@"http://api.shop.dev/cart"]);"#)],
        nearMiss: [.code(#"NSLog(@"%@", [NSURL URLWithString:@"http://www.w3.org/2000/svg"]);"#)])

    /// What an SDK sends as a parameter's value, and never fetches.
    private static let placeholders = ["http://www.google.com/": "FirebaseAuth"]

    var watchlist: Watchlist { Watchlist(apis: URLAPIs.initialisers) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let policies = Dictionary(app.programs.map { ($0.path, app.transportPolicy(of: $0)) }) { first, _ in first }
        let uses = Dictionary(grouping: app.sites(of: URLAPIs.initialisers), by: \.binary.path).mapValues(URLUses.init)
        return app.eachSighting { file, sighting in
            guard let endpoint = sighting.endpoint, endpoint.isCleartext, HostScope(of: endpoint.host) != .loopback
            else { return nil }
            let policy = file.path.lineage.lazy.compactMap { policies[$0] }.first
            let isAllowed = policy??.allowsCleartext(to: endpoint.host) == true
            let detail = isAllowed ? "App Transport Security lets it through" : nil
            var fault = file.fault(at: sighting, excerpt: endpoint.url, detail: detail, identity: endpoint.url)
            let site = uses[file.path]?.site(passing: endpoint.url)
            if let site {
                (fault.evidence, fault.origin) = (site.evidence(detail), site.origin)
                // The argument would bring the query with it.
                (fault.evidence.excerpt, fault.evidence.arguments) = (endpoint.url, nil)
            } else {
                let sdks = file.components.compactMap(\.sdk)
                if let user = Self.placeholders[endpoint.url],
                    file.origin.component == user || sdks.contains(where: { $0.name == user })
                {
                    return nil
                }
            }
            // An SDK also holds URLs as defaults and examples, so it has to be seen to use one.
            let isUsed = site != nil || fault.origin.owner != .thirdParty
            return fault.rated(isAllowed && isUsed ? .medium : nil, site == nil ? .likely : .certain)
        }
    }
}

/// The calls of one binary that make a URL of a constant, in the order of those constants.
private struct URLUses {
    private let texts: [String]
    private let sites: [Site]

    init(_ calls: [Site]) {
        let uses = calls.flatMap { site in site["string"].texts.map { (text: $0, site: site) } }
            .filter { !$0.text.begins(with: "https") }.sorted { $0.text < $1.text }
        texts = uses.map(\.text)
        sites = uses.map(\.site)
    }

    /// The constant may go on, with a query for instance.
    func site(passing url: String) -> Site? {
        let index = texts.firstIndex(atLeast: url)
        return index < texts.count && texts[index].begins(with: url) ? sites[index] : nil
    }
}
