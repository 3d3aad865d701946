import Facts
import Secrets

struct SecretLikeValue: Rule {
    let description = RuleDescription(
        id: "secret.generic", title: "A value looks like a secret", severity: .medium,
        why: "Its name and its look suggest a password or a key, and anyone who downloads the app can read it.",
        remedy: """
            If it grants anything, replace it and keep the new one on your server. If it is meant to be public, \
            accept the finding.
            """,
        standards: Standards(.storage1, maswe: 4, cwe: 798, risk: .credentials),
        triggering: [.info(["PaymentsClientSecret": "q8Zr2LmX7vTn4Kd9Wb3Hs6Yc"])],
        nearMiss: [.info(["PaymentsClientSecret": "$(PAYMENTS_CLIENT_SECRET)"])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachSecret(of: .generic) { _, fault in fault }
    }
}
