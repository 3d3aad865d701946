import Facts
import Report
import Text

struct LeftoverFile: Rule {
    private static let kinds = [
        "swift": "source code", "m": "source code", "mm": "source code", "c": "source code", "cpp": "source code",
        "dart": "source code",
        "xcconfig": "build configuration", "pbxproj": "build configuration", "podspec": "build configuration",
        "sh": "a script", "command": "a script",
    ]

    let description = RuleDescription(
        id: "bundle.leftover-file", title: "Development files are shipped", severity: .low,
        category: .release,
        why: """
            Source, build settings and data that were never meant for users show how the app works, and often hold \
            credentials.
            """,
        remedy: "Remove the files from Copy Bundle Resources, or from the folder that is copied whole.",
        standards: Standards(.resilience3, maswe: 61, cwe: 540, risk: .misconfiguration),
        triggering: [.file("Release.xcconfig", "SWIFT_VERSION = 6.0")],
        nearMiss: [.file("Defaults.json", "{}")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.inBundle { _ in
            let faults = app.files.compactMap { file -> Fault? in
                guard file.origin.owner != .apple else { return nil }
                // One repository is one place, however many files it has.
                if file.path.includes(".git"),
                    let repository = file.path.lineage.first(where: { $0.fileName == ".git" })
                {
                    return Fault(Evidence(path: repository, detail: "a Git repository"), origin: file.origin)
                }
                return Self.kind(of: file).map(file.fault)
            }
            return .failing(faults)
        }
    }

    private static func kind(of file: FileFacts) -> String? {
        let name = file.path.fileName
        if case .database(let rows) = file.content {
            return rows == 0 ? nil : "a database with " + (rows?.counting("row") ?? "content")
        }
        if name == ".env" || name.begins(with: ".env.") || name.fileExtension == "env" { return "an environment file" }
        if name.fileExtension == "map" {
            return ["js", "css", "jsbundle", "bundle", "mjs"].contains(name.fileStem.fileExtension)
                ? "a source map" : nil
        }
        if ["Podfile", "Podfile.lock", "Cartfile", "Fastfile", "Package.resolved", ".npmrc", ".netrc"].contains(name) {
            return "build configuration"
        }
        return kinds[name.fileExtension]
    }
}
