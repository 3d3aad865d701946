import Facts

struct PartialArbitraryLoads: Rule {
    let description = RuleDescription(
        id: "ats.partial-arbitrary-loads", title: "App Transport Security is off for web content or media",
        severity: .medium,
        why: """
            Pages or streams may then come over plain HTTP, where anyone on the network can read them or put their \
            own in their place.
            """,
        remedy: """
            Remove the key from Info.plist. To show arbitrary sites, use SFSafariViewController, which needs no \
            exception.
            """,
        standards: Standards(.network1, maswe: 26, mastg: 322, cwe: 319, risk: .communication),
        triggering: .ats(["NSAllowsArbitraryLoadsInWebContent": true]),
        nearMiss: .ats(["NSAllowsArbitraryLoadsInWebContent": false]))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachTransportPolicy { bundle, policy in
            .failing([policy.webContent, policy.media].compactMap { $0.map { bundle.fault($0) } })
        }
    }
}
