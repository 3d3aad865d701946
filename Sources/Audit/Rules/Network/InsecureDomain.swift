import Facts

struct InsecureDomain: Rule {
    let description = RuleDescription(
        id: "ats.insecure-domain", title: "Plain HTTP is allowed for a domain", severity: .medium,
        why: "Traffic to that domain can be read and changed by anyone on the network.",
        remedy: """
            Serve the domain over HTTPS and remove its exception. Keep exceptions for development servers in a \
            Debug-only Info.plist.
            """,
        standards: Standards(.network1, maswe: 26, mastg: 322, cwe: 319, risk: .communication),
        triggering: .ats(["NSExceptionDomains": ["api.shop.dev": ["NSExceptionAllowsInsecureHTTPLoads": true]]]),
        nearMiss: .ats(["NSExceptionDomains": ["api.shop.dev": ["NSExceptionAllowsInsecureHTTPLoads": false]]]))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachTransportPolicy { bundle, policy in
            let domains = policy.exceptions.compactMap { exception -> Fault? in
                guard let setting = exception.insecureHTTP else { return nil }
                if exception.isLocal {
                    return bundle.fault(setting, "the host is local").rated(.low)
                }
                if exception.range?.isVast == true {
                    return bundle.fault(setting, "it covers much of the internet").rated(.high)
                }
                return exception.coversTopLevelDomain
                    ? bundle.fault(setting, "it covers a whole top-level domain").rated(.high) : bundle.fault(setting)
            }
            return .failing(
                domains
                    + [policy.localNetworking].compactMap { $0.map { bundle.fault($0, "for local hosts").rated(.low) } }
            )
        }
    }
}
