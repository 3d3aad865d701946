import Bytes
import Platform
import Renderers
import Report
import Text
import Time

/// MobSF's routes for IPAs. Clients compare its messages and status codes, so they are kept, odd as some are.
struct MobSFAPI {
    private static let reportNotFound = Response.json(["report": "Report not Found"], status: 404)
    private static let largestPage = 1000

    let records: Records
    let scanner: Scanner
    let printer: PrintQueue

    private var store: Store { records.store }

    var routes: [Route] {
        [
            .post("/api/v1/upload", for: .uploader, .upload) { try upload($0) },
            .post("/api/v1/scan", for: .uploader) { try scan($0) },
            .post("/api/v1/report_json", for: .viewer) { try .json(stored($0).document) },
            .post("/api/v1/scorecard", for: .viewer) { try scorecard($0) },
            .get("/api/v1/scans", for: .viewer) { try list($0) },
            .post("/api/v1/search", for: .viewer) { try search($0) },
            .post("/api/v1/compare", for: .viewer) { try compare($0) },
            .post("/api/v1/delete_scan", for: .admin) { try delete($0) },
            .post("/api/v1/download_pdf", for: .viewer) { try pdf($0) },
        ]
    }

    private func upload(_ request: Request) throws -> Response {
        guard let file = request.file, let name = file.name else {
            throw Response.json(["error": ["file": "This field is required."]], status: 400)
        }
        guard file.size > 0 else {
            throw Response.json(["error": ["file": "The submitted file is empty."]], status: 400)
        }
        guard try file.mayBeApp else { throw Response.failure(400, "File format not Supported!") }
        let teams = try request.ownTeams() ?? .only([request.caller.teams.home])
        guard teams.names?.count == 1 else { throw Response.failure(422, "team must be one name.") }
        let label = name.substituting("\\", with: "/").fileName.precomposed.shortened(to: 255)
        let upload = Store.Upload(
            digests: try file.finish(), bytes: file.size, fileName: label.isEmpty ? "app.ipa" : label, team: teams.home)
        guard let scan = try store.add(upload, from: file.path, by: request.caller.actor) else {
            throw Response.failure(409, "A different file with the same MD5 is already stored.")
        }
        return .json([
            "analyzer": "static_analyzer_ios", "status": "success", "scan_type": "ipa", "hash": .string(scan.md5),
            "file_name": .string(scan.fileName), "sha256": .string(scan.sha256), "team": .string(scan.team),
        ])
    }

    private func scan(_ request: Request) throws -> Response {
        let hash = try request.required("hash")
        guard hash.isScanHash else { throw Response.failure(500, "Invalid Checksum") }
        let format = try request.choice("format", among: Format.allCases)
        guard let day = Timestamp(request["as_of"] ?? Timestamp.today.day) else {
            throw Response.failure(422, "as_of must be a date such as 2026-01-31.")
        }
        let order = Scanner.Order(
            profile: try request.choice("profile", among: Profile.allCases), asOf: day, policy: request["policy"],
            isForced: request["re_scan"] == "1")
        guard
            let (scan, report) = try store.scan(hash, for: request).flatMap({
                try scanner.scan($0, order, for: request.caller)
            })
        else {
            throw Response.failure(request.statusOfMissingScan(500), "The file is not uploaded/available")
        }
        return try format.map { try Response($0.render(report), in: $0) }
            ?? .json(MobSFReport(scan: scan, report: report).document)
    }

    private func scorecard(_ request: Request) throws -> Response {
        let missing = Response.json(["not_found": "Report not found or supported"], status: 404)
        return try .json(stored(request, missing: missing).scorecard)
    }

    private func list(_ request: Request) throws -> Response {
        guard let size = Int(request["page_size"] ?? "10").map({ min($0, Self.largestPage) }), size > 0 else {
            throw Response.failure(500, "That page size is not a positive integer")
        }
        guard let page = Int32(request["page"] ?? "1").map(Int.init) else {
            throw Response.failure(500, "That page number is not an integer")
        }
        guard page > 0 else { throw Response.failure(500, "That page number is less than 1") }
        let filter = try Store.Filter(
            teams: request.visibleTeams, query: request["query"]?.trimmed, bundleID: request["bundle_id"],
            terms: request.searchTerms(), takesOnlyLatestBuilds: request["latest"] == "1")
        let (scans, total) = try store.list(filter, skipping: (page - 1) * size, limit: size)
        guard page == 1 || !scans.isEmpty else { throw Response.failure(500, "That page contains no results") }
        let entries = try scans.map {
            try records.summarised($0).listEntry(matches: store.matches(of: filter.terms, in: $0))
        }
        return .json([
            "content": .array(entries), "count": .integer(total),
            "num_pages": .integer(max(1, (total + size - 1) / size)),
        ])
    }

    private func search(_ request: Request) throws -> Response {
        let query = try request.required("query").trimmed
        let filter = Store.Filter(teams: request.visibleTeams, query: query, needsReport: true)
        guard !query.isEmpty, let found = try store.list(filter, limit: 1).scans.first.flatMap(stored) else {
            if try store.scan(query, for: request) != nil { throw Self.reportNotFound }
            throw Response.failure(404, "You can search by MD5, app name, package name, or file name.")
        }
        return .json(found.document)
    }

    private func compare(_ request: Request) throws -> Response {
        let (first, second) = try (request.required("hash1"), request.required("hash2"))
        guard first.isScanHash, second.isScanHash else { throw Response.failure(500, "Invalid hashes") }
        guard first != second else { throw Response.failure(500, "Results with same hash cannot be compared") }
        guard let old = try stored(first, for: request), let new = try stored(second, for: request) else {
            throw Response.failure(request.statusOfMissingScan(500), "One of the two apps has not been scanned.")
        }
        return try Response(Format.json.render(ReleaseDiff(from: old.report, to: new.report)), in: .json)
    }

    private func delete(_ request: Request) throws -> Response {
        let hash = try request.required("hash")
        guard hash.isScanHash else { return .json(["deleted": "Invalid scan hash"]) }
        guard let scan = try store.scan(hash, for: request, toChange: true) else {
            return .json(["deleted": "Scan not found in Database"], status: request.statusOfMissingScan(200))
        }
        try store.delete(scan, by: request.caller.actor)
        return .json(["deleted": "yes"])
    }

    private func pdf(_ request: Request) throws -> Response {
        let report = try stored(request).report
        do {
            return Response(try printer.pdf(of: report), type: "application/pdf")
        } catch let error as ReadError {
            throw Response.json(["error": "Cannot Generate PDF", "err_details": .string(error.reason)], status: 500)
        }
    }

    private func stored(_ request: Request, missing: Response = reportNotFound) throws -> MobSFReport {
        let hash = try request.required("hash")
        guard hash.isScanHash else { throw Response.failure(500, "Invalid Hash") }
        guard let found = try stored(hash, for: request) else { throw missing }
        return found
    }

    private func stored(_ hash: String, for request: Request) throws -> MobSFReport? {
        try store.scan(hash, for: request).flatMap(stored)
    }

    private func stored(_ scan: Scan) throws -> MobSFReport? {
        try records.report(of: scan).map { MobSFReport(scan: scan, report: $0) }
    }
}

extension Request {
    /// MobSF's own, for a caller who sees all scans. To any other, a scan of another team and one that does not exist
    /// are alike, and are 404.
    fileprivate func statusOfMissingScan(_ status: Int) -> Int { caller.teams.names == nil ? status : 404 }

    fileprivate func searchTerms() throws -> [SearchTerm] {
        let version = self["version"]?.trimmed
        guard version == nil || self["component"] != nil else {
            throw Response.failure(422, "version needs component.")
        }
        return SearchTerm.Kind.allCases.compactMap { kind in
            self[kind.rawValue].map {
                SearchTerm(
                    kind: kind, name: $0.trimmed.shortened(to: 1000), version: kind == .component ? version : nil)
            }
        }
    }
}

extension Scan {
    fileprivate func listEntry(matches: [String]) -> JSONValue {
        let facts: [String: JSONValue] = [
            "bytes": .integer(bytes), "scanned_at": .nullable(scannedAt?.description), "matches": .strings(matches),
        ]
        let texts: [String: String?] = [
            "ANALYZER": "static_analyzer_ios", "SCAN_TYPE": "ipa", "FILE_NAME": fileName, "APP_NAME": appName,
            "PACKAGE_NAME": bundleID, "VERSION_NAME": version, "MD5": md5, "TIMESTAMP": uploadedAt.withMilliseconds,
            "SCAN_LOGS": "[]",
        ]
        return .object(texts: texts, ["ipascan": .object(standing.merging(facts) { $1 })])
    }
}
