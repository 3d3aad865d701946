import Bytes
import CommandSupport
import Cryptography
import Platform
import Scanning
import Text
import Time

/// Who may use the server: whoever sends the key, and browsers that have signed in with it.
final class Access: Sendable {
    static let refusal = Response.failure(401, "You are unauthorized to make this request.")
    private static let cookieName = "ipascan_session"
    private static let sessionSeconds = 12 * 3600
    private static let mostSessions = 10_000

    private let key: String
    private let password: Password
    private let usesTLS: Bool
    /// When each ends, by the digest of its token.
    private let sessions = Monitor([[UInt8]: Int]())

    init(key: String, usesTLS: Bool) { (self.key, password, self.usesTLS) = (key, Password(key), usesTLS) }

    /// The key in the data folder, which is made on the first start.
    static func storedKey(in store: Store) throws -> String {
        let path = store.folder + "/api-key"
        return try concerning(path) {
            if FileStatus(of: path) == nil {
                let draft = store.scratchPath()
                let file = try File(creating: draft)
                try file.write(Password.randomText() + "\n")
                try file.synchronize()
                try File.moveDurably(from: draft, to: path)
            }
            let key = try Disk.text(at: path).trimmed
            guard !key.isEmpty else { throw UsageError("\(path) is empty; delete it to have a new key made") }
            Console.tell("the key is in \(path)")
            return key
        }
    }

    func hasKey(_ request: Request) -> Bool {
        let authorization = request.headers["authorization"]
        return [request.headers["x-mobsf-api-key"], authorization, authorization?.removing(prefix: "Bearer ")]
            .contains { $0.map { password.matches($0.trimmed) } == true }
    }

    func isSignedIn(_ request: Request) -> Bool {
        guard let session = Self.session(of: request) else { return false }
        return sessions.update { $0[session] ?? .min > Service.now.secondsSince1970 }
    }

    func require(for request: Request) throws {
        if hasKey(request) { return }
        guard isSignedIn(request) else { throw Self.refusal }
        // Another site can make a browser send the cookie, but a header only with a consent that is never given.
        let isFromOwnPage =
            request.headers["x-requested-with"] == "ipascan"
            && request.headers["sec-fetch-site"] ?? "same-origin" == "same-origin"
        guard request.method != "POST" || isFromOwnPage else {
            throw Response.failure(403, "The request did not come from this server's pages.")
        }
    }

    func signIn(_ request: Request) throws -> Response {
        guard hasKey(request) else { throw Self.refusal }
        let (token, now) = (Password.randomText(), Service.now.secondsSince1970)
        sessions.update { sessions in
            sessions = sessions.filter { $0.value > now }
            if sessions.count >= Self.mostSessions, let oldest = sessions.min(by: { $0.value < $1.value }) {
                sessions[oldest.key] = nil
            }
            sessions[token.withView(Digest.sha256.hash)] = now + Self.sessionSeconds
        }
        return settingCookie(token, seconds: Self.sessionSeconds, for: request)
    }

    func signOut(_ request: Request) -> Response {
        if let session = Self.session(of: request) { sessions.update { $0[session] = nil } }
        return settingCookie("", seconds: 0, for: request)
    }

    func hidingKey(in text: String) -> String { text.substituting(key, with: "********") }

    private func settingCookie(_ token: String, seconds: Int, for request: Request) -> Response {
        let secure = usesTLS || request.headers["x-forwarded-proto"] == "https" ? "; Secure" : ""
        return Response(status: 204).with(
            "Set-Cookie", "\(Self.cookieName)=\(token); Max-Age=\(seconds); HttpOnly; SameSite=Lax" + secure)
    }

    private static func session(of request: Request) -> [UInt8]? {
        request.cookies[cookieName]?.withView(Digest.sha256.hash)
    }
}
