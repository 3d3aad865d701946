import Facts

struct ExportCompliance: Rule {
    private static let key = "ITSAppUsesNonExemptEncryption"

    let description = RuleDescription(
        id: "store.export-compliance", title: "The app does not declare its use of encryption", severity: .info,
        category: .release,
        why:
            "Without the declaration, each upload waits in App Store Connect until someone answers the export questions.",
        remedy: """
            Set ITSAppUsesNonExemptEncryption in Info.plist: to NO if the app uses only exempt encryption, such as the \
            system's HTTPS.
            """,
        standards: Standards(.code1, cwe: 710, risk: .misconfiguration).decidingNoControl,
        triggering: [.info(["CFBundleName": "Shop"])],
        nearMiss: [.info(["ITSAppUsesNonExemptEncryption": false])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.forAppStore { main in
            app.eachInfo(of: [main]) { bundle, info in
                .failing(if: info[Self.key] == nil, bundle.fault(key: Self.key, nil, "the key is missing"))
            }
        }
    }
}
