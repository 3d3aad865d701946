import Bytes
import Cryptography
import Platform
import Renderers
import Report
import Text
import Time

// The reports as they were found, and what is kept beside them so that lists need not open them.
extension Store {
    /// What is taken from a report when it is stored. It is worked out before the database is locked.
    struct Extract {
        fileprivate let report: Report
        fileprivate let places: String
        fileprivate let terms: [SearchTerm]

        init(_ report: Report) throws {
            self.report = report
            let known = KnownPlaces(report.findings + report.suppressed, predatesFlows: report.surface == nil)
            places = try JSON.text(of: known, snakeCase: false)
            terms = SearchTerm.all(in: report)
        }
    }

    func report(of scan: Scan) throws -> Report? { try report(of: scan, inColumn: "report") }

    /// The report before `scan.change`.
    func earlierReport(of scan: Scan) throws -> Report? { try report(of: scan, inColumn: "earlier_report") }

    /// Those of the app's build before this one. Nil for its first.
    func placesOfBuild(before scan: Scan) throws -> KnownPlaces? {
        let sql = "SELECT json FROM places WHERE scan = ?"
        guard let previous = try build(before: scan),
            let json = try read({ try $0.rows(sql, [previous.id]) { $0.bytes("json") ?? [] } }).first
        else { return nil }
        return try JSON.decode(KnownPlaces.self, from: json)
    }

    /// Makes it the scan's report. With a `change`, the one that it replaces is kept as the earlier report.
    /// - Returns: The scan as it is now, which is left alone if it got another report meanwhile. Nil if it is gone.
    func save(_ report: Report, of scan: Scan, edition: String, change: Scan.Change?, by actor: String) throws -> Scan?
    {
        let (json, extract, reportID) = try (JSON.text(of: report), Extract(report), Password.randomText())
        return try write { database in
            guard let scan = try database.scan(id: scan.id).flatMap({ $0.reportID == scan.reportID ? $0 : nil }) else {
                return try database.scan(id: scan.id)
            }
            let dropped = change == nil ? "report" : "earlier_report"
            try database.run("DELETE FROM reports WHERE id = (SELECT \(dropped) FROM scans WHERE id = ?)", [scan.id])
            try database.insert(into: "reports", ["id": reportID, "json": json])
            try database.update(
                "scans", id: scan.id,
                ["report": reportID, "scanned_at": Service.now, "edition": edition, "problem": report.incompleteness])
            var detail = "\(report.profile.rawValue) profile, as of \(report.asOf.day): \(report.tally)"
            if let change {
                try database.update(
                    "scans", id: scan.id,
                    [
                        "earlier_report": scan.reportID, "changed_at": change.time, "places_added": change.added,
                        "places_removed": change.removed,
                    ])
                detail += "; \(change.added.counting("place")) added, \(change.removed) removed"
            }
            try Self.index(extract, of: scan, in: database)
            try database.audit(.scan, by: actor, on: scan, detail)
            return try database.scan(id: scan.id)
        }
    }

    func note(problem: String, of scan: Scan) throws {
        try write { try $0.update("scans", id: scan.id, ["problem": problem]) }
    }

    /// Those whose report came with a store of version 1.
    func unindexedScans() throws -> [Scan] {
        let sql = "SELECT * FROM scans WHERE report IS NOT NULL AND app IS NULL ORDER BY id"
        return try read { try $0.rows(sql, [], Scan.init) }
    }

    func index(_ extracts: [(scan: Scan, extract: Extract)]) throws {
        try write { database in
            for (scan, extract) in extracts { try Self.index(extract, of: scan, in: database) }
        }
    }

    /// Does nothing if the scan has changed since it was read.
    func save(_ summary: Summary, of scan: Scan) throws -> Scan? {
        try write { database in
            if try database.scan(id: scan.id)?.revision == scan.revision {
                try database.update("scans", id: scan.id, summary.fields)
            }
            return try database.scan(id: scan.id)
        }
    }

    /// The last uploaded come first.
    func scansWithStaleSummaries(limit: Int) throws -> [Scan] {
        let sql = "SELECT * FROM scans INDEXED BY scans_by_staleness WHERE stale_at <= ? ORDER BY position DESC LIMIT ?"
        return try read { try $0.rows(sql, [Service.now, limit], Scan.init) }
    }

    /// Outdates every summary if the policy is not that of the last start.
    func notePolicy(_ text: String) throws {
        let digest = text.isEmpty ? "none" : text.sha256
        try write { database in
            let last = try database.rows("SELECT value FROM settings WHERE name = 'policy'") { $0.text("value") ?? "" }
            guard last.first ?? "none" != digest else { return }
            try database.run("REPLACE INTO settings VALUES ('policy', ?)", [digest])
            try database.outdateSummaries(where: "app IS NOT NULL", [])
            try database.audit(
                .policy, by: AuditEntry.server, team: nil, subject: digest, "started with another policy")
        }
    }

    private func report(of scan: Scan, inColumn column: String) throws -> Report? {
        let sql = "SELECT json FROM reports WHERE id = (SELECT \(column) FROM scans WHERE id = ?)"
        let json = try read { try $0.rows(sql, [scan.id]) { $0.bytes("json") ?? [] } }
        var report = try json.first.map { try JSON.decode(Report.self, from: $0) }
        report?.input.name = scan.fileName
        return report
    }

    private static func index(_ extract: Extract, of scan: Scan, in database: Database) throws {
        let (report, facts) = (extract.report, extract.report.app)
        let app = facts.bundleId ?? scan.app ?? scan.fileName
        try database.update(
            "scans", id: scan.id,
            [
                "profile": report.profile.rawValue, "as_of": report.asOf, "app": app, "app_name": report.displayName,
                "bundle_id": facts.bundleId, "version": facts.version, "build": facts.build,
                "release_key": (facts.version ?? "").versionKey + " " + (facts.build ?? "").versionKey,
                "words": words(scan.fileName, report.displayName, facts.bundleId, facts.version),
            ])
        try database.run("REPLACE INTO places VALUES (?, ?)", [scan.id, extract.places])
        try database.replaceTerms(of: scan, with: extract.terms)
        // What is new in the latest build depends on the one before it.
        try database.outdateSummaries(
            where: """
                id IN (?, (SELECT id FROM scans WHERE team = ? AND app = ? ORDER BY release_key DESC, id DESC LIMIT 1))
                """, [scan.id, scan.team, app])
    }
}

extension Database {
    func outdateSummaries(where condition: String, _ values: [(any SQLValue)?]) throws {
        try run("UPDATE scans SET stale_at = 0, revision = revision + 1 WHERE " + condition, values)
    }
}

extension String {
    var sha256: String { withView(Digest.sha256.hash).hex }
}
