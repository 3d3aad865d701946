import Bytes
import DataFlow
import Facts
import Report
import Secrets
import Text

enum LinkSurface {
    private static let domainsKey = "com.apple.developer.associated-domains"

    static func entries(in app: AppFacts, flows: [FlowSite]) -> [Surface.Link] {
        let declarations = app.programs.flatMap { declared(by: $0, in: app) }
        guard !declarations.isEmpty else { return [] }
        let reached = flows.filter { $0.source == .link }.map(\.sink.rawValue)
        let (schemes, domains) = (handling(ofSchemes: true, in: app), handling(ofSchemes: false, in: app))
        return declarations.map { declaration in
            var link = declaration.kind == "scheme" ? schemes : domains
            (link.kind, link.name, link.reaches) = (declaration.kind, declaration.name, reached)
            link.places = declaration.places + link.places
            return link
        }
    }

    /// What all schemes, or all domains, have in common: the code that receives them, and what it looks for.
    private static func handling(ofSchemes isScheme: Bool, in app: AppFacts) -> Surface.Link {
        var link = Surface.Link(kind: "", name: "")
        let selectors = isScheme ? LinkAPIs.schemeHandlers : LinkAPIs.universalHandlers
        let closures = app.mentions(of: [LinkAPIs.onOpenURL] + (isScheme ? [] : [LinkAPIs.onContinue]))
        link.places = app.implementations(of: selectors).map(\.evidence) + closures.map { $0.evidence() }
        let others = isScheme ? LinkAPIs.universalHandlers : LinkAPIs.schemeHandlers
        for route in app.routes(from: .link) where !others.contains(route.steps[0].title) {
            if let list = list(for: route) { link[keyPath: list] += route.literals }
        }
        return link
    }

    private static func declared(by bundle: BundleFacts, in app: AppFacts) -> [Surface.Link] {
        let schemes = bundle.urlSchemes.map { scheme in
            var link = Surface.Link(kind: "scheme", name: scheme)
            link.places = [Evidence(path: bundle.infoPath, keyPath: "CFBundleURLTypes")]
            return link
        }
        guard let binary = app.executable(of: bundle) else { return schemes }
        let entries = binary.preferredSlice.entitlements?[domainsKey]?.strings ?? []
        return schemes
            + entries.compactMap { $0.removing(prefix: "applinks:")?.pieces(separatedBy: "?").first }.map { domain in
                var link = Surface.Link(kind: "domain", name: domain)
                link.places = [Evidence(path: binary.path, keyPath: domainsKey)]
                return link
            }
    }

    /// By the part that was last taken out of the link. Its scheme says nothing new.
    private static func list(for route: Flow) -> WritableKeyPath<Surface.Link, [String]>? {
        guard route.sink != .lookup else { return \.parameters }
        for step in route.steps.dropLast().reversed() where step.place != nil {
            switch step.title.pieces(separatedBy: "(").first?.pieces(separatedBy: ".").last {
            case "scheme": return nil
            case "host": return \.hosts
            case "path", "pathComponents", "lastPathComponent", "relativePath": return \.paths
            case "name": return \.parameters
            case "value", "query", "fragment", "absoluteString": return \.values
            default: continue
            }
        }
        return \.values
    }
}

extension AppFacts {
    func routes(from source: SourceKind) -> [Flow] {
        auditedBinaries.flatMap(\.code.routes).filter { $0.source == source }
    }
}

extension Flow {
    /// What a route tests for. A link may also be compared with a secret, which stays out of the report.
    var literals: [String] {
        label.texts.filter { text in
            text.utf8.contains(where: \.isAlphanumeric) && text.utf8.count <= 120
                && !text.withView(GenericSecret.looksRandom)
        }
    }
}
