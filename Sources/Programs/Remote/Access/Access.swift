import Bytes
import CommandSupport
import Cryptography
import Platform
import Scanning
import Text

/// Tells who has sent a request: by a key or a token, by a session's cookie, or by a trusted proxy's word.
final class Access: Sendable {
    static let refusal = Response.failure(401, "You are unauthorized to make this request.")
    static let keyFile = "/api-key"
    static let tokenPrefix = "ipascan_"
    /// A key of this length is taken to be beyond guessing, like a token. Others' wrong guesses never lock it out.
    static let safeKeyLength = 32

    let sessions: Sessions
    private let store: Store
    private let key: String
    private let password: Password
    private let proxies: TrustedProxies
    private let keysByOrigin = Throttle(allowance: 10)
    private let passwordsByName = Throttle(allowance: 10)
    private let passwordsByOrigin = Throttle(allowance: 50)

    init(key: String, store: Store, proxies: TrustedProxies, usesTLS: Bool) {
        self.key = key
        self.store = store
        self.proxies = proxies
        password = Password(key)
        sessions = Sessions(usesTLS: usesTLS)
    }

    /// The key in the data folder, which is made on the first start.
    static func storedKey(in store: Store) throws -> String {
        let path = store.folder + keyFile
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

    /// Throws a `Response` for a stranger.
    func caller(of request: Request) throws -> Caller {
        var refusal = Self.refusal
        do {
            if let caller = try keyHolder(of: request) { return caller }
        } catch let throttled as Response {
            // A proxy may add a token of its own to the requests of those who have signed in.
            refusal = throttled
        }
        guard let caller = try proxiedUser(of: request) ?? sessionHolder(of: request) else { throw refusal }
        if request.method == "POST" { try requireOwnPage(request) }
        return caller
    }

    /// With the fields `name` and `password`, or with a key or a token in its header.
    func signIn(_ request: Request) throws -> Response {
        var caller = try keyHolder(of: request)
        if let name = request["name"]?.trimmed.precomposed {
            try requireOwnPage(request)
            caller = try user(named: name, password: request["password"] ?? "", from: request)?.caller
        }
        guard let caller else { throw Self.refusal }
        // On a full disk, an administrator must still get in to delete something.
        try? store.write {
            try $0.audit(.signIn, by: caller.actor, team: caller.teams.description, subject: caller.actor, request.peer)
        }
        return sessions.begin(for: caller.account, answering: request)
    }

    /// Nil if the name or the password is wrong.
    func user(named name: String, password: String, from request: Request) throws -> Account? {
        let (attempt, origin) = (Password.randomText(), proxies.origin(of: request))
        try passwordsByOrigin.admit(attempt, by: origin)
        try passwordsByName.admit(attempt, by: name.sha256)
        let user = try store.user(named: name)
        guard try PasswordHash.verify(password.precomposed, against: user?.secret) else { return nil }
        passwordsByOrigin.withdraw(attempt, by: origin)
        passwordsByName.withdraw(attempt, by: name.sha256)
        return user
    }

    func isSingleSignOn(_ request: Request) -> Bool { proxies.user(of: request) != nil }

    func hidingKeys(in text: String) -> String {
        let pieces = text.substituting(key, with: "********").split(separator: "/", omittingEmptySubsequences: false)
        return pieces.map { String($0).includes(Self.tokenPrefix) ? "********" : $0 }.joined(separator: "/")
    }

    private func keyHolder(of request: Request) throws -> Caller? {
        let authorization = request.headers["authorization"]
        let offers = [request.headers["x-mobsf-api-key"], authorization?.removing(prefix: "Bearer ") ?? authorization]
            .compactMap { $0?.trimmed }
            // A proxy's own password may come along with every request.
            .filter { !$0.isEmpty && !$0.begins(with: "Basic ") }
        for offer in offers {
            if let token = try store.token(digest: offer.sha256) { return token.caller }
            if key.utf8.count >= Self.safeKeyLength, password.matches(offer) { return .keyHolder }
        }
        let origin = proxies.origin(of: request)
        for offer in offers {
            try keysByOrigin.admit(offer.sha256, by: origin)
            guard password.matches(offer) else { continue }
            keysByOrigin.withdraw(offer.sha256, by: origin)
            return .keyHolder
        }
        return nil
    }

    private func proxiedUser(of request: Request) throws -> Caller? {
        guard let name = proxies.user(of: request) else { return nil }
        guard let user = try store.user(named: name) else {
            throw Response.failure(403, "\(name.shortened(to: 100)) has no account here. Ask an administrator for one.")
        }
        return user.caller
    }

    /// A session ends with its account or its password, and follows a change of role or team at once.
    private func sessionHolder(of request: Request) throws -> Caller? {
        guard let session = sessions.session(of: request) else { return nil }
        guard let then = session.account else { return .keyHolder }
        return try store.account(id: then.id).flatMap { $0.secret == then.secret ? $0.caller : nil }
    }

    /// Another site can make a browser send its cookies, but a header only with a consent that is never given.
    private func requireOwnPage(_ request: Request) throws {
        guard request.headers["x-requested-with"] == "ipascan",
            request.headers["sec-fetch-site"] ?? "same-origin" == "same-origin"
        else { throw Response.failure(403, "The request did not come from this server's pages.") }
    }
}
