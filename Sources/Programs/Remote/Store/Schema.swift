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
        """,
        """
        -- The reports stay where they are, so the step needs little room.
        ALTER TABLE reports RENAME COLUMN sha256 TO id;
        ALTER TABLE scans RENAME TO scans_1;
        CREATE TABLE scans (
            id INTEGER PRIMARY KEY AUTOINCREMENT, team TEXT NOT NULL, sha256 TEXT NOT NULL, md5 TEXT NOT NULL,
            sha1 TEXT NOT NULL, bytes INTEGER NOT NULL, file_name TEXT NOT NULL, uploaded_at INTEGER NOT NULL,
            position INTEGER NOT NULL UNIQUE, words TEXT NOT NULL, problem TEXT,
            -- The report as found, and what it says of the app.
            report TEXT, scanned_at INTEGER, edition TEXT, profile TEXT, as_of INTEGER, app TEXT, app_name TEXT,
            bundle_id TEXT, version TEXT, build TEXT, release_key TEXT NOT NULL DEFAULT '',
            -- The last scan of the same file that changed its findings.
            earlier_report TEXT, changed_at INTEGER, places_added INTEGER, places_removed INTEGER,
            -- The summary, which follows from the report, the policy and the triage.
            revision INTEGER NOT NULL DEFAULT 0, stale_at INTEGER, score INTEGER, grade TEXT, provisional INTEGER,
            security_score INTEGER, security_grade TEXT, security_provisional INTEGER, release_score INTEGER,
            release_grade TEXT, release_provisional INTEGER, found_score INTEGER, found_grade TEXT,
            found_provisional INTEGER, tally TEXT, suppressed INTEGER, untriaged INTEGER, new_untriaged INTEGER,
            UNIQUE (md5, team), UNIQUE (sha256, team));
        INSERT INTO scans (
            id, team, sha256, md5, sha1, bytes, file_name, uploaded_at, position, words, problem, report, scanned_at,
            app_name, bundle_id, version, build, score, grade, provisional, tally)
        SELECT
            position, 'default', sha256, md5, sha1, bytes, file_name, uploaded_at, position, words, problem,
            (SELECT id FROM reports WHERE id = sha256), scanned_at, app_name, bundle_id, version, build, score, grade,
            provisional, tally
        FROM scans_1;
        DROP TABLE scans_1;
        CREATE INDEX scans_by_app ON scans (team, app, release_key, id) WHERE app IS NOT NULL;
        CREATE INDEX scans_by_staleness ON scans (stale_at) WHERE stale_at IS NOT NULL;
        CREATE VIEW latest_scans AS
            SELECT (SELECT id FROM scans WHERE team = apps.team AND app = apps.app
                    ORDER BY release_key DESC, id DESC LIMIT 1) AS id, builds
            FROM (SELECT team, app, count(*) AS builds FROM scans WHERE app IS NOT NULL GROUP BY team, app) AS apps;

        CREATE TABLE places (scan INTEGER PRIMARY KEY, json TEXT NOT NULL);
        CREATE TABLE terms (
            id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, version TEXT NOT NULL,
            version_key TEXT NOT NULL, label TEXT NOT NULL, UNIQUE (kind, name, version));
        CREATE TABLE scan_terms (term INTEGER NOT NULL, scan INTEGER NOT NULL, PRIMARY KEY (term, scan)) WITHOUT ROWID;
        CREATE INDEX terms_by_scan ON scan_terms (scan);

        -- Those whose large rows are still to be erased.
        CREATE TABLE deleted_scans (id INTEGER PRIMARY KEY);
        CREATE TRIGGER on_deletion AFTER DELETE ON scans BEGIN
            INSERT INTO deleted_scans VALUES (old.id);
            UPDATE scans SET stale_at = 0, revision = revision + 1 WHERE id = (
                SELECT id FROM scans WHERE team = old.team AND app = old.app ORDER BY release_key DESC, id DESC LIMIT 1);
        END;

        CREATE TABLE decisions (
            id INTEGER PRIMARY KEY, team TEXT NOT NULL, app TEXT NOT NULL, scan INTEGER NOT NULL,
            release_key TEXT NOT NULL, fingerprint TEXT NOT NULL, identity TEXT, rule TEXT NOT NULL, path TEXT NOT NULL,
            severity TEXT NOT NULL, place_count INTEGER NOT NULL, state TEXT NOT NULL, note TEXT NOT NULL,
            author TEXT NOT NULL, decided_at INTEGER NOT NULL, expires INTEGER);
        CREATE INDEX decisions_by_app ON decisions (team, app);

        CREATE TABLE accounts (
            id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL,
            teams TEXT NOT NULL, secret TEXT UNIQUE, created_at INTEGER NOT NULL);
        CREATE UNIQUE INDEX users_by_name ON accounts (name) WHERE kind = 'user';

        CREATE TABLE audit (
            id INTEGER PRIMARY KEY, time INTEGER NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL, team TEXT,
            subject TEXT NOT NULL, detail TEXT NOT NULL);
        CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
        """,
    ]

    static func version(of database: Database) throws -> Int { try database.integer("PRAGMA user_version") }

    /// Takes all the missing steps or none.
    static func migrate(_ database: Database) throws {
        let version = try version(of: database)
        guard (0...steps.count).contains(version) else {
            throw ReadError(
                .unsupported,
                "the store has schema version \(version), and this ipascan reads up to \(steps.count); use a newer ipascan"
            )
        }
        try database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        guard version < steps.count else { return }
        try database.transaction {
            try database.execute(steps.dropFirst(version).joined() + "PRAGMA user_version = \(steps.count)")
        }
    }
}
