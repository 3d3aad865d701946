import DataFlow
import Facts
import Report

struct ScriptBridge: Rule {
    private static let origin = API.method("securityOrigin").passive
    private static let sinks: Set<SinkKind> = [
        .filePath, .sql, .unarchive, .file, .defaults, .keychain, .database, .openURL, .pasteboard, .url, .request,
    ]

    let description = RuleDescription(
        id: "webview.script-bridge", title: "Pages can call into native code", severity: .low,
        why: """
            Every page and frame that the web view shows can post to the handler, and so use whatever it offers.
            """,
        remedy: """
            Check message.frameInfo.securityOrigin in the handler, offer as little as you can, and list your sites \
            under WKAppBoundDomains.
            """,
        standards: Standards(.platform2, .code4, maswe: 33, mastg: 376, cwe: 749, risk: .validation),
        triggering: [
            .code(
                """
                [[WKWebViewConfiguration new].userContentController addScriptMessageHandler:(id)input name:@"shop"];
                """)
        ],
        nearMiss: [.code(#"NSLog(@"%@", [WKWebViewConfiguration new].userContentController);"#)])

    var watchlist: Watchlist { Watchlist(apis: WebViewAPIs.bridges + [Self.origin]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let note =
            app.mainBundle?.info?["WKAppBoundDomains"] == nil
            ? "any site can call it: there are no app-bound domains" : "the app-bound domains can call it"
        let bridges = app.eachCall(to: WebViewAPIs.bridges) {
            $0.fault(note)
        } judge: {
            .failing([$0.fault(note)])
        }
        guard app.mainBundle?.info?["WKAppBoundDomains"] == nil else { return bridges }
        let reaches = app.eachFlow(from: [.page], to: Self.sinks) { site in
            guard !site.isNavigation, !site.file.names(anyOf: [Self.origin]) else { return nil }
            return site.fault("reaches \(site.flow.api), and nothing checks which site sent it", .medium)
        }
        return bridges + .failing(reaches.faults)
    }
}
