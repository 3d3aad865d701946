import Documents
import Facts
import Text

struct PrivateEntitlement: Rule {
    private static let keys: Set = [
        "platform-application", "task_for_pid-allow", "dynamic-codesigning", "run-unsigned-code", "proc_info-allow",
        "com.apple.system-task-ports",
    ]
    private static let prefixes = [
        "com.apple.private.", "com.apple.rootless.", "com.apple.springboard.", "com.apple.backboardd.",
        "com.apple.frontboard.",
        "com.apple.security.exception.", "com.apple.security.iokit-user-client-class", "com.apple.CommCenter.",
    ]

    let description = RuleDescription(
        id: "entitlement.private", title: "The app has a private Apple entitlement", severity: .high,
        category: .release,
        why: """
            These lift the sandbox or give power over other processes. An app that has one was signed for a \
            jailbroken device or an exploit, and App Store Connect refuses it.
            """,
        remedy: "Remove the key from the entitlements file, and find out who added it.",
        standards: Standards(.platform1, maswe: 66, cwe: 250, risk: .misconfiguration),
        triggering: [.entitlements(["com.apple.private.security.no-sandbox": true])],
        nearMiss: [.entitlements(["com.apple.developer.siri": true])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachEntitlementSet { binary, entitlements in
            let claimed = entitlements.entries.filter { key, value in
                value.boolean != false && !Self.isPublic(key, value)
                    && (Self.keys.contains(key) || Self.prefixes.contains(where: key.begins))
            }
            return .failing(claimed.map { binary.fault(entitlement: $0, $1) })
        }
    }

    /// Apple grants these values to carriers, for their eSIM plans.
    private static func isPublic(_ key: String, _ value: PlistValue) -> Bool {
        key == "com.apple.CommCenter.fine-grained"
            && value.items.allSatisfy { $0.string?.begins(with: "public-") == true }
    }
}
