import Facts
import Text

struct UnsafeRunPath: Rule {
    private static let systemFolders = ["/System/", "/usr/lib/", "/Developer/"]

    let description = RuleDescription(
        id: "binary.unsafe-rpath", title: "Libraries may be loaded from outside the app", severity: .medium,
        category: .release,
        why: """
            Wherever someone can write to that place, such as on a Mac or a jailbroken device, they can have the app \
            load their code.
            """,
        remedy: """
            Keep Runpath Search Paths to @executable_path/Frameworks and its like, and embed each framework that you \
            link.
            """,
        standards: Standards(.code4, maswe: 49, cwe: 427, risk: .misconfiguration),
        triggering: [.linkerFlags("-rpath @executable_path/../Frameworks")],
        nearMiss: [.linkerFlags("-rpath @executable_path/Frameworks -rpath /usr/lib/swift")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachBinary(reading: .headers) { binary in
            // Without the app around it, there is no telling how far up its own folder ends.
            let isPartOfLargerApp = app.mainBundle?.kind != .app
            let home = (isPartOfLargerApp ? "PlugIns/Unknown.appex" : "").appending(path: binary.path.parentPath)
            return binary.eachSlice { slice in
                let paths = slice.runPaths.map { ("LC_RPATH", $0) } + slice.libraries.map { ("LC_LOAD_DYLIB", $0) }
                return paths.filter { Self.leavesApp($1, from: home) }.map { command, path in
                    var fault = binary.fault("\(command) leads out of the app", in: slice, excerpt: path)
                    fault.identity = path
                    // A simulator build never reaches a user.
                    return fault.rated(slice.isSimulator ? .low : nil)
                }
            }
        }
    }

    private static func leavesApp(_ path: String, from home: String) -> Bool {
        if path.begins(with: "/") {
            return !systemFolders.contains { ("/" + (path.resolvedPath ?? "") + "/").begins(with: $0) }
        }
        let components = path.pathComponents
        let rest = components.dropFirst().joined(separator: "/")
        switch components.first {
        // A library's executable may be an extension, two folders down, which is the most that it can climb.
        case "@executable_path":
            return (home.includes(".framework") ? "PlugIns/Any.appex" : home).appending(path: rest).resolvedPath == nil
        case "@loader_path": return home.appending(path: rest).resolvedPath == nil
        case "@rpath": return "Frameworks".appending(path: rest).resolvedPath == nil
        default: return true
        }
    }
}
