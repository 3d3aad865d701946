import Facts

struct ArbitraryLoads: Rule {
    let description = RuleDescription(
        id: "ats.arbitrary-loads", title: "App Transport Security is off", severity: .high,
        why: """
            The app may then use plain HTTP or obsolete TLS with any server, where anyone on the network can read \
            and change the traffic.
            """,
        remedy: """
            Remove NSAllowsArbitraryLoads from Info.plist. If one server cannot do HTTPS, name it alone under \
            NSExceptionDomains.
            """,
        standards: Standards(.network1, maswe: 26, mastg: 322, cwe: 319, risk: .communication),
        triggering: .ats(["NSAllowsArbitraryLoads": true]),
        nearMiss: .ats(["NSAllowsArbitraryLoads": true, "NSAllowsLocalNetworking": true]))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachTransportPolicy { bundle, policy in
            guard let setting = policy.arbitraryLoads else { return .pass }
            let detail = policy.overridingKey.map { "it still applies on iOS 9, which does not know \($0)" }
            return .failing([bundle.fault(setting, detail)])
        }
    }
}
