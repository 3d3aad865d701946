import Facts

struct ForcedUpdate: Rule {
    private static let versionKeys = ["CFBundleShortVersionString", "CFBundleVersion"]
    private static let signs = [
        "itunes.apple.com/lookup", "force_update", "forceUpdate", "force_upgrade", "forceUpgrade", "min_app_version",
        "minAppVersion", "minimum_app_version", "minimumAppVersion", "min_supported_version", "minSupportedVersion",
        "minimumSupportedVersion",
    ]

    let description = RuleDescription(
        id: "code.no-forced-update", title: "No way to force an update was found", severity: .low, isHardenedOnly: true,
        why: "After a security fix, old versions stay in use for months, and nothing can make their users move.",
        remedy: """
            At launch, compare the app's version with a minimum from your server, and block the app with a link to the \
            store when it is older.
            """,
        standards: Standards(.code2, maswe: 43, mastg: 383, cwe: 1277, risk: .misconfiguration),
        triggering: [
            .code(
                """
                NSLog(@"%@", [NSBundle.mainBundle objectForInfoDictionaryKey:@"CFBundleShortVersionString"]);
                """)
        ],
        nearMiss: [
            .code(
                """
                NSLog(@"%@", [NSBundle.mainBundle objectForInfoDictionaryKey:@"CFBundleShortVersionString"]);
                puts("https://itunes.apple.com/lookup?bundleId=dev.shop");
                """)
        ])

    var watchlist: Watchlist { Watchlist(phrases: Self.signs + Self.versionKeys) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let readsVersion = app.auditedBinaries.contains { !$0.evidence(ofPhrases: Self.versionKeys).isEmpty }
        let signs = app.auditedBinaries.flatMap {
            $0.evidence(ofPhrases: Self.signs, detail: "the app's version is read, and this may be held against it")
        }
        return app.defence(readsVersion ? signs : [], else: "no code compares the app's version with a required one")
    }
}
