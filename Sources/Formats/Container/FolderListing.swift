import Bytes
import Platform
import Text

extension Listing {
    init(folder root: Folder, limits: Limits) throws {
        var size = 0
        func walk(_ folder: Folder, path: String, route: [Folder.Name]) throws {
            for (name, status) in try folder.children() {
                let path = path.appending(path: name.text.precomposed)
                let route = route + [name]
                switch status.kind {
                case .folder where route.count >= Self.deepestPath:
                    limitations.append(Limitation(path, "the folder is nested too deeply to be read", isFatal: true))
                case .folder:
                    do {
                        try walk(folder.folder(name), path: path, route: route)
                    } catch let error as ReadError where error.code == .system {
                        limitations.append(Limitation(path, "the folder cannot be read: \(error)", isFatal: true))
                    }
                case .link:
                    let target = try folder.linkTarget(name)
                    entries.append(
                        FileEntry(path: path, size: target.count, isLink: true, storage: .whole(.memory(target))))
                case .file:
                    let isLegacy = !name.bytes.withView(\.isUTF8)
                    let storage = FileEntry.Storage.folder(root, route: route)
                    entries.append(FileEntry(path: path, size: status.size, hasLegacyName: isLegacy, storage: storage))
                    size += min(status.size, limits[.unpackedSize] + 1)
                case .special:
                    limitations.append(Limitation(path, "it is a device, pipe or socket, not a file"))
                }
                try limits.require(entries.count, within: .entries, "the number of files")
                try limits.require(size, within: .unpackedSize, "the folder's size")
            }
        }
        try walk(root, path: "", route: [])
    }
}
