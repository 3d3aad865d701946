import CallSites
import Facts
import Report

struct UntrustedContent: Rule {
    let description = RuleDescription(
        id: "webview.untrusted-content", title: "A web view loads content that is not fixed", severity: .low,
        why: """
            Whoever controls the value can show their own page inside the app, with the app's cookies and bridges.
            """,
        remedy: """
            Check the URL's scheme and host against a list before loading it, escape whatever goes into HTML, and open \
            other sites in SFSafariViewController.
            """,
        standards: Standards(.platform2, .code4, maswe: 35, mastg: 332, cwe: 79, 601, risk: .validation),
        triggering: [.code("[[WKWebView new] loadHTMLString:[NSURL URLWithString:input].query baseURL:nil];")],
        nearMiss: [.code(#"[[WKWebView new] loadHTMLString:@"<h1>Help</h1>" baseURL:nil];"#)])

    var watchlist: Watchlist { Watchlist(apis: WebViewAPIs.loads, implementations: LinkAPIs.handlers) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachCall(to: WebViewAPIs.loads) { site in
            let content = site["content"]
            if content.constantData != nil { return .pass }
            if content.outsideSource != nil {
                return .failing([
                    site.fault("it comes from a link or from input", following: "content").rated(.medium, .likely)
                        .ratedInSDK(.low)
                ])
            }
            let hasFixedHost =
                site.call.api != WebViewAPIs.htmlLoad
                && content.texts.contains { URLAPIs.host(of: $0, scheme: "https") != nil }
            if hasFixedHost || content.isInBundle { return .pass }
            // An SDK's web view loads what the app gives it.
            guard site.isOwn, site.binary.names(anyOf: WebViewAPIs.classes) else { return site.unknown("the content") }
            return .failing([site.fault("it is not a constant", following: "content").rated(nil, .review)])
        }
    }
}
