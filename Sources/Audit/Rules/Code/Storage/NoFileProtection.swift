import DataFlow
import Facts
import Report

struct NoFileProtection: Rule {
    private static let detail = "the protection class is None"
    private static let none: [API] = [.symbol("NSFileProtectionNone"), .symbol("NSURLFileProtectionNone")]
    private static let setters: [API] = [
        FileAPIs.creation, .method("setAttributes:ofItemAtPath:error:", Parameter("attributes", 0)),
        .method("createDirectoryAtPath:withIntermediateDirectories:attributes:error:", Parameter("attributes", 2)),
        .method("createDirectoryAtURL:withIntermediateDirectories:attributes:error:", Parameter("attributes", 2)),
        FileAPIs.resourceValue,
    ]

    let description = RuleDescription(
        id: "storage.no-file-protection", title: "Data protection is switched off for a file", severity: .medium,
        why: "The file is not encrypted with the passcode, so it can be read from a stolen device.",
        remedy: """
            Use the complete protection class, or completeUntilFirstUserAuthentication for files that background work \
            needs.
            """,
        standards: Standards(.storage1, maswe: 1, cwe: 311, risk: .dataStorage),
        triggering: [.code("[[NSData data] writeToFile:input options:NSDataWritingFileProtectionNone error:NULL];")],
        nearMiss: [
            .code(
                """
                [[NSData data] writeToFile:input options:NSDataWritingFileProtectionComplete error:NULL];
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: FileAPIs.writesWithOptions + Self.setters + Self.none) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let writes = app.eachCall(to: FileAPIs.writesWithOptions) { site in
            site.judging("options") { $0 >> 28 & 15 == 1 ? site.fault(Self.detail).ratedInSDK(.low) : nil }
        }
        let setters = app.sites(of: Self.setters).filter { site in
            Self.none.contains { site["attributes"].symbols.contains($0.name) }
        }
        let others = app.eachMention(of: Self.none) { mention in
            setters.contains { $0.binary.path == mention.binary.path }
                ? nil : mention.fault(nil, .low, .review).ratedInSDK(.info)
        }
        return writes + .failing(setters.map { $0.fault(Self.detail).ratedInSDK(.low) }) + others
    }
}
