import Facts

struct Unsigned: Rule {
    let description = RuleDescription(
        id: "signing.unsigned", title: "The app is not signed", severity: .low,
        category: .release,
        why: """
            This is not the build that users will get, and its entitlements, which are part of the signature, cannot \
            be checked.
            """,
        remedy: "Scan the IPA that you export for distribution.",
        standards: Standards(.resilience2, maswe: 56, cwe: 353, risk: .misconfiguration).decidingNoControl,
        triggering: [.unsigned],
        nearMiss: [.entitlements(["application-identifier": "TEAM123456.dev.shop"])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let subjects = app.programBinaries.isEmpty ? app.binaries.filter { $0.role == .main } : app.programBinaries
        let outcomes = subjects.map { binary in
            binary.eachSlice { $0.isSigned ? [] : [binary.fault("it has no LC_CODE_SIGNATURE", in: $0)] }
        }
        return .sum(outcomes) + app.missingCode
    }
}
