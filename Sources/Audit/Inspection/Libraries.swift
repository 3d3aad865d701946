import Facts
import Text

/// The frameworks that are not the app's own. It is known before their code is read, since less of that code is.
struct Libraries: Sendable {
    private var folders: Set<String> = []

    init() {}

    init(infos: [FileFacts]) {
        var bundles = infos.filter { Self.isInfo($0.path) }.sorted { $0.path.utf8.count < $1.path.utf8.count }.map {
            file in
            let folder = file.path.parentPath
            return BundleFacts(
                path: folder, kind: folder.isEmpty ? .app : .framework, infoPath: file.path, info: file.document)
        }
        guard bundles.first?.path.isEmpty == true else { return }
        _ = Ownership(bundles: &bundles)
        folders = Set(bundles.filter { $0.origin.owner != .app }.map(\.path))
    }

    static func isInfo(_ path: String) -> Bool { path == "Info.plist" || path.ends(with: ".framework/Info.plist") }

    func holds(_ path: String) -> Bool { path.parentPath.lineage.contains(where: folders.contains) }
}
