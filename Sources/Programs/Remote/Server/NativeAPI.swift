import Bytes
import Renderers
import Report

/// The routes that MobSF does not have.
struct NativeAPI {
    let store: Store

    var routes: [Route] {
        [
            .get("/health", .open) { _ in
                _ = try store.scan("")
                return .json(["status": "ok"])
            },
            .get("/openapi.json", .open) { _ in Response(PackageResources.openapi_json, type: "application/json") },
            .get("/api/v1/report") { try report($0, defaultFormat: .json) },
            .get("/api/v1/diff") { try diff($0, defaultFormat: .json) },
        ]
    }

    func report(_ request: Request, defaultFormat: Format) throws -> Response {
        let format = try request.choice("format", among: Format.allCases) ?? defaultFormat
        return try Response(format.render(storedReport(request.required("hash"))), in: format)
    }

    func diff(_ request: Request, defaultFormat: Format) throws -> Response {
        let format = try request.choice("format", among: Format.forDiffs) ?? defaultFormat
        let (old, new) = try (request.required("old"), request.required("new"))
        return try Response(format.render(ReleaseDiff(from: storedReport(old), to: storedReport(new))), in: format)
    }

    private func storedReport(_ hash: String) throws -> Report {
        guard let report = try store.scan(hash).flatMap({ try store.report(of: $0) }) else {
            throw Response.failure(404, "There is no report with this hash. It may have been deleted.")
        }
        return report
    }
}

extension Request {
    func required(_ name: String) throws -> String {
        guard let value = fields[name] else { throw Response.failure(422, "Missing Parameters") }
        return value
    }

    func choice<Choice: RawRepresentable<String>>(_ name: String, among choices: [Choice]) throws -> Choice? {
        guard let word = self[name] else { return nil }
        guard let choice = choices.first(where: { $0.rawValue == word }) else {
            throw Response.failure(422, "\(name) must be one of \(choices.map(\.rawValue).joined(separator: ", ")).")
        }
        return choice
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
