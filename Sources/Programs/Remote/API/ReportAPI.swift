import Bytes
import Renderers
import Report

/// Reports and comparisons in ipascan's own formats.
struct ReportAPI {
    /// Other than under the policy and the triage.
    enum View: String, CaseIterable {
        case found
        /// As found, before the last scan that changed the findings.
        case earlier
    }

    static let missing = Response.failure(404, "There is no report with this hash. It may have been deleted.")

    let records: Records
    let printer: PrintQueue

    private var store: Store { records.store }

    var routes: [Route] {
        [
            .get("/health", for: nil) { _ in
                _ = try store.scans("", of: .all)
                return .json(["status": "ok"])
            },
            .get("/openapi.json", for: nil) { _ in Response(PackageResources.openapi_json, type: "application/json") },
            .get("/api/v1/report", for: .viewer) { request in
                let format = try request.choice("format", among: Format.allCases) ?? .json
                return try Response(format.render(report(request).report), in: format)
            },
            .get("/api/v1/pdf", for: .viewer) {
                try Response(printer.pdf(of: report($0).report), type: "application/pdf")
            },
            .get("/api/v1/diff", for: .viewer) { try respond(to: $0, with: diff) },
            .get("/api/v1/changes", for: .viewer) { try respond(to: $0, with: changes) },
        ]
    }

    func report(_ request: Request, markingNewPlaces: Bool = false) throws -> (scan: Scan, report: Report) {
        let view = try request.choice("view", among: View.allCases)
        return try report(request.required("hash"), view: view, markingNewPlaces: markingNewPlaces, for: request)
    }

    func diff(_ request: Request) throws -> (scan: Scan, diff: ReleaseDiff) {
        let (oldHash, newHash) = try (request.required("old"), request.required("new"))
        let (old, new) = try (report(oldHash, view: nil, for: request), report(newHash, view: nil, for: request))
        return (new.scan, ReleaseDiff(from: old.report, to: new.report))
    }

    /// What scanning the same file again has changed.
    func changes(_ request: Request) throws -> (scan: Scan, diff: ReleaseDiff) {
        let hash = try request.required("hash")
        let (old, new) = try (report(hash, view: .earlier, for: request), report(hash, view: .found, for: request))
        return (new.scan, ReleaseDiff(from: old.report, to: new.report))
    }

    private func respond(to request: Request, with compare: (Request) throws -> (scan: Scan, diff: ReleaseDiff)) throws
        -> Response
    {
        let format = try request.choice("format", among: Format.forDiffs) ?? .json
        return try Response(format.render(compare(request).diff), in: format)
    }

    private func report(_ hash: String, view: View?, markingNewPlaces: Bool = false, for request: Request) throws -> (
        scan: Scan, report: Report
    ) {
        guard let scan = try store.scan(hash, for: request), scan.reportID != nil else { throw Self.missing }
        let report =
            switch view {
            case nil: try records.report(of: scan, markingNewPlaces: markingNewPlaces)
            case .found: try store.report(of: scan)
            case .earlier: try store.earlierReport(of: scan)
            }
        guard let report else {
            throw view == .earlier ? .failure(404, "No later scan has changed this file's findings.") : Self.missing
        }
        return (scan, report)
    }
}

extension Response {
    init(_ text: String, in format: Format) {
        let type =
            switch format {
            case .terminal: "text/plain"
            case .html: "text/html"
            case .markdown: "text/markdown"
            case .junit: "application/xml"
            case .json, .sarif, .gitlab, .cyclonedx: "application/json"
            }
        self.init(Array(text.utf8), type: type + "; charset=utf-8")
        // A report carries the policy for its own style and script, but this part works only in a header.
        if format == .html { headers["Content-Security-Policy"] = "frame-ancestors 'none'" }
    }
}
