import DataFlow
import Facts
import Report

struct URLCache: Rule {
    private static let caching = ["sharedSession", "defaultSessionConfiguration"].map { API.method($0).passive }
    private static let switches = ["ephemeralSessionConfiguration", "setURLCache:", "setSharedURLCache:"].map {
        API.method($0).passive
    }

    private static func sending(through session: String) -> Example {
        .signingIn(
            """
            guard let url = URL(string: "https://api.shop.dev/me") else { return }
                            var request = URLRequest(url: url)
                            request.setValue(typed, forHTTPHeaderField: "X-Word")
                            \(session).dataTask(with: request).resume()
            """)
    }

    let description = RuleDescription(
        id: "storage.url-cache", title: "Requests with a secret may be cached on disk", severity: .low,
        isHardenedOnly: true,
        why: "URLSession keeps requests with their headers and responses in Cache.db, which is a plain file.",
        remedy: "Send them through a session with the ephemeral configuration, or set its urlCache to nil.",
        standards: Standards(.storage2, maswe: 1, cwe: 524, risk: .dataStorage),
        triggering: sending(through: "URLSession.shared"),
        nearMiss: sending(through: "URLSession(configuration: .ephemeral)"))

    var watchlist: Watchlist { Watchlist(apis: Self.caching + Self.switches) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let uncached = app.flows(from: .secret, to: [.request, .url]).filter { $0.file.names(anyOf: Self.switches) }
        let doubt = uncached.first { $0.file.names(anyOf: Self.caching) }
        return app.eachFlow(from: .secret, to: [.request, .url]) { site in
            guard site.carriesSecret, site.file.names(anyOf: Self.caching), !site.file.names(anyOf: Self.switches)
            else {
                return nil
            }
            return site.fault("is sent by a binary whose sessions all cache to disk").rated(nil, .likely)
        } + .gap(doubt.map { _ in "it has sessions that cache and sessions that do not" }, at: doubt?.file.path ?? "")
    }
}
