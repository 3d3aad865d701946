import DataFlow
import Facts
import Report
import Text

struct ScriptExposure: Rule {
    private static let evaluation = API.method("evaluateJavaScript:completionHandler:", Parameter("script", 0))
    private static let contentProperties = [".value", ".textContent", ".innerText", ".innerHTML"]
    private static let passwordFields = ["type=\"password\"", "type='password'", "type=password>", "type=password "]

    let description = RuleDescription(
        id: "webview.script-exposure", title: "Private data is exposed to a web page's scripts", severity: .low,
        why: """
            Every script in the page, injected and third-party ones too, can read the DOM and replace the functions \
            that the app calls.
            """,
        remedy: """
            Evaluate script in WKContentWorld.defaultClient, answer bridges through WKScriptMessageHandlerWithReply, \
            and show and collect secrets in native views.
            """,
        standards: Standards(.platform2, .storage2, maswe: 34, mastg: 377, 378, 379, 380, cwe: 200, risk: .validation),
        triggering: [
            .code(
                """
                [[WKWebView new] evaluateJavaScript:@"document.getElementById('iban').value" completionHandler:nil];
                """)
        ],
        nearMiss: [.code(#"[[WKWebView new] evaluateJavaScript:@"document.title" completionHandler:nil];"#)])

    var watchlist: Watchlist {
        Watchlist(
            apis: [Self.evaluation, WebViewAPIs.htmlLoad] + WebViewAPIs.classes,
            implementations: WebViewAPIs.messageHandlers, phrases: Self.passwordFields)
    }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripts = app.eachCall(to: [Self.evaluation]) { site in
            let script = site["script"].texts.joined(separator: "\n")
            var faults: [Fault] = []
            if site.call.outermost.isReached(from: WebViewAPIs.messageHandlers) {
                faults.append(site.fault("a bridge answers by injecting script").violating(377))
            }
            let dense = script.substituting(" ", with: "")
            let properties = script.includes("document.") ? Self.contentProperties.filter(dense.includes) : []
            if properties.contains(where: { dense.includes($0 + "=") && !dense.includes($0 + "==") }) {
                if !site["script"].sources.allSatisfy(\.isPlumbing) {
                    faults.append(site.fault("data is written into the DOM").violating(380))
                }
            } else if !properties.isEmpty || script.includes("document.cookie") {
                faults.append(site.fault("the DOM is read in the page's world").violating(379))
            }
            return .failing(faults.map { $0.rated(nil, .review) })
                + (script.isEmpty ? site.unknown("the script") : .pass)
        }
        let detail = "the page has a password field"
        let literals = app.eachCall(to: [WebViewAPIs.htmlLoad]) { site in
            let html = site["content"].texts.joined()
            return .failing(if: Self.passwordFields.contains(where: html.includes), site.fault(detail).violating(378))
        }
        let pages =
            app.names(anyOf: WebViewAPIs.classes)
            ? app.notableFiles.filter { file in Self.passwordFields.contains { file.phrases[$0] != nil } } : []
        let given = app.eachFlow(from: Set.secret.union(Set.personal), to: [.script, .webContent]) { site in
            let isHTML = [WebViewAPIs.htmlLoad.name, "WebView.source.html"].contains(site.flow.api)
            guard site.sink == .script || isHTML, site.carriesSecret || Set.personal.contains(site.source) else {
                return nil
            }
            return site.fault("is given to a page", .medium).violating(380)
        }
        let fields = Outcome.failing(pages.map { $0.fault(detail).rated(nil, .review).violating(378) })
        return (scripts + literals + fields).tracing(given)
    }
}
