import DataFlow
import Facts
import Report
import Text

struct UntrustedContent: Rule {
    let description = RuleDescription(
        id: "webview.untrusted-content", title: "A web view loads untrusted content", severity: .high,
        why: """
            Whoever controls the value can show their own page inside the app, with the app's cookies and bridges.
            """,
        remedy: """
            Check the URL's scheme and host against a list before loading it, escape whatever goes into HTML, and open \
            other sites in SFSafariViewController.
            """,
        standards: Standards(.platform2, .code4, maswe: 35, mastg: 332, cwe: 79, 601, risk: .validation),
        triggering: [
            .handlingLink("[[WKWebView new] loadHTMLString:url.query baseURL:nil];"),
            .handlingLinkInSwift("if let page = URL(string: text) { WKWebView().load(URLRequest(url: page)) }"),
        ],
        nearMisses: [
            .handlingLink(#"[[WKWebView new] loadHTMLString:@"<h1>Help</h1>" baseURL:nil];"#),
            .handlingLinkInSwift(
                #"if let page = URL(string: text), page.host == "shop.dev" { WKWebView().load(URLRequest(url: page)) }"#
            ),
        ])

    var watchlist: Watchlist { Watchlist(apis: WebViewAPIs.loads + WebViewAPIs.bridges) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let loads = app.sites(of: WebViewAPIs.loads)
        return app.eachFlow(from: Set.outside.union(Set.halfTrusted).union([.input]), to: [.webContent]) { site in
            guard let (what, severity) = Self.judge(site) else { return nil }
            let hasBridge = site.file.names(anyOf: WebViewAPIs.bridges)
            let isRaised = hasBridge && severity == .medium
            var fault = site.fault(
                what + (hasBridge ? ", in an app that gives pages a bridge" : ""), isRaised ? .high : severity)
            // The first release knew this place by other words.
            if let load = loads.first(where: {
                $0.call.address == site.flow.place.address && $0.binary.path == site.file.path
            }) {
                let isNear = load["content"].outsideSource != nil
                fault.identity =
                    load.fault(isNear ? "it comes from a link or from input" : "it is not a constant").identity
            }
            return fault
        }
    }

    private static func judge(_ site: FlowSite) -> (what: String, severity: Severity)? {
        let flow = site.flow
        if site.endsInHTML {
            guard !flow.treatments.contains(.escaped) else { return nil }
            let severity: Severity = site.source == .input ? .medium : Set.outside.contains(site.source) ? .high : .low
            return ("becomes a page's HTML with no escaping", site.isNavigation ? .low : severity)
        }
        let hasFixedHost = flow.content.texts.contains { URLAPIs.host(of: $0, scheme: "https") != nil }
        // A page can go where it likes by itself, and a browser's address bar or a viewer is meant to be given anything.
        guard !hasFixedHost, !flow.guards.contains(.host), !site.isNavigation, site.source != .document else {
            return nil
        }
        return ("is loaded with no check of its host", Set.outside.contains(site.source) ? .high : .low)
    }
}
