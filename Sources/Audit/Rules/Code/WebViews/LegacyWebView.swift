import DataFlow
import Facts
import Report
import Text

struct LegacyWebView: Rule {
    private static let api = API.instances(of: "UIWebView")

    let description = RuleDescription(
        id: "webview.uiwebview", title: "UIWebView is in use", severity: .medium,
        why: """
            It runs pages inside the app's own process, always lets them run script, and gets no more fixes. Apple \
            refuses new apps that use it.
            """,
        remedy: "Move to WKWebView, or update the SDK that still uses it.",
        standards: Standards(.platform2, .code4, maswe: 35, 46, mastg: 331, cwe: 477, risk: .misconfiguration),
        triggering: [.code(#"NSLog(@"%@", [[UIWebView alloc] init]);"#)],
        nearMiss: [.code(#"NSLog(@"%@", [[WKWebView alloc] init]);"#)])

    var watchlist: Watchlist { Watchlist(apis: [Self.api], phrases: [Self.api.title]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        // The import is itself what Apple objects to.
        .failing(app.screensWithUIWebView.map { $0.fault("the screen holds a UIWebView") })
            + app.eachMention(of: [Self.api]) { $0.fault().rated(.medium, .certain) }
    }
}

extension AppFacts {
    var screensWithUIWebView: [FileFacts] {
        notableFiles.filter { $0.phrases["UIWebView"] != nil && $0.path.fileExtension == "nib" }
    }
}
