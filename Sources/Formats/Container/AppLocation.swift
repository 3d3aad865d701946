import Bytes
import Text

/// Finds the app among the entries of an archive or folder, by structure.
enum AppLocation {
    private static let programExtensions: Set = ["app", "appex", "framework"]

    /// What Finder adds to a zip.
    static func isJunk(_ path: String) -> Bool { path.begins(with: "__MACOSX/") || path.includes("/__MACOSX/") }

    /// The folders that could be the app, the likeliest kind only.
    static func candidates(in entries: [FileEntry], namesExecutable: (FileEntry) -> Bool) -> [String] {
        let visible = entries.filter { !isJunk($0.path) }
        var outermost: [String] = []
        for entry in visible where outermost.last.flatMap(entry.path.relative) == nil {
            let folders = entry.path.pathComponents.dropLast()
            let index = folders.indices.first { index in
                programExtensions.contains(folders[index].fileExtension) && !wrapsApp(folders[(index + 1)...])
            }
            if let index { outermost.append(folders[...index].joined(separator: "/")) }
        }
        outermost = outermost.uniqued()
        let apps = outermost.filter { $0.fileExtension == "app" }
        let installed = apps.filter(isInPayload)
        guard installed.isEmpty else {
            return apps.filter { app in !installed.prefix(2).contains { $0.relative(to: app) != nil } }
        }

        // A bundle whose folder was renamed, or whose contents were zipped without it.
        let known = Set(outermost)
        let unnamed = visible.lazy.filter { $0.path.ends(with: "Info.plist") && $0.path.fileName == "Info.plist" }
            .filter { entry in !entry.path.lineage.contains { known.contains($0) || $0.fileExtension == "bundle" } }
            .sorted { $0.path.utf8.count < $1.path.utf8.count }.prefix(8).filter(namesExecutable).map(\.path.parentPath)
        if let root = unnamed.first(where: { root in apps.allSatisfy { $0.relative(to: root) != nil } }) {
            return [root]
        }
        return !apps.isEmpty ? apps : !unnamed.isEmpty ? unnamed : outermost
    }

    /// Whether a path leads through an unpacked IPA, or through the wrapper in which a Mac installs an iOS app.
    static func wrapsApp(_ components: ArraySlice<String>) -> Bool {
        ["payload", "wrapper"].contains(components.first?.asciiLowercased)
            && components.dropFirst().first?.fileExtension == "app"
    }

    /// Whether the app sits where an IPA or an Xcode archive keeps what gets installed.
    static func isInPayload(_ root: String) -> Bool {
        wrapsApp(root.pathComponents.suffix(2)) || isInXcodeArchive(root)
    }

    static func isInXcodeArchive(_ root: String) -> Bool {
        root.parentPath.pathComponents.suffix(2) == ["Products", "Applications"]
    }

    /// The path that a file of an on-demand resource pack goes by, wherever the export has put the pack.
    static func pathInAssetPack(_ path: String) -> String? {
        guard path.includes("OnDemandResources/"), !isJunk(path) else { return nil }
        let route = path.pathComponents.drop { $0 != "OnDemandResources" }
        return route.count > 1 ? "../" + route.joined(separator: "/") : nil
    }

    static func diagnoseAbsence(in entries: [FileEntry]) -> String {
        let paths = entries.lazy.map(\.path)
        if entries.isEmpty { return "it holds no files" }
        if paths.contains(where: { $0.fileName == "AndroidManifest.xml" }) { return "it is an Android app" }
        if paths.contains(where: { $0.includes(".xcodeproj/") }) {
            return "it holds an Xcode project; build the app and scan the IPA or the archive"
        }
        if paths.contains(where: { $0.includes(".dSYM") }) { return "it holds debug symbols, but no app" }
        for entry in entries {
            do { try entry.requireReadable() } catch { return "\(entry.path) cannot be read: \(error)" }
        }
        return "it holds no .app folder, framework or IPA"
    }
}
