import Facts
import Secrets

struct BuildPath: Rule {
    let description = RuleDescription(
        id: "binary.build-path", title: "The binary contains a build machine's path", severity: .info,
        category: .release,
        why: "Paths from the build machine give away a user name and how the project is laid out.",
        remedy: """
            Use #fileID instead of #file and __FILE_NAME__ instead of __FILE__, or add -ffile-prefix-map and -file-prefix-map \
            to the compiler flags.
            """,
        standards: Standards(.resilience3, maswe: 61, cwe: 200, risk: .binaryProtection),
        triggering: [.code(#"puts("/Users/jo/Shop/Cart.m");"#)],
        nearMiss: [.code(#"puts("Shop/Cart.m");"#)])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let faults = app.notableFiles.filter { $0.origin.owner != .apple }.flatMap { file in
            file.sightings.compactMap { sighting -> Fault? in
                guard case .homeFolder(let folder) = sighting.discovery else { return nil }
                return file.fault(at: sighting, excerpt: folder, detail: nil, identity: "")
            }
        }
        return .failing(faults) + app.eachBinary(reading: .contents) { _ in .pass }
    }
}
