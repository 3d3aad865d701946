import DataFlow
import Facts
import Report
import Text

struct UnvalidatedLink: Rule {
    private static let parts: [API] = [
        API.swift("Foundation.URLQueryItem.value", as: "URLQueryItem.value"),
        .swift("Foundation.URL.query", as: "URL.query"),
        .swift("Foundation.URL.fragment", as: "URL.fragment"), .method("query"), .method("fragment"),
    ].map { $0.trackingUses.inOwnCode(orBeside: LinkAPIs.handlers) }
    /// Parts of the names of conversions and comparisons.
    private static let checks = [
        "isEqual", "stringCompare", "String.==", "hasPrefix", "hasSuffix", "ontains", "ntegerValue", "intValue",
        "doubleValue", "FixedWidthInteger", "strto", "UUID", "Match", "evaluateWithObject", "rawValue",
    ]

    let description = RuleDescription(
        id: "link.unvalidated", title: "Input from a link is used unchecked", severity: .low,
        why: "Any app or web page can send a link, so its parameters are chosen by a stranger.",
        remedy: """
            Convert each parameter to its type and check its range, ask the user before acting, and check \
            sourceApplication where only your own apps should call.
            """,
        standards: Standards(.platform1, .code4, maswe: 29, mastg: 370, 371, 395, cwe: 20, 939, risk: .validation),
        triggering: [
            .declarations(
                """
                @interface Links : NSObject @end
                @implementation Links
                - (BOOL)application:(id)app continueUserActivity:(NSUserActivity *)activity
                    restorationHandler:(id)handler {
                    NSLog(@"Transfer %@", activity.webpageURL.query);
                    return YES;
                }
                @end
                """)
        ],
        nearMiss: [
            .declarations(
                """
                @interface Links : NSObject @end
                @implementation Links
                - (BOOL)application:(id)app continueUserActivity:(NSUserActivity *)activity
                    restorationHandler:(id)handler {
                    NSLog(@"Transfer %@", @(activity.webpageURL.query.integerValue));
                    return YES;
                }
                @end
                """)
        ])

    var watchlist: Watchlist {
        Watchlist(
            apis: Self.parts + LinkAPIs.sender + [LinkAPIs.onOpenURL, LinkAPIs.onContinue],
            implementations: LinkAPIs.handlers)
    }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let handlers = app.implementations(of: LinkAPIs.handlers).filter { $0.origin.owner == .app }
        guard !handlers.isEmpty || app.names(anyOf: [LinkAPIs.onOpenURL, LinkAPIs.onContinue]) else {
            return app.undecodedCode + .notApplicable("the app handles no links")
        }
        let unchecked = handlers.filter {
            LinkAPIs.schemeHandlers.contains($0.method.selector) && $0.method.selector != LinkAPIs.handlerWithSender
        }
        let senders = app.mentions(of: LinkAPIs.sender).filter(\.isOwn)
        let hasScheme = app.mainBundle?.urlSchemes.isEmpty == false
        let faults = (hasScheme && senders.isEmpty ? unchecked : []).map { handler in
            var fault = Fault(handler.evidence, inCodeOf: handler.origin)
            fault.evidence.detail = "nothing asks which app sent the link"
            return fault.rated(nil, .review).violating(371)
        }
        let effects = app.eachFlow(from: [.link], to: [.defaults, .keychain, .database, .file, .request]) { site in
            guard site.flow.isDirect else { return nil }
            let effect = site.sink == .request ? "is sent in a request" : "changes what the app stores"
            return site.fault(effect + ", and the user is not asked", .medium).violating()
        }
        return .failing(faults) + .defended(by: senders.map { $0.evidence() })
            + app.eachCall(to: Self.parts, judge: judge)
            + .failing(effects.faults) + app.scriptedCode
    }

    private func judge(_ site: Site) -> Outcome {
        let function = site.call.outermost
        var tests =
            (function.isReached(from: LinkAPIs.schemeHandlers) ? [370] : [])
            + (function.isReached(from: LinkAPIs.universalHandlers) ? [395] : [])
        // SwiftUI's handlers are closures, whose calls cannot be followed.
        if tests.isEmpty, site.isOwn, site.call.api.kind == .swift {
            tests =
                (site.binary.names(anyOf: [LinkAPIs.onOpenURL]) ? [370] : [])
                + (site.binary.names(anyOf: [LinkAPIs.onContinue]) ? [395] : [])
        }
        guard !tests.isEmpty else { return .pass }
        if site.call.uses.contains(where: { use in Self.checks.contains(where: use.name.includes) }) { return .pass }
        let sinks = site.call.uses.filter { !$0.name.includes("ridge") }
        guard !sinks.isEmpty, !sinks.contains(where: { $0.target != nil && $0.isResultTested }) else {
            return site.unknown("where the value goes")
        }
        var fault = site.fault("the value is used with no conversion or comparison").rated(nil, .review)
        fault.tests = tests
        return .failing([fault])
    }
}
