import DataFlow
import Facts
import Report
import ScriptFlow

struct Inspectable: Rule {
    private static let setters: [API] = [
        .method("setInspectable:", .boolean("value", 0)),
        .swift("WebKit.WebPage.isInspectable.set", as: "WebPage.isInspectable", .boolean("value", 0)),
    ]

    let description = RuleDescription(
        id: "webview.inspectable", title: "A web view can be inspected", severity: .medium,
        why: """
            Anyone who connects the device to a Mac can read the page's data and run script in it, bridges included.
            """,
        remedy: "Set isInspectable only under #if DEBUG.",
        standards: Standards(.platform2, .resilience4, maswe: 63, cwe: 489, risk: .misconfiguration),
        triggering: [.code("[WKWebView new].inspectable = YES;")],
        nearMiss: [.code("[WKWebView new].inspectable = NO;")])

    var watchlist: Watchlist { Watchlist(apis: Self.setters) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripted = app.scriptFaults(in: .webView) { site in
            site["webviewDebuggingEnabled"]?.integer == 1 ? site.fault("inspection is on") : nil
        }
        return scripted
            + app.eachCall(to: Self.setters) {
                $0.isOwn ? $0.fault() : nil
            } judge: { site in
                site.isDormant
                    ? site.unknown("the condition")
                    : site.judging("value") {
                        $0 == 1
                            ? site.fault("inspection is on").rated(nil, site.call.isConditional ? .likely : nil) : nil
                    }
            }
    }
}
