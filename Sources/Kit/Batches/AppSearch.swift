import Bytes
import Container
import Documents
import Platform
import Text

/// Finds the apps in a folder by their content. It follows no link, and opens no archive: that is left to a worker.
struct AppSearch {
    private typealias Children = [(name: Folder.Name, status: FileStatus)]

    private static let deepestFolder = 100
    private static let bundleExtensions = ["app", "appex", "framework", "xcarchive"]

    let warn: (String) -> Void

    /// Nil unless the path is a folder to search. A folder that is itself an app is not.
    func inputs(in path: String) -> [Input]? {
        guard path != "-", let folder = try? Folder(path), let children = try? folder.children(),
            !Self.isApp(folder, named: (Environment.absolutePath(path) ?? path).fileName, children)
        else { return nil }
        let found = search(folder, children, at: path.ends(with: "/") ? path : path + "/", depth: 0)
        return found.isEmpty ? [Input(path, problem: "no iOS app was found in this folder")] : found
    }

    private func search(_ folder: Folder, _ children: Children, at prefix: String, depth: Int) -> [Input] {
        children.flatMap { name, status -> [Input] in
            let (path, ending) = (prefix + name.text, name.text.fileExtension)
            if name.text.begins(with: "._") || [".git", "__MACOSX"].contains(name.text) || ending == "dsym" {
                return []
            }
            do {
                switch status.kind {
                case .folder:
                    guard depth < Self.deepestFolder else { return [Input(path, problem: "it is nested too deeply")] }
                    let inner = try folder.folder(name)
                    let children = try inner.children()
                    return Self.isApp(inner, named: name.text, children)
                        ? [Input(path)] : search(inner, children, at: path + "/", depth: depth + 1)
                case .file:
                    // A file that is called an IPA and is none is a failed download, which must not go unnoticed.
                    if ending == "ipa" { return [Input(path)] }
                    return try Self.mayHoldApp(folder.open(name), size: status.size) ? [Input(path, isGuess: true)] : []
                case .link:
                    if (Self.bundleExtensions + ["ipa", "zip"]).contains(ending) {
                        warn("\(path): a search follows no link; give it as an INPUT to scan it")
                    }
                    return []
                case .special: return []
                }
            } catch {
                return [Input(path, problem: ReadError(error).reason)]
            }
        }
    }

    private static func mayHoldApp(_ file: File, size: Int) throws -> Bool {
        func head(at offset: Int) throws -> [UInt8] {
            var bytes = [UInt8](repeating: 0, count: max(0, min(32, size - offset)))
            try bytes.withUnsafeMutableBytes { try file.read(into: $0, at: offset) }
            return bytes
        }
        return try head(at: 0).withView { bytes in
            guard FileSignature.isMachO(bytes) else { return FileSignature.isZip(bytes) }
            // A fat header's last byte tells whether the offset of its first slice has 32 or 64 bits.
            let slice = bytes.peek(0) == 0xca ? (try? bytes.bigEndian32(at: bytes.peek(3) == 0xbf ? 20 : 16)) : 0
            let (executable, library, bundle): (UInt32, UInt32, UInt32) = (2, 6, 8)
            return try head(at: slice ?? 0).withView {
                FileSignature.isMachO($0) && [executable, library, bundle].contains($0.peek(UInt32.self, at: 12))
            }
        }
    }

    private static func isApp(_ folder: Folder, named name: String, _ children: Children) -> Bool {
        if namesExecutable(folder, children) { return true }
        // People also name folders after a bundle id such as com.shop.app, and keep its releases there.
        guard !children.contains(where: { $0.name.text.fileExtension == "ipa" }) else { return false }
        if bundleExtensions.contains(name.fileExtension) { return true }
        guard name == "Payload" || !children.contains(where: { bundleExtensions.contains($0.name.text.fileExtension) })
        else { return false }
        let routes = [["payload"], ["wrapper"], ["products", "applications"]]
        let holders = routes.compactMap { descend($0, from: folder, children) } + (name == "Payload" ? [children] : [])
        return holders.contains { $0.count { $0.name.text.fileExtension == "app" && $0.status.kind == .folder } == 1 }
    }

    private static func descend(_ route: [String], from folder: Folder, _ children: Children) -> Children? {
        guard let step = route.first else { return children }
        guard let child = children.first(where: { $0.name.text.asciiLowercased == step }),
            let inner = try? folder.folder(child.name), let innerChildren = try? inner.children()
        else { return nil }
        return descend(Array(route.dropFirst()), from: inner, innerChildren)
    }

    /// A source tree has an Info.plist too, but nothing that a build leaves beside it.
    private static func namesExecutable(_ folder: Folder, _ children: Children) -> Bool {
        guard let info = children.first(where: { $0.name.text == "Info.plist" }), info.status.kind == .file,
            info.status.size <= 1 << 20, let bytes = try? folder.open(info.name).readToEnd(),
            let plist = try? bytes.withView({ try PlistValue(parsing: $0, limits: Limits()) })
        else { return false }
        guard let executable = plist["CFBundleExecutable"]?.text else { return false }
        return children.contains { name, status in
            name.text == executable && status.kind != .folder || ["_CodeSignature", "PkgInfo"].contains(name.text)
        }
    }
}
