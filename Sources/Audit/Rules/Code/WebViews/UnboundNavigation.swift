import DataFlow
import Facts
import Report

struct UnboundNavigation: Rule {
    private static let webView = API.objCClass("WKWebView")
    private static let policies = [
        "webView:decidePolicyForNavigationAction:decisionHandler:",
        "webView:decidePolicyForNavigationAction:preferences:decisionHandler:",
    ]

    let description = RuleDescription(
        id: "webview.open-navigation", title: "A web view may go to any site", severity: .low, isHardenedOnly: true,
        why: "One link or redirect takes it to a stranger's page, which the user will take for the app.",
        remedy: """
            Implement webView(_:decidePolicyFor:decisionHandler:) with a list of hosts, or list them under \
            WKAppBoundDomains.
            """,
        standards: Standards(.platform2, maswe: 35, cwe: 601, risk: .validation),
        triggering: [.code(#"NSLog(@"%@", [WKWebView new]);"#)],
        nearMiss: [.code(#"NSLog(@"%@", [WKWebView new]);"#), .info(["WKAppBoundDomains": ["shop.dev"]])])

    var watchlist: Watchlist { Watchlist(apis: [Self.webView], implementations: Self.policies) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        guard app.mainBundle?.info?["WKAppBoundDomains"] == nil else { return .pass }
        let guarded = Set(app.implementations(of: Self.policies).map(\.evidence.path))
        return app.eachMention(of: [Self.webView]) { mention in
            guarded.contains(mention.binary.path) || mention.binary.codeGap != nil
                ? nil : mention.fault("its binary has no navigation policy", nil, .likely)
        } + app.eachBinary(reading: .imports) { .gap($0.names(anyOf: [Self.webView]) ? $0.codeGap : nil, at: $0.path) }
    }
}
