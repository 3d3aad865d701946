import DataFlow
import Facts
import Report

struct SensitiveFile: Rule {
    let description = RuleDescription(
        id: "storage.sensitive-file", title: "A secret is written to a file or a database", severity: .medium,
        why: "The app's files go into backups, and can be read on a device that was unlocked once since it started.",
        remedy: "Keep secrets in the keychain. Seal other private data with AES.GCM, under a key that is kept there.",
        standards: Standards(.storage1, maswe: 1, cwe: 312, risk: .dataStorage),
        triggering: [.signingIn(#"try? typed.write(toFile: "/tmp/last", atomically: true, encoding: .utf8)"#)],
        nearMisses: [.signingIn(#"try? name.write(toFile: "/tmp/last", atomically: true, encoding: .utf8)"#)])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachFlow(from: Set.secret.union([.health]), to: [.file, .database]) { site in
            guard site.carriesSecret || site.source == .health else { return nil }
            return site.fault("is written to a \(site.sink.rawValue) with no encryption", .medium)
        }
    }
}
