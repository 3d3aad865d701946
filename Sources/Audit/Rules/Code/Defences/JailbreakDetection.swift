import DataFlow
import Facts
import Report

struct JailbreakDetection: Rule {
    private static let signs = [
        "/Applications/Cydia.app", "/Applications/Sileo.app", "/Applications/Zebra.app", "/Applications/blackra1n.app",
        "/Applications/FakeCarrier.app", "/Library/MobileSubstrate", "/var/jb", "/var/lib/apt", "/var/lib/cydia",
        "/var/stash", "/usr/sbin/sshd", "/etc/apt", "/bin/bash", "/private/jailbreak", "cydia://", "sileo://",
        "zbra://", "filza://",
    ]
    private static let probes: [API] =
        ["access", "stat", "lstat", "fopen", "open", "dlsym"].map { API.passive($0) }
        + ["fileExistsAtPath:", "fileExistsAtPath:isDirectory:", "canOpenURL:"].map { API.method($0).passive }

    let description = RuleDescription(
        id: "resilience.no-jailbreak-detection", title: "No jailbreak detection was found", severity: .low,
        isHardenedOnly: true,
        why: """
            On a jailbroken device other software can read the app's data and change its code, and the app would not \
            know.
            """,
        remedy: """
            Look for several signs, such as package managers' files and a sandbox that lets a write through, and tell \
            your server.
            """,
        standards: Standards(.resilience1, maswe: 51, mastg: 240, cwe: 693, risk: .binaryProtection),
        triggering: [.code(#"access("/tmp/basket", F_OK);"#)],
        nearMiss: [
            .code(
                """
                access("/Applications/Cydia.app", F_OK);
                access("/var/jb", F_OK);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.probes, phrases: Self.signs) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let evidence = app.auditedBinaries.flatMap { binary -> [Evidence] in
            let signs = binary.evidence(ofPhrases: Self.signs, detail: "a sign of a jailbreak that it looks for")
            // Crash reporters look for a sign or two, only to label their reports.
            return signs.count >= (binary.origin.owner == .app ? 2 : 5) && binary.names(anyOf: Self.probes) ? signs : []
        }
        return app.defence(evidence, else: "no code looks for the files or URL schemes of a jailbreak")
    }
}
