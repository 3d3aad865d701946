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

    let store: Store
    let scanner: Scanner
    let printer: PrintQueue

    var routes: [Route] {
        [
            .post("/api/v1/upload", .upload) { try upload($0) },
            .post("/api/v1/scan") { try scan($0) },
            .post("/api/v1/report_json") { try .json(stored($0).document) },
            .post("/api/v1/scorecard") { try scorecard($0) },
            .get("/api/v1/scans") { try list($0) },
            .post("/api/v1/search") { try search($0) },
            .post("/api/v1/compare") { try compare($0) },
            .post("/api/v1/delete_scan") { try delete($0) },
            .post("/api/v1/download_pdf") { try pdf($0) },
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
        let digests = try file.finish()
        let label = name.substituting("\\", with: "/").fileName.precomposed.shortened(to: 255)
        let upload = Scan(
            sha256: digests.sha256, md5: digests.md5, sha1: digests.sha1, bytes: file.size,
            fileName: label.isEmpty ? "app.ipa" : label, uploadedAt: Service.now)
        guard let scan = try store.add(upload, from: file.path) else {
            throw Response.failure(409, "A different file with the same MD5 is already stored.")
        }
        return .json([
            "analyzer": "static_analyzer_ios", "status": "success", "scan_type": "ipa", "hash": .string(scan.md5),
            "file_name": .string(scan.fileName), "sha256": .string(scan.sha256),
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
        guard let (scan, report) = try scanner.scan(hash, order) else {
            throw Response.failure(500, "The file is not uploaded/available")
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
        let filter = Store.Filter(query: request["query"]?.trimmed, bundleID: request["bundle_id"])
        let (scans, total) = try store.list(filter, skipping: (page - 1) * size, limit: size)
        guard page == 1 || !scans.isEmpty else { throw Response.failure(500, "That page contains no results") }
        return .json([
            "content": .array(scans.map(\.listEntry)), "count": .integer(total),
            "num_pages": .integer(max(1, (total + size - 1) / size)),
        ])
    }

    private func search(_ request: Request) throws -> Response {
        let query = try request.required("query").trimmed
        guard !query.isEmpty, let scan = try store.list(.init(query: query, needsReport: true), limit: 1).scans.first,
            let found = try stored(scan.sha256)
        else {
            if try store.scan(query) != nil { throw Self.reportNotFound }
            throw Response.failure(404, "You can search by MD5, app name, package name, or file name.")
        }
        return .json(found.document)
    }

    private func compare(_ request: Request) throws -> Response {
        let (first, second) = try (request.required("hash1"), request.required("hash2"))
        guard first.isScanHash, second.isScanHash else { throw Response.failure(500, "Invalid hashes") }
        guard first != second else { throw Response.failure(500, "Results with same hash cannot be compared") }
        guard let old = try stored(first), let new = try stored(second) else {
            throw Response.failure(500, "One of the two apps has not been scanned.")
        }
        return try Response(Format.json.render(ReleaseDiff(from: old.report, to: new.report)), in: .json)
    }

    private func delete(_ request: Request) throws -> Response {
        let hash = try request.required("hash")
        guard hash.isScanHash else { return .json(["deleted": "Invalid scan hash"]) }
        return .json(["deleted": try store.delete(hash) ? "yes" : "Scan not found in Database"])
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
        guard let found = try stored(hash) else { throw missing }
        return found
    }

    private func stored(_ hash: String) throws -> MobSFReport? {
        guard let scan = try store.scan(hash), let report = try store.report(of: scan) else { return nil }
        return MobSFReport(scan: scan, report: report)
    }
}

extension Scan {
    fileprivate var listEntry: JSONValue {
        let own: [String: JSONValue] = [
            "sha256": .string(sha256), "bytes": .integer(bytes), "scanned_at": .nullable(scannedAt?.description),
            "build": .nullable(build), "score": score.map(JSONValue.integer) ?? .null, "grade": .nullable(grade),
            "provisional": .boolean(isProvisional), "tally": .nullable(tally), "error": .nullable(problem),
        ]
        let texts: [String: String?] = [
            "ANALYZER": "static_analyzer_ios", "SCAN_TYPE": "ipa", "FILE_NAME": fileName, "APP_NAME": appName,
            "PACKAGE_NAME": bundleID, "VERSION_NAME": version, "MD5": md5, "TIMESTAMP": uploadedAt.withMilliseconds,
            "SCAN_LOGS": "[]",
        ]
        return .object(texts: texts, ["ipascan": .object(own)])
    }
}
