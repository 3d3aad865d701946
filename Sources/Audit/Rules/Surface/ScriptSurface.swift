import Bytes
import DataFlow
import Facts
import Report
import ScriptFlow
import Text

/// What scripts add to the attack surface, beyond what their flows do.
enum ScriptSurface {
    static func add(to surface: inout Surface, from app: AppFacts) {
        surface.endpoints += app.scriptSites(of: .sink(.url), .sink(.webContent), .scriptElement).flatMap { site in
            let texts = (site["content"] ?? site["src"])?.texts ?? []
            // A path alone follows the base URL of a client.
            let urls =
                site.use.topic == .sink(.url) ? texts.map(withUnknownServer) : texts.filter { $0.includes("://") }
            return urls.compactMap { Surface.Endpoint($0, owner: Owner(site.origin), at: site.place) }
        }
        for kind in [SinkKind.defaults, .keychain, .file] {
            surface.storage += app.scriptSites(of: .sink(kind)).flatMap { site in
                let names = site["label"]?.texts.filter { $0.utf8.contains(where: \.isAlphanumeric) } ?? []
                return (names.isEmpty && kind == .keychain ? ["…"] : names).map { name in
                    var item = Surface.StoredItem(kind: kind.rawValue, name: name, owner: Owner(site.origin))
                    item.places = [site.place]
                    return item
                }
            }
        }
        surface.crypto += app.scriptSites(of: .cipher, .mac, .derivation, .sink(.hash)).map(algorithm)
        surface.bridges += app.scriptSites(of: .webView).filter { $0["onMessage"] != nil }.map { site in
            var bridge = Surface.Bridge(kind: "message-handler", name: "ReactNativeWebView", owner: Owner(site.origin))
            bridge.reaches = site.script.facts.flows.filter { $0.source == .page }.compactMap(\.sink?.rawValue)
            bridge.places = [site.place]
            return bridge
        }
    }

    private static func withUnknownServer(_ text: String) -> String {
        if text.begins(with: "/") { return "…" + text }
        guard let rest = text.removing(prefix: "…"), rest.utf8.first?.isLetter == true else { return text }
        return "…/" + rest
    }

    private static func algorithm(at site: ScriptSite) -> Surface.Algorithm {
        var algorithm = Surface.Algorithm(kind: "hash", name: site.algorithm, owner: Owner(site.origin))
        switch site.use.topic {
        case .cipher:
            algorithm.kind = "cipher"
            algorithm.parameters = site["mode"]?.symbols ?? []
        case .mac:
            (algorithm.kind, algorithm.name) = ("mac", "HMAC")
            algorithm.parameters = [site.algorithm.substituting("Hmac", with: "")]
        case .derivation:
            algorithm.kind = "derivation"
            algorithm.parameters = site["rounds"]?.integer.map { ["\($0) rounds"] } ?? []
        default: break
        }
        algorithm.places = [site.place]
        return algorithm
    }
}
