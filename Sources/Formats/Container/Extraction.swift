import Bytes
import Platform
import Text

extension AppTree {
    /// Writes the app's files under `destination`, replacing nothing. Returns those that were left out.
    package func extract(into destination: Folder) -> [Limitation] {
        // Links come last, so that nothing is written through one.
        (files.filter { !$0.isLink } + files.filter(\.isLink)).compactMap { entry in
            do {
                try write(entry, under: destination)
                return nil
            } catch {
                return Limitation(entry.path, ReadError(error).reason, isFatal: true)
            }
        }
    }

    private func write(_ entry: FileEntry, under destination: Folder) throws {
        let components = entry.path.pathComponents
        let folder = try components.dropLast().reduce(destination) { try $0.folder(Folder.Name($1), creating: true) }
        let name = Folder.Name(entry.path.fileName)
        if entry.isLink {
            let target = try entry.head().withView(\.string)
            // A `..` after a name could climb from wherever another link leads.
            let climbsLate = target.pathComponents.drop { $0 == ".." }.contains("..")
            guard !target.begins(with: "/"), !target.utf8.contains(0), !climbsLate,
                entry.path.parentPath.appending(path: target).resolvedPath != nil
            else { throw ReadError(.malformed, "it is a link that leads out of the app") }
            return try folder.createLink(name, to: target)
        }
        let file = try folder.create(name)
        do {
            try entry.forEachChunk(file.write)
        } catch {
            folder.remove(name)
            throw error
        }
    }
}
