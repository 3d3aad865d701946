import Facts
import MachO
import Report
import Text

struct NoManifest: Rule {
    let description = RuleDescription(
        id: "privacy.no-manifest", title: "The app has no privacy manifest of its own", severity: .info,
        category: .release,
        why: """
            That is in order only if the app's own code collects no data and uses no required-reason API. Otherwise \
            Xcode's privacy report leaves the app itself out.
            """,
        remedy: "Choose File > New > App Privacy, add the file to the app's target, and declare what the app collects.",
        standards: Standards(.privacy3, maswe: 73, cwe: 1059, risk: .privacy),
        triggering: [.info(["CFBundleName": "Shop"])],
        nearMiss: [.plist(PrivacyManifest.fileName, ["NSPrivacyTracking": false])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.builtWith(sdk: Version(17)) { _ in
            let evidence = Evidence(path: PrivacyManifest.fileName, detail: "the file is missing")
            return .failing(
                if: !app.privacyManifests.contains { $0.path == PrivacyManifest.fileName },
                Fault(evidence, origin: .app))
        }
    }
}
