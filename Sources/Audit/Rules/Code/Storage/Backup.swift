import DataFlow
import Facts
import Report

struct Backup: Rule {
    private static let key = API.symbol("NSURLIsExcludedFromBackupKey")
    private static let exclusions: [API] = [
        .swift("Foundation.URLResourceValues.isExcludedFromBackup.set", as: "URLResourceValues.isExcludedFromBackup"),
        FileAPIs.resourceValue,
    ]
    private static let names: [API] = [
        .swift("Foundation.URL.appendingPathComponent(*", as: "URL.appendingPathComponent", Parameter("name", 0))
            .passive,
        .method("URLByAppendingPathComponent:", Parameter("name", 0)).passive,
        .method("stringByAppendingPathComponent:", Parameter("name", 0)).passive,
    ]

    let description = RuleDescription(
        id: "storage.backup", title: "Private files can end up in backups", severity: .low, isHardenedOnly: true,
        why: """
            Backups leave the device. Exclusion from them is only a hint, which is lost when a file is replaced, so it \
            cannot be all that guards a secret.
            """,
        remedy: """
            Keep secrets in the keychain with a ThisDeviceOnly class, encrypt other private files, and set \
            isExcludedFromBackup after each write.
            """,
        standards: Standards(.storage2, maswe: 6, mastg: 215, cwe: 530, risk: .dataStorage),
        triggering: [
            .code(
                """
                NSURL *file = [[NSURL fileURLWithPath:input] URLByAppendingPathComponent:@"password.txt"];
                [file setResourceValue:@YES forKey:NSURLIsExcludedFromBackupKey error:NULL];
                """)
        ],
        nearMiss: [
            .code(
                """
                NSURL *file = [[NSURL fileURLWithPath:input] URLByAppendingPathComponent:@"thumbnails.db"];
                [file setResourceValue:@YES forKey:NSURLIsExcludedFromBackupKey error:NULL];
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.exclusions + Self.names + FileAPIs.writes + [Self.key]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        guard app.names(anyOf: [Self.key, Self.exclusions[0]]) else {
            return app.eachCall(to: FileAPIs.writes) { site in
                guard let folder = site["path"].containerFolder else { return site.unknown("the folder") }
                return .failing([
                    site.fault("written to \(folder), and nothing is excluded from backups").rated(nil, .review)
                ])
            }
        }
        let names = app.sites(of: Self.names)
        return app.eachCall(to: Self.exclusions) { site in
            guard site.call.api == Self.exclusions[0] || site["key"].symbol == Self.key.name else { return .pass }
            let files = names.filter(site.sharesFunction).flatMap { $0["name"].texts }
            guard !files.isEmpty else { return site.unknown("the file") }
            return .failing(
                files.filter { $0.fileStem.namesStoredCredential }.map {
                    site.fault("only exclusion guards \($0)").rated(nil, .likely)
                })
        }
    }
}
