import DataFlow
import Facts
import Report

struct FileSharing: Rule {
    let description = RuleDescription(
        id: "storage.file-sharing", title: "The Documents folder is exposed", severity: .low,
        why: """
            Anyone who can unlock the device can read and replace the files there, through the Files app or a \
            computer.
            """,
        remedy: """
            Remove the key shown from Info.plist, or keep all that is not the user's own documents in Application \
            Support.
            """,
        standards: Standards(.storage1, maswe: 2, mastg: 303, cwe: 552, risk: .dataStorage),
        triggering: [.info(["UIFileSharingEnabled": true])],
        nearMiss: [.info(["UIFileSharingEnabled": false, "LSSupportsOpeningDocumentsInPlace": true])])

    var watchlist: Watchlist { Watchlist(apis: FileAPIs.writes) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let writes = app.sites(of: FileAPIs.writes).filter { $0["path"].containerFolder == "Documents" }
        return app.eachInfo { bundle, info in
            let keys = ["UIFileSharingEnabled", "UISupportsDocumentBrowser"].filter { info[$0]?.looseBoolean == true }
            let faults = keys.map { key in
                var fault = bundle.fault(key: key, true)
                guard !writes.isEmpty else { return fault }
                fault.evidence.trace = writes.prefix(10).map { $0.evidence("it writes to Documents") }
                return fault.rated(.medium)
            }
            return .failing(faults)
        }
    }
}
