import Facts
import Report

struct Debuggable: Rule {
    let description = RuleDescription(
        id: "signing.debuggable", title: "A debugger can attach", severity: .high,
        category: .release,
        why: """
            With get-task-allow, anyone who has the device and a Mac can read the app's memory and change what it \
            does, without a jailbreak.
            """,
        remedy: """
            Export with a distribution profile (App Store Connect, Release Testing or Enterprise), and keep get-task-allow \
            out of the entitlements file.
            """,
        standards: Standards(.resilience4, maswe: 63, mastg: 261, cwe: 489, risk: .misconfiguration),
        triggering: [.entitlements(["get-task-allow": true])],
        nearMiss: [.entitlements(["get-task-allow": false])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachEntitlementSet { binary, entitlements in
            if binary.preferredSlice.isSimulator { return .notApplicable("every simulator build can be debugged") }
            return .failing(
                if: entitlements["get-task-allow"]?.boolean == true,
                binary.fault(entitlement: "get-task-allow", true).rated(app.signingSeverity))
        }
    }
}
