import DataFlow
import Facts
import Report
import Text

struct PasswordHash: Rule {
    private static let broken = ["MD2", "MD4", "MD5", "SHA1"]

    let description = RuleDescription(
        id: "crypto.password-hash", title: "A password is hashed with a fast hash function", severity: .medium,
        why: "Billions of guesses a second can be tried against such a hash, so it hides only the strongest passwords.",
        remedy: """
            Derive it with CCKeyDerivationPBKDF and a random salt, or send the password over TLS and let the server \
            hash it.
            """,
        standards: Standards(.crypto1, .auth1, maswe: 14, cwe: 916, risk: .cryptography),
        triggering: .signingIn("print(Data(SHA256.hash(data: Data(typed.utf8))).count)"),
        nearMiss: .signingIn("print(Data(SHA256.hash(data: Data(name.utf8))).count)"))

    var watchlist: Watchlist { Watchlist(apis: WeakHash.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        // CryptoKit takes the algorithm as a type, which the same function names.
        let mentions = app.mentions(of: WeakHash.apis.filter { $0.kind == .swift })
        return app.eachFlow(from: [.password], to: [.hash]) { site in
            let named = mentions.first {
                $0.binary.path == site.file.path && $0.place?.function == site.flow.place.function
            }
            let algorithm = Self.broken.first(where: (named?.api.title ?? site.flow.api).uppercased().includes)
            return site.fault(
                "is hashed once" + (algorithm.map { " with " + $0 } ?? ""), algorithm == nil ? .medium : .high)
        }
    }
}
