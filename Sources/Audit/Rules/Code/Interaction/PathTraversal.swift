import DataFlow
import Facts
import Report
import Text

struct PathTraversal: Rule {
    let description = RuleDescription(
        id: "input.path-traversal", title: "Untrusted input is used in a file path", severity: .high,
        why: "With ../ in it, a stranger can read, overwrite or delete any file in the app's container.",
        remedy: """
            Use only its lastPathComponent, or standardise the whole URL and check that its path begins with your \
            folder's.
            """,
        standards: Standards(.code4, .platform1, maswe: 29, cwe: 22, risk: .validation),
        triggering: [
            .handlingLinkInSwift(
                #"try? FileManager.default.removeItem(atPath: "/tmp/" + text)"#
            ),
            .handlingLink("[[NSData data] writeToFile:url.query atomically:YES];"),
        ],
        nearMisses: [.handlingLink("[[NSData data] writeToFile:url.lastPathComponent atomically:YES];")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachFlow(from: Set.outside.union(Set.halfTrusted), to: [.filePath]) { site in
            let flow = site.flow
            guard flow.treatments.isDisjoint(with: [.fileName, .escaped]), !flow.guards.contains(.folder) else {
                return nil
            }
            // The system chose the address of a document that the user picked. What the document holds, it did not.
            let isEntryName = flow.steps[0].title.ends(with: "Entry.path")
            guard site.source != .document || isEntryName || flow.treatments.contains(.read) && flow.isDirect else {
                return nil
            }
            return site.fault(
                "becomes a path that is not confined to a folder", Set.outside.contains(site.source) ? .high : .low)
        }
    }
}
