import Bytes

/// The database's layout. Its version, kept in `user_version`, is the number of steps that have been taken.
enum Schema {
    /// A step that has been released is never edited.
    private static let steps = [
        """
        CREATE TABLE scans (
            sha256 TEXT NOT NULL UNIQUE, md5 TEXT NOT NULL UNIQUE, sha1 TEXT NOT NULL, bytes INTEGER NOT NULL,
            file_name TEXT NOT NULL, uploaded_at INTEGER NOT NULL, scanned_at INTEGER, recipe TEXT, app_name TEXT,
            bundle_id TEXT, version TEXT, build TEXT, score INTEGER, grade TEXT, provisional INTEGER NOT NULL,
            tally TEXT, problem TEXT, words TEXT NOT NULL, position INTEGER PRIMARY KEY);
        CREATE INDEX scans_by_app ON scans (bundle_id);
        CREATE TABLE reports (sha256 TEXT PRIMARY KEY, json TEXT NOT NULL);
        """
    ]

    static func version(of database: Database) throws -> Int {
        try database.rows("PRAGMA user_version") { $0.integer(0) ?? 0 }.first ?? 0
    }

    static func migrate(_ database: Database) throws {
        let version = try version(of: database)
        guard (0...steps.count).contains(version) else {
            throw ReadError(
                .unsupported,
                "the store has schema version \(version), and this ipascan reads up to \(steps.count); use a newer ipascan"
            )
        }
        try database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        for (index, step) in steps.enumerated().dropFirst(version) {
            try database.transaction { try database.execute(step + "PRAGMA user_version = \(index + 1)") }
        }
    }
}
