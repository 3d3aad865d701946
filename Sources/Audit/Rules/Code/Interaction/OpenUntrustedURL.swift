import DataFlow
import Facts
import Report

struct OpenUntrustedURL: Rule {
    let description = RuleDescription(
        id: "link.open-untrusted-url", title: "The app opens an untrusted URL", severity: .medium,
        why: """
            A link can make the app send its user to a phishing page or into another app, together with whatever the \
            app adds to the URL.
            """,
        remedy: "Compare the URL's scheme and host with a list of your own before you call open(_:).",
        standards: Standards(.platform1, .code4, maswe: 29, cwe: 601, risk: .validation),
        triggering: [
            .handlingLinkInSwift(
                "if let next = URL(string: text) { UIApplication.shared.open(next, options: [:], completionHandler: nil) }"
            )
        ],
        nearMisses: [
            .handlingLinkInSwift(
                """
                guard let next = URL(string: text), next.host == "shop.dev" else { return }
                        UIApplication.shared.open(next, options: [:], completionHandler: nil)
                """)
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachFlow(from: Set<SourceKind>([.link, .page, .socket]).union(Set.halfTrusted), to: [.openURL]) { site in
            let hasFixedStart = site.flow.content.texts.contains { $0.prefix { $0 != "…" }.contains(":") }
            guard site.flow.guards.isDisjoint(with: [.host, .scheme]), !hasFixedStart else { return nil }
            // Handing a page's links to Safari is what most apps mean to do.
            let isUsual = site.isNavigation || Set.halfTrusted.contains(site.source)
            return site.fault("is opened with no check of its scheme or host", isUsual ? .low : .medium)
        }
    }
}
