import CallSites
import Facts
import Report

struct ScriptBridge: Rule {
    private static let apis: [API] =
        [.method("addScriptMessageHandler:name:", Parameter("handler", 2), Parameter("name", 3))]
        + ["addScriptMessageHandler:contentWorld:name:", "addScriptMessageHandlerWithReply:contentWorld:name:"].map {
            .method($0, Parameter("handler", 2), Parameter("name", 4))
        }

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

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let note =
            app.mainBundle?.info?["WKAppBoundDomains"] == nil
            ? "any site can call it: there are no app-bound domains" : "the app-bound domains can call it"
        return app.eachCall(to: Self.apis) {
            $0.fault(note)
        } judge: {
            .failing([$0.fault(note)])
        }
    }
}
