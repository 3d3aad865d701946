import Facts
import Text

struct CustomScheme: Rule {
    let description = RuleDescription(
        id: "link.custom-scheme", title: "The app opens custom URL schemes", severity: .info,
        why: """
            Any app or web page can open such a link, and another app can claim the same scheme and receive what was \
            meant for this one.
            """,
        remedy: """
            Use universal links (the Associated Domains capability) for sign-in callbacks and anything private, and \
            treat every parameter as untrusted.
            """,
        standards: Standards(.platform1, maswe: 29, cwe: 939, risk: .validation),
        triggering: [.info(["CFBundleURLTypes": [["CFBundleURLSchemes": ["shop"]]]])],
        nearMiss: [.info(["LSApplicationQueriesSchemes": ["maps"]])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachInfo { bundle, _ in
            let entitlements = app.executable(of: bundle)?.preferredSlice.entitlements
            let domains = entitlements?["com.apple.developer.associated-domains"]?.strings ?? []
            let lacksUniversalLinks = entitlements != nil && !domains.contains { $0.begins(with: "applinks:") }
            return .failing(
                bundle.urlSchemes.map { scheme in
                    let detail =
                        Self.isSignInCallback(scheme)
                        ? "it looks like a sign-in callback"
                        : lacksUniversalLinks ? "the app has no universal links" : nil
                    return bundle.fault(key: "CFBundleURLTypes", .string(scheme), detail).rated(
                        detail == nil ? nil : .low)
                })
        }
    }

    private static func isSignInCallback(_ scheme: String) -> Bool {
        let name = scheme.asciiLowercased
        let isFacebook = name.removing(prefix: "fb").flatMap { Int($0) } != nil
        return isFacebook
            || ["auth", "login", "signin", "callback", "com.googleusercontent.apps.", "msal"].contains(
                where: name.includes)
    }
}
