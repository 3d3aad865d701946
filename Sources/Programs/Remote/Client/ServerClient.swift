import Bytes
import CommandSupport
import Platform
import Renderers
import Report
import Scanning
import Text

/// Speaks to one server. A file is stored by its digest and a scan by its options, so both are safe to repeat.
struct ServerClient {
    /// No further input would fare better.
    struct Unreachable: Error, CustomStringConvertible {
        let description: String
    }

    private struct Receipt: Decodable {
        let sha256: String
    }

    private static let passingStatuses = [408, 429, 502, 503, 504]
    private static let uploadPatience = 300
    /// The server is silent while a scan waits and runs.
    private static let scanPatience = 3600

    private let url: String
    /// Without a user and password.
    private let shownURL: String
    private let key: String
    private let authorities: String?
    private let retries: Int

    init(_ arguments: Arguments) throws {
        guard let given = arguments[.server] else { throw UsageError("upload needs --server URL") }
        guard let scheme = ["http://", "https://"].first(where: given.asciiLowercased.begins(with:)),
            let authority = String(given.dropFirst(scheme.count)).pathComponents.first
        else { throw UsageError("--server takes a URL that begins with http:// or https://") }
        guard let key = try Environment.apiKey else {
            throw UsageError("upload needs the server's key in \(Environment.keyVariable)")
        }
        url = given.removing(suffix: "/") ?? given
        shownURL = url.substituting(authority, with: authority.pieces(separatedBy: "@").last ?? "")
        self.key = key
        _ = try arguments.contents(.authorities)
        authorities = arguments[.authorities]
        retries = try arguments.number(.retries, in: 0...1000) ?? 5
    }

    /// `fields` are those of the route `scan`.
    func audit(_ parcel: Parcel, fields: [String: String]) throws -> (report: Report, link: String) {
        let receipt = try post("upload", patience: Self.uploadPatience) { transfer in
            let progress = UploadProgress(of: parcel)
            transfer.add(parcel, onProgress: progress.show)
        }
        if receipt.status == 400, parcel.size == 0 || receipt.message == "File format not Supported!" {
            throw ReadError(.notAnApp, parcel.diagnosis)
        }
        let hash = try decode(Receipt.self, from: receipt).sha256
        let result = try post("scan", patience: Self.scanPatience) { transfer in
            for (name, value) in fields.merging(["hash": hash, "format": "json"], uniquingKeysWith: { $1 }) {
                transfer.add(field: name, value)
            }
        }
        var report = try decode(Report.self, from: result)
        guard report.schemaVersion <= Report.currentSchemaVersion else {
            throw Unreachable(description: "the server writes a newer kind of report; use a newer ipascan")
        }
        report.input.name = parcel.name
        return (report, "\(shownURL)/report?hash=\(hash)")
    }

    private func post(_ route: String, patience: Int, _ fill: (Transfer) -> Void) throws -> Transfer.Reply {
        var attempt = 0
        while true {
            var (problem, isTransient, pause) = ("", true, 1 << min(attempt, 5))
            do {
                let transfer = Transfer(url: "\(url)/api/v1/\(route)", key: key, authorities: authorities)
                fill(transfer)
                let reply = try transfer.post(patience: patience)
                guard Self.passingStatuses.contains(reply.status) else { return reply }
                (problem, pause) = (reply.message, max(pause, min(reply.retryAfter, 300)))
            } catch let failure as Transfer.Failure {
                (problem, isTransient) = (failure.reason, failure.isTransient)
            }
            guard isTransient, attempt < retries else { throw Unreachable(description: "\(shownURL): \(problem)") }
            attempt += 1
            Console.tell("\(shownURL): \(problem) (retry \(attempt) of \(retries) in \(pause) s)")
            // Clients that were refused together should not return together.
            Service.pause(milliseconds: pause * 1000 + .random(in: 0..<500))
        }
    }

    private func decode<Value: Decodable>(_ type: Value.Type, from reply: Transfer.Reply) throws -> Value {
        switch reply.status {
        case 200:
            if let value = try? JSON.decode(type, from: reply.body) { return value }
            throw Unreachable(description: "\(shownURL) does not answer as an ipascan server does")
        case 401: throw UsageError("\(shownURL) refuses the key in \(Environment.keyVariable)")
        case 403: throw UsageError("\(shownURL) refuses the key in \(Environment.keyVariable): \(reply.message)")
        case 300..<400: throw UsageError("\(shownURL) redirects elsewhere; give --server the final address")
        case 404, 405: throw UsageError("there is no ipascan server at \(shownURL)")
        case 422: throw UsageError(reply.message)
        default: throw ReadError(.system, reply.message)
        }
    }
}

extension Transfer.Reply {
    fileprivate var message: String {
        let error = (try? JSON.decode(JSONValue.self, from: body))?.members.first { $0.key == "error" }
        return error?.value.summary.shortened(to: 1000) ?? "the server answered with status \(status)"
    }
}

/// One line that changes on a terminal, and a line every few seconds in a log.
private final class UploadProgress {
    private let name: String
    private let size: Int
    private let isLive = File.standardError.isTerminal
    private var lastShown = Environment.monotonicMilliseconds

    init(of parcel: Parcel) {
        (name, size) = (parcel.name.inert, parcel.size)
        if !isLive { Console.tell("\(name): uploading \(size.byteSize)") }
    }

    deinit { replaceLine(with: "") }

    func show(_ sent: Int) {
        let now = Environment.monotonicMilliseconds
        let state = "\(sent * 100 / max(size, 1))% of \(size.byteSize)"
        if sent == size { return replaceLine(with: "") }
        guard now - lastShown >= (isLive ? 100 : 10_000) else { return }
        lastShown = now
        if isLive {
            replaceLine(with: "\(name.shortened(to: 40)): \(state)")
        } else {
            Console.tell("\(name): \(state)")
        }
    }

    private func replaceLine(with text: String) {
        if isLive { try? File.standardError.write("\r\u{1b}[K" + text) }
    }
}
