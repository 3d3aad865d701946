import Facts
import Secrets

struct PublicIdentifier: Rule {
    let description = RuleDescription(
        id: "secret.public-identifier", title: "Public API key", severity: .info,
        why: "It is no secret, but others can use it to run up your bill or pollute your data unless it is restricted.",
        remedy: "In the provider's console, restrict it to this bundle id and to the APIs that the app uses.",
        standards: Standards(.storage1, maswe: 4, cwe: 200, risk: .credentials),
        triggering: [.info(["FacebookClientToken": "9f3b7c1e5a8d2046bd7e91c3f5a60284"])],
        nearMiss: [.info(["FacebookDisplayName": "Shop"])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachSecret(of: .publicIdentifier) { _, fault in fault }
    }
}
