import Facts
import Secrets
import Time

struct Credential: Rule {
    let description = RuleDescription(
        id: "secret.credential", title: "A credential is in the app", severity: .high,
        why: "Anyone who downloads the app can extract it, and use the service as you.",
        remedy: """
            Revoke it now, since earlier builds hold it too. Keep its replacement on your server, and let the app \
            call that.
            """,
        standards: Standards(.storage1, maswe: 4, cwe: 798, risk: .credentials),
        triggering: [.file("Config.json", #"{"database": "postgres://shop:Vq7rT2mKx9@db.shop.dev/orders"}"#)],
        nearMiss: [.file("Config.json", #"{"database": "postgres://user:password@db.shop.dev/orders"}"#)])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachSecret(of: .credential, .criticalCredential) { secret, fault in
            guard let end = secret.expires, end < context.asOf else {
                return fault.rated(secret.kind == .criticalCredential ? .critical : nil)
            }
            var expired = fault.rated(.low)
            expired.evidence.detail = "\(secret.label), which expired on \(end.day)"
            return expired
        }
    }
}
