import Bytes
import Cryptography
import Platform
import Text
import Time

/// The data folder. A change is on the disk when its method returns, together with its entry in the audit trail, and
/// a file is in place before a row names it.
final class Store: Sendable {
    struct Upload {
        let digests: IncomingFile.Digests
        let bytes: Int
        let fileName: String
        let team: String
    }

    static let databaseName = "/ipascan.sqlite"
    static let uploads = "/uploads"
    /// Also empties the write-ahead log, which would keep what has been deleted.
    private static let checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"
    private static let scratch = "/ipascan.tmp"

    let folder: String
    private let lock: File
    private let reserve: Reserve
    private let database: Monitor<Database>

    init(at path: String) throws {
        _ = try Folder(creating: path)
        folder = Environment.absolutePath(path) ?? path
        lock = try Self.lock(folder)
        reserve = Reserve(path: folder + "/ipascan.reserve")
        let folder = folder
        database = Monitor(try reserve.lend { try Self.open(in: folder) })
        try read(Self.eraseDeleted)
    }

    static func lock(_ folder: String) throws -> File {
        guard let lock = try File.exclusiveLock(at: folder + "/ipascan.lock") else {
            throw ReadError(.system, "another ipascan server is using it")
        }
        return lock
    }

    func read<R>(_ body: (Database) throws -> R) throws -> R { try database.update { try body($0) } }

    /// In one transaction.
    func write<R>(_ body: (Database) throws -> R) throws -> R {
        try read { database in try database.transaction { try body(database) } }
    }

    /// Teams that upload the same file share it, and nothing else.
    func path(ofUpload sha256: String) -> String { folder + Self.uploads + "/" + sha256 }

    /// A fresh name, for something that need not outlive this process.
    func scratchPath() -> String { folder + Self.scratch + "/" + Password.randomText().prefix(16) }

    func withScratchFolder<R>(_ body: (String) throws -> R) throws -> R {
        let path = scratchPath()
        _ = try Folder(creating: path)
        defer { Disk.remove(path) }
        return try body(path)
    }

    /// Takes over the file at `path`. A file that is already known keeps its report, and moves to the top of the list.
    /// - Returns: Nil if the team has a different file with the same MD5.
    func add(_ upload: Upload, from path: String, by actor: String) throws -> Scan? {
        let digests = upload.digests
        return try write { database in
            let sql = "SELECT * FROM scans WHERE md5 = ? AND team = ?"
            let known = try database.rows(sql, [digests.md5, upload.team], Scan.init).first
            guard known?.sha256 ?? digests.sha256 == digests.sha256 else { return nil }
            try File.moveDurably(from: path, to: self.path(ofUpload: digests.sha256))
            let position = try database.integer("SELECT max(position) FROM scans") + 1
            let words = Self.words(upload.fileName, known?.appName, known?.bundleID, known?.version)
            if let known {
                try database.update(
                    "scans", id: known.id,
                    ["file_name": upload.fileName, "uploaded_at": Service.now, "position": position, "words": words])
            } else {
                try database.insert(
                    into: "scans",
                    [
                        "team": upload.team, "sha256": digests.sha256, "md5": digests.md5, "sha1": digests.sha1,
                        "bytes": upload.bytes, "file_name": upload.fileName, "uploaded_at": Service.now,
                        "position": position, "words": words,
                    ])
            }
            try database.audit(.upload, by: actor, team: upload.team, subject: digests.sha256, upload.fileName)
            return try database.rows(sql, [digests.md5, upload.team], Scan.init).first
        }
    }

    /// What a search by name looks in.
    static func words(_ texts: String?...) -> String { texts.compactMap { $0 }.joined(separator: " ").searchForm }

    func delete(_ scan: Scan, by actor: String) throws {
        try read { try delete($0.scan(id: scan.id).map { [$0] } ?? [], from: $0, by: actor) }
    }

    /// - Returns: How many there were.
    func deleteAll(uploadedBefore time: Timestamp) throws -> Int {
        try read { database in
            let scans = try database.rows("SELECT * FROM scans WHERE uploaded_at < ?", [time], Scan.init)
            try delete(scans, from: database, by: AuditEntry.server)
            return scans.count
        }
    }

    /// Only the small rows may use the reserve, so that it is there again for the next deletion.
    private func delete(_ scans: [Scan], from database: Database, by actor: String) throws {
        guard !scans.isEmpty else { return }
        try reserve.lend {
            for scan in scans {
                try database.transaction {
                    try database.run("DELETE FROM scans WHERE id = ?", [scan.id])
                    try database.audit(.delete, by: actor, on: scan, scan.fileName)
                }
                if try !database.names(upload: scan.sha256) { Disk.remove(path(ofUpload: scan.sha256)) }
            }
        }
        try Self.eraseDeleted(in: database)
    }

    /// Overwriting a report takes as much room as it has. While there is none, it waits for the next deletion or start.
    private static func eraseDeleted(in database: Database) throws {
        let erasure = """
            DELETE FROM reports WHERE id NOT IN (
                SELECT report FROM scans WHERE report IS NOT NULL
                UNION ALL SELECT earlier_report FROM scans WHERE earlier_report IS NOT NULL);
            DELETE FROM places WHERE scan IN deleted_scans;
            DELETE FROM scan_terms WHERE scan IN deleted_scans;
            DELETE FROM terms WHERE NOT EXISTS (SELECT 1 FROM scan_terms WHERE term = id);
            DELETE FROM deleted_scans WHERE true;
            """
        do {
            try database.transaction { try database.execute(erasure) }
        } catch let error as ReadError where error.isDatabaseFull {}
        do {
            try database.execute(checkpoint)
        } catch let error as ReadError where error.isDatabaseFull {}
    }

    /// Leaves all in the database's own file.
    func flushLog() throws { try read { try $0.execute(Self.checkpoint) } }

    private static func open(in folder: String) throws -> Database {
        let database = try Database(at: folder + databaseName)
        // Uploads that no row names are cleared away, which would be all of them.
        if try Schema.version(of: database) == 0, (try? Folder(folder + uploads).children())?.isEmpty == false {
            throw ReadError(
                .malformed, "it has uploads but no list of them; restore ipascan.sqlite and ipascan.sqlite-wal")
        }
        // From now on it is a store, which no later backup may replace.
        Disk.remove(folder + Backup.marker)
        try Schema.migrate(database)
        Disk.remove(folder + scratch)
        _ = try Folder(creating: folder + scratch)
        try clearUnlistedUploads(in: folder, database)
        return database
    }

    /// A crash leaves files whose row was not yet written, or already deleted.
    static func clearUnlistedUploads(in folder: String, _ database: Database) throws {
        let files = try Folder(creating: folder + uploads)
        try File(reading: folder).synchronize()
        for (name, _) in try files.children() where name.text.utf8.count == 64 && name.text.isScanHash {
            if try !database.names(upload: name.text) { files.remove(name) }
        }
    }
}

extension Database {
    func scan(id: Int) throws -> Scan? { try rows("SELECT * FROM scans WHERE id = ?", [id], Scan.init).first }

    func names(upload sha256: String) throws -> Bool {
        try integer("SELECT count(*) FROM scans WHERE sha256 = ?", [sha256]) > 0
    }
}
