import Bytes
import Facts
import Report

struct WeakTLS: Rule {
    let description = RuleDescription(
        id: "ats.weak-tls", title: "Obsolete TLS is allowed for a domain", severity: .medium,
        why: """
            TLS before 1.2 has known attacks, and without forward secrecy one stolen server key opens all recorded \
            traffic.
            """,
        remedy: "Bring the server up to TLS 1.2 with ECDHE, and remove the key from Info.plist.",
        standards: Standards(.network1, maswe: 26, mastg: 342, cwe: 326, risk: .communication),
        triggering: .ats(["NSExceptionDomains": ["api.shop.dev": ["NSExceptionMinimumTLSVersion": "TLSv1.0"]]]),
        nearMiss: .ats(["NSExceptionDomains": ["api.shop.dev": ["NSExceptionMinimumTLSVersion": "TLSv1.3"]]]))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachTransportPolicy { bundle, policy in
            .failing(
                policy.exceptions.flatMap { exception in
                    let severity: Severity? = exception.isLocal ? .low : nil
                    return [exception.oldTLS, exception.noForwardSecrecy].compactMap {
                        $0.map { bundle.fault($0).rated(severity) }
                    }
                })
        }
    }
}
