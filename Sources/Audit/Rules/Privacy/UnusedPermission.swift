import Bytes
import Documents
import Facts

struct UnusedPermission: Rule {
    private static let purpose = Example.Part.info(["NSContactsUsageDescription": "To send vouchers to your friends."])

    let description = RuleDescription(
        id: "privacy.unused-permission", title: "A permission is declared but never used", severity: .low,
        category: .release,
        why: """
            Reviewers and users read the purpose strings as what the app does, and any code that is added later can ask \
            for this access unnoticed.
            """,
        remedy: "Remove the key from Info.plist, unless the code reaches its API by name at run time.",
        standards: Standards(.privacy1, maswe: 66, cwe: 250, risk: .privacy),
        triggering: [purpose],
        nearMiss: [purpose, .code("[CNContactStore new];")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachInfo { bundle, info in
            let declared = ProtectedResource.all.flatMap { resource in
                resource.keys.filter { info[$0] != nil }.map { (key: $0, usage: resource.usage) }
            }
            let outcomes = declared.uniqued(by: \.key).map { key, usage in
                app.requiring(usage) { bundle.fault(key: key, info[key], "no binary imports an API that needs it") }
            }
            return .sum(outcomes) + .pass
        }
    }
}
