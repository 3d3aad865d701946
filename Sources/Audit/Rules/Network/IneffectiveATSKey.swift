import Facts

struct IneffectiveATSKey: Rule {
    let description = RuleDescription(
        id: "ats.ineffective-key", title: "An App Transport Security key has no effect", severity: .low,
        why: """
            The app does not behave as its settings say, and a later edit may switch on an exception that nobody \
            meant to have.
            """,
        remedy: "Correct the key's name, type or place in Info.plist, or remove it.",
        standards: Standards(.network1, maswe: 26, cwe: 1188, risk: .misconfiguration).decidingNoControl,
        triggering: .ats(["NSExceptionDomains": ["api.shop.dev": ["NSIncludeSubdomains": true]]]),
        nearMiss: .ats(["NSExceptionDomains": ["api.shop.dev": ["NSIncludesSubdomains": true]]]))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachTransportPolicy { bundle, policy in
            .failing(policy.ineffective.map { bundle.fault($0.setting, $0.cause) })
        }
    }
}
