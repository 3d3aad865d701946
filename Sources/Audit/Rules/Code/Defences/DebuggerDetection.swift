import DataFlow
import Facts

struct DebuggerDetection: Rule {
    private static let apis: [API] = [
        .function("ptrace", .integer("request", 0, names: [31: "PT_DENY_ATTACH"])),
        .function("dlsym", Parameter("name", 1, .cString)).onlyBeside(["ptrace"]),
        .systemCall, .function("syscall", .integer("number", 0)),
        .function("sysctl", Parameter("name", 0, .bytes(lengthArgument: nil, length: 12))).trackingUses.inOwnCode(),
        .function("getppid").trackingUses.inOwnCode(),
    ]

    let description = RuleDescription(
        id: "resilience.no-debugger-detection", title: "No debugger detection was found", severity: .low,
        isHardenedOnly: true,
        why: """
            With a debugger attached, an attacker reads the app's secrets and steps past its checks at leisure.
            """,
        remedy: """
            Test the P_TRACED flag from sysctl at several points, and call ptrace with PT_DENY_ATTACH in release \
            builds.
            """,
        standards: Standards(.resilience4, maswe: 64, mastg: 401, cwe: 693, risk: .binaryProtection),
        triggering: [.code(#"dlsym(RTLD_DEFAULT, "getpid");"#)],
        nearMiss: [
            .code(
                """
                int (*trace)(int, int, void *, int) = dlsym(RTLD_DEFAULT, "ptrace");
                trace(PT_DENY_ATTACH, 0, NULL, 0);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.apis, phrases: ["ptrace"]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.defence(
            app.sites(of: Self.apis).compactMap { site in Self.technique(of: site).map { site.evidence($0) } },
            else: "no code looks for a debugger, or refuses one")
    }

    private static func technique(of site: Site) -> String? {
        let ownProcess: [UInt8] = [1, 0, 0, 0, 14, 0, 0, 0, 1, 0, 0, 0]
        let refusal = "it refuses debuggers"
        switch site.call.api.name {
        case "ptrace": return site["request"].integer == 31 ? refusal : nil
        case "dlsym": return site["name"].text == "ptrace" ? refusal : nil
        case "svc", "syscall":
            return site["number"].integer == 26 || (site["number"].integer == 0 && site["first"].integer == 26)
                ? refusal : nil
        // Crash reporters make these tests too, but only to stay out of a debugger's way.
        case "sysctl":
            // The flag is tested in its word, or in its byte.
            let testsFlag = site["name"].constantData == ownProcess && site.call.bitsTested & 0x808 != 0
            return site.isOwn && testsFlag ? "it tests its own P_TRACED flag" : nil
        default: return site.isOwn && site.call.isResultTested ? "it tests which process started it" : nil
        }
    }
}
