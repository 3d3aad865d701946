import DataFlow
import Facts
import Report

struct ScriptInjection: Rule {
    let description = RuleDescription(
        id: "webview.script-injection", title: "Untrusted input is run as JavaScript", severity: .high,
        why: """
            A quote in the text ends the string that it was put in, and the rest runs in the page, with its cookies \
            and the app's bridges.
            """,
        remedy: """
            Call callAsyncJavaScript(_:arguments:in:in:) and pass the text among its arguments, or encode it as JSON \
            first.
            """,
        standards: Standards(.platform2, .code4, maswe: 35, cwe: 79, 94, risk: .validation),
        triggering: [
            .handlingLinkInSwift(#"WKWebView().evaluateJavaScript("show('\(text)')", completionHandler: nil)"#),
            .handlingLink("[[WKWebView new] evaluateJavaScript:url.query completionHandler:nil];"),
        ],
        nearMisses: [
            .handlingLinkInSwift(
                #"WKWebView().callAsyncJavaScript("show(text)", arguments: ["text": text], in: nil, in: .defaultClient)"#
            ),
            .handlingLink(#"[[WKWebView new] evaluateJavaScript:@"show()" completionHandler:nil];"#),
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachFlow(from: Set.outside.union(Set.halfTrusted).union([.input]), to: [.script]) { site in
            guard !site.flow.treatments.contains(.escaped) else { return nil }
            // A whole script that the user picks or pastes, run in a context with no page, is how an app offers plug-ins.
            if site.source == .document || (site.source == .input && site.flow.isUnchanged),
                site.flow.api == "evaluateScript:"
            {
                return site.fault("is run as JavaScript", .low)
            }
            // A page that is handed back its own words gains something only where another frame sent them.
            let isStrange = Set.outside.contains(site.source) && site.source != .page
            return site.fault(
                "is run as JavaScript with no escaping", isStrange ? .high : site.source == .input ? .medium : .low)
        }
    }
}
