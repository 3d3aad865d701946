import Bytes
import Cryptography
import Platform
import Report
import Text
import Time

/// The data folder. A change is on the disk when its method returns, and a file is in place before a row names it.
final class Store: Sendable {
    struct Filter {
        /// A hash, or part of the file's name or of the app's name, identifier or version.
        var query: String?
        var bundleID: String?
        var needsReport = false
    }

    /// Also empties the write-ahead log, which would keep what has been deleted.
    private static let checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"
    private static let uploads = "/uploads"
    private static let scratch = "/ipascan.tmp"

    let folder: String
    private let lock: File
    private let reserve: Reserve
    private let database: Monitor<Database>

    init(at path: String) throws {
        _ = try Folder(creating: path)
        folder = Environment.absolutePath(path) ?? path
        guard let lock = try File.exclusiveLock(at: folder + "/ipascan.lock") else {
            throw ReadError(.system, "another ipascan server is using it")
        }
        self.lock = lock
        reserve = Reserve(path: folder + "/ipascan.reserve")
        let folder = folder
        database = Monitor(try reserve.lend { try Self.open(in: folder) })
        try database.update { try Self.eraseDeletedReports(in: $0) }
    }

    func path(of scan: Scan) -> String { folder + Self.uploads + "/" + scan.sha256 }

    /// A fresh name, for something that need not outlive this process.
    func scratchPath() -> String { folder + Self.scratch + "/" + Password.randomText().prefix(16) }

    func withScratchFolder<R>(_ body: (String) throws -> R) throws -> R {
        let path = scratchPath()
        _ = try Folder(creating: path)
        defer { Disk.remove(path) }
        return try body(path)
    }

    /// Takes over the file at `path`. A file that is already known keeps its report, and moves to the top of the list.
    /// - Returns: Nil if a different file has the same MD5.
    func add(_ upload: Scan, from path: String) throws -> Scan? {
        try database.update { database in
            var scan = try Self.find(upload.md5, in: database) ?? upload
            guard scan.sha256 == upload.sha256 else { return nil }
            (scan.fileName, scan.uploadedAt) = (upload.fileName, upload.uploadedAt)
            try File.moveDurably(from: path, to: self.path(of: scan))
            try database.run("REPLACE INTO scans (\(Scan.columns)) VALUES (\(Self.slots(scan)))", scan.values)
            return scan
        }
    }

    /// - Returns: Nil if the scan has been deleted meanwhile.
    @discardableResult
    func update(_ hash: String, report: Report? = nil, _ edit: (inout Scan) -> Void) throws -> Scan? {
        let json = try report.map { try JSON.text(of: $0) }
        return try database.update { database in
            guard var scan = try Self.find(hash, in: database) else { return nil }
            edit(&scan)
            try database.transaction {
                try database.run(
                    "UPDATE scans SET (\(Scan.columns)) = (\(Self.slots(scan))) WHERE sha256 = ?1", scan.values)
                guard let json else { return }
                try database.run("REPLACE INTO reports VALUES (?, ?)", [.text(scan.sha256), .text(json)])
            }
            return scan
        }
    }

    /// By its MD5 or its SHA-256.
    func scan(_ hash: String) throws -> Scan? { try database.update { try Self.find(hash, in: $0) } }

    func report(of scan: Scan, madeBy recipe: String? = nil) throws -> Report? {
        let sql = "SELECT json FROM reports JOIN scans USING (sha256) WHERE sha256 = ?1 AND (?2 IS NULL OR recipe = ?2)"
        guard scan.scannedAt != nil else { return nil }
        let json = try database.update { try $0.rows(sql, [.text(scan.sha256), .text(recipe)]) { $0.bytes(0) ?? [] } }
        var report = try json.first.map { try JSON.decode(Report.self, from: $0) }
        report?.input.name = scan.fileName
        return report
    }

    /// The last uploaded comes first.
    func list(_ filter: Filter = Filter(), skipping offset: Int = 0, limit: Int) throws -> (scans: [Scan], total: Int) {
        let source = """
            FROM scans WHERE (?1 IS NULL OR ?1 IN (md5, sha256) OR instr(words, ?1))
            AND (?2 IS NULL OR bundle_id = ?2) AND (NOT ?3 OR scanned_at IS NOT NULL)
            """
        let terms: [Database.Value] = [
            .text(filter.query?.searchForm), .text(filter.bundleID), .integer(filter.needsReport ? 1 : 0),
        ]
        return try database.update { database in
            let page = "SELECT \(Scan.columns) \(source) ORDER BY position DESC LIMIT ?4 OFFSET ?5"
            let scans = try database.rows(page, terms + [.integer(limit), .integer(offset)], Scan.init)
            return (scans, try database.rows("SELECT count(*) \(source)", terms) { $0.integer(0) ?? 0 }.first ?? 0)
        }
    }

    /// - Returns: Whether there was such a scan.
    func delete(_ hash: String) throws -> Bool {
        try database.update { database in
            let scan = try Self.find(hash, in: database)
            try delete(scan.map { [$0] } ?? [], from: database)
            return scan != nil
        }
    }

    /// - Returns: How many there were.
    func deleteAll(uploadedBefore time: Timestamp) throws -> Int {
        try database.update { database in
            let sql = "SELECT \(Scan.columns) FROM scans WHERE uploaded_at < ?"
            let scans = try database.rows(sql, [.integer(time.secondsSince1970)], Scan.init)
            try delete(scans, from: database)
            return scans.count
        }
    }

    /// Only the small rows may use the reserve, so that it is there again for the next deletion.
    private func delete(_ scans: [Scan], from database: Database) throws {
        guard !scans.isEmpty else { return }
        try reserve.lend {
            for scan in scans {
                try database.run("DELETE FROM scans WHERE sha256 = ?", [.text(scan.sha256)])
                Disk.remove(path(of: scan))
            }
        }
        try Self.eraseDeletedReports(in: database)
    }

    /// Overwriting a report takes as much room as it has. While there is none, it waits for the next deletion or start.
    private static func eraseDeletedReports(in database: Database) throws {
        do {
            try database.execute("DELETE FROM reports WHERE sha256 NOT IN (SELECT sha256 FROM scans)")
            try database.execute(checkpoint)
        } catch  where database.isDiskFull {}
    }

    /// Leaves all in the database's own file.
    func flushLog() throws { try database.update { try $0.execute(Self.checkpoint) } }

    private static func open(in folder: String) throws -> Database {
        let database = try Database(at: folder + "/ipascan.sqlite")
        // Uploads that no row names are cleared away, which would be all of them.
        if try Schema.version(of: database) == 0, (try? Folder(folder + uploads).children())?.isEmpty == false {
            throw ReadError(
                .malformed, "it has uploads but no list of them; restore ipascan.sqlite and ipascan.sqlite-wal")
        }
        try Schema.migrate(database)
        try clearLeftovers(in: folder, database)
        return database
    }

    /// A crash leaves scratch files, and files whose row was not yet written or already deleted.
    private static func clearLeftovers(in folder: String, _ database: Database) throws {
        Disk.remove(folder + scratch)
        _ = try Folder(creating: folder + scratch)
        let files = try Folder(creating: folder + uploads)
        try File(reading: folder).synchronize()
        for (name, _) in try files.children() where name.text.utf8.count == 64 && name.text.isScanHash {
            if try find(name.text, in: database) == nil { files.remove(name) }
        }
    }

    private static func find(_ hash: String, in database: Database) throws -> Scan? {
        try database.rows("SELECT \(Scan.columns) FROM scans WHERE md5 = ?1 OR sha256 = ?1", [.text(hash)], Scan.init)
            .first
    }

    private static func slots(_ scan: Scan) -> String { scan.values.map { _ in "?" }.joined(separator: ", ") }
}
