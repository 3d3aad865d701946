import Cryptography
import Platform
import Time

/// The browsers that have signed in. They are kept in memory, so a restart ends them all.
final class Sessions: Sendable {
    struct Session {
        /// As it was at the sign-in. Nil for the server's key.
        let account: Account?
        let end: Int
    }

    private static let cookieName = "ipascan_session"
    private static let seconds = 12 * 3600
    private static let mostSessions = 10_000

    private let usesTLS: Bool
    /// By the digest of the cookie.
    private let sessions = Monitor([String: Session]())

    init(usesTLS: Bool) { self.usesTLS = usesTLS }

    func session(of request: Request) -> Session? {
        guard let digest = request.cookies[Self.cookieName]?.sha256 else { return nil }
        return sessions.update { $0[digest] }.flatMap { $0.end > Service.now.secondsSince1970 ? $0 : nil }
    }

    func begin(for account: Account?, answering request: Request) -> Response {
        let (cookie, now) = (Password.randomText(), Service.now.secondsSince1970)
        sessions.update { sessions in
            sessions = sessions.filter { $0.value.end > now }
            if sessions.count >= Self.mostSessions, let oldest = sessions.min(by: { $0.value.end < $1.value.end }) {
                sessions[oldest.key] = nil
            }
            sessions[cookie.sha256] = Session(account: account, end: now + Self.seconds)
        }
        return setting(cookie, seconds: Self.seconds, for: request)
    }

    func end(_ request: Request) -> Response {
        if let cookie = request.cookies[Self.cookieName] { sessions.update { $0[cookie.sha256] = nil } }
        return setting("", seconds: 0, for: request)
    }

    private func setting(_ cookie: String, seconds: Int, for request: Request) -> Response {
        let secure = usesTLS || request.headers["x-forwarded-proto"] == "https" ? "; Secure" : ""
        return Response(status: 204).with(
            "Set-Cookie", "\(Self.cookieName)=\(cookie); Max-Age=\(seconds); HttpOnly; SameSite=Lax" + secure)
    }
}
