import Facts
import Secrets

struct ShippedPrivateKey: Rule {
    let description = RuleDescription(
        id: "secret.private-key", title: "A private key is in the app", severity: .critical,
        why: """
            Anyone who downloads the app can sign and decrypt with it. A password does not help, because the app \
            must hold that too.
            """,
        remedy: "Revoke the key. Generate one on each device, in the Secure Enclave, or keep it on your server.",
        standards: Standards(.crypto2, .storage1, maswe: 3, mastg: 214, cwe: 321, risk: .credentials),
        triggering: [.keyFile("signing.dat", isPrivate: true)],
        nearMiss: [.keyFile("signing.pem", isPrivate: false)])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachSecret(of: .privateKey) { _, fault in fault }
    }
}
