import Bytes
import Platform
import Text

extension FileEntry {
    /// The files in a folder or a zip that is not an app, or else the one file at `path`.
    package static func all(at path: String, limits: Limits) throws -> [FileEntry] {
        let file = try File(reading: path)
        let status = try file.status
        let listing: Listing
        if status.kind == .folder {
            listing = try Listing(folder: Folder(path), limits: limits)
        } else {
            let source = ByteSource.file(file, count: status.size)
            guard try source.bytes(at: 0, upTo: 4096).withView(FileSignature.isZip) else {
                return [FileEntry(path: path.fileName, size: status.size, storage: .whole(source))]
            }
            guard let directory = try ZipDirectory(locatingIn: source, limits: limits) else {
                throw ReadError(.truncated, "the archive is cut off or its directory is damaged; download it again")
            }
            listing = try ZipArchive(source, directory: directory).listing()
        }
        if let unread = listing.limitations.first(where: \.isFatal) {
            throw ReadError(.malformed, "\(unread.path): \(unread.reason)")
        }
        return listing.entries.filter { !AppLocation.isJunk($0.path) }.sorted { $0.path < $1.path }
    }
}
