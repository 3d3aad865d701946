import Facts
import Report
import Time

struct ProfileExpired: Rule {
    private static let warningDays = 30

    let description = RuleDescription(
        id: "signing.profile-expired", title: "The provisioning profile has expired or soon will", severity: .medium,
        category: .release,
        why: """
            Once it ends, the build can no longer be installed or uploaded, and copies that did not come from the \
            App Store stop launching.
            """,
        remedy: "Renew the profile in your developer account and export the app again.",
        standards: Standards(.resilience2, maswe: 56, cwe: 672, risk: .misconfiguration).decidingNoControl,
        triggering: [.profile(["ExpirationDate": .date(Timestamp(secondsSince1970: 1_577_836_800))])],
        nearMiss: [.profile(["ExpirationDate": .date(Timestamp(secondsSince1970: 4_102_444_800))])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachProfile { bundle, profile in
            guard let end = profile.expires else { return .gap("it has no expiry date", at: bundle.profilePath) }
            let hasEnded = end < context.asOf
            let fault = bundle.profileFault(
                "it \(hasEnded ? "expired" : "expires") on \(end.day)", key: "ExpirationDate")
            return .failing(
                if: end < context.asOf.adding(days: Self.warningDays + 1),
                fault.rated(app.signingSeverity ?? (hasEnded ? nil : .low)))
        }
    }
}
