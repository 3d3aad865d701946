import Bytes
import Platform
import Scanning
import Text

/// A copy of a data folder as it was at one moment, made while its server may run. It is a data folder itself.
struct Backup {
    /// Marks a folder that the next backup may bring up to date.
    static let marker = "/ipascan.backup"

    let source: String
    let destination: String

    /// The database is replaced last, so a backup that is cut off leaves the one before it whole.
    /// - Returns: How many scans it has, and the uploads that the store itself has lost.
    func make() throws -> (scanCount: Int, lostUploads: [String]) {
        guard FileStatus(of: source + Store.databaseName) != nil else {
            throw UsageError("there is no store in \(source)")
        }
        let isEarlierBackup = FileStatus(of: destination + Self.marker) != nil
        guard try Folder(creating: destination).children().isEmpty || isEarlierBackup else {
            throw UsageError("\(destination) is neither empty nor an earlier backup")
        }
        guard Environment.absolutePath(source) != Environment.absolutePath(destination) else {
            throw UsageError("a folder cannot be its own backup")
        }
        if !isEarlierBackup { _ = try File(creating: destination + Self.marker) }
        let lock = try Store.lock(destination)
        defer { withExtendedLifetime(lock) {} }

        let draft = destination + "/ipascan.draft"
        Disk.remove(draft)
        let live = try Database(at: source + Store.databaseName)
        try live.run("VACUUM INTO ?", [draft])
        let lost = try copyUploads(listedIn: Database(at: draft), live: live)
        if FileStatus(of: source + Access.keyFile) != nil { try copy(Access.keyFile) }
        try File(reading: draft).synchronize()
        try File.moveDurably(from: draft, to: destination + Store.databaseName)

        let snapshot = try Database(at: destination + Store.databaseName)
        try Store.clearUnlistedUploads(in: destination, snapshot)
        return (try snapshot.integer("SELECT count(*) FROM scans"), lost)
    }

    private func copyUploads(listedIn snapshot: Database, live: Database) throws -> [String] {
        _ = try Folder(creating: destination + Store.uploads)
        var lost: [String] = []
        for sha256 in try snapshot.rows("SELECT DISTINCT sha256 FROM scans", [], { $0.text("sha256") ?? "" }) {
            let name = Store.uploads + "/" + sha256
            guard FileStatus(of: destination + name) == nil else { continue }
            do {
                try copy(name)
            } catch  where FileStatus(of: source + name) == nil {
                if try live.names(upload: sha256) {
                    lost.append(sha256)
                } else {
                    // It has been deleted since the snapshot.
                    try snapshot.run("DELETE FROM scans WHERE sha256 = ?", [sha256])
                }
            }
        }
        return lost
    }

    private func copy(_ name: String) throws {
        let partial = destination + "/ipascan.partial"
        let original = try File(reading: source + name)
        Disk.remove(partial)
        let file = try File(creating: partial)
        try original.forEachChunk(file.write)
        try file.synchronize()
        try File.moveDurably(from: partial, to: destination + name)
    }
}
