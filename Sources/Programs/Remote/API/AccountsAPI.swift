import Cryptography
import Report
import Text
import Time

/// Users, tokens and the audit trail. An administrator reaches only the accounts whose teams are all theirs.
struct AccountsAPI {
    private static let passwordLengths = 12...1000

    let store: Store
    let access: Access

    var routes: [Route] {
        [
            .get("/api/v1/me", for: .viewer) { me($0) },
            .post("/api/v1/password", for: .viewer) { try changePassword($0) },
            .get("/api/v1/tokens", for: .admin) { try .json(["tokens": .array(accounts(.token, $0).map(\.json))]) },
            .post("/api/v1/tokens", for: .admin) { try createToken($0) },
            .post("/api/v1/revoke_token", for: .admin) { try revokeToken($0) },
            .get("/api/v1/users", for: .admin) { try .json(["users": .array(accounts(.user, $0).map(\.json))]) },
            .post("/api/v1/users", for: .admin) { try saveUser($0) },
            .post("/api/v1/delete_user", for: .admin) { try deleteUser($0) },
            .get("/api/v1/audit", for: .admin) { try auditTrail($0) },
        ]
    }

    private func me(_ request: Request) -> Response {
        let caller = request.caller
        return .json([
            "name": .string(caller.account?.name ?? "API key"), "role": .string(caller.role.rawValue),
            "team": .string(caller.teams.description),
            "has_password": .boolean(caller.account?.kind == .user && caller.account?.secret != nil),
            "single_sign_on": .boolean(access.isSingleSignOn(request)),
        ])
    }

    private func accounts(_ kind: Account.Kind, _ request: Request) throws -> [Account] {
        try store.accounts(kind).filter { request.caller.teams.covers($0.teams) }
    }

    /// Without `team`, an administrator gets all the caller's teams, and any other role the first of them.
    private func newAccount(_ kind: Account.Kind, secret: String?, _ request: Request) throws -> Account {
        guard let role = try request.choice("role", among: Role.allCases) else {
            throw Response.failure(422, "Missing Parameters")
        }
        let own = request.caller.teams
        let teams = try request.ownTeams() ?? (role == .admin ? own : .only([own.home]))
        let account = Account(kind: kind, name: try request.accountName(), role: role, teams: teams, secret: secret)
        return try store.add(account, by: request.caller.actor)
    }

    private func createToken(_ request: Request) throws -> Response {
        let token = Access.tokenPrefix + Password.randomText()
        let account = try newAccount(.token, secret: token.sha256, request)
        return .json(.object(account.facts.merging(["token": .string(token)]) { $1 }))
    }

    private func revokeToken(_ request: Request) throws -> Response {
        let id = try request.number("id")
        let name = id == nil ? try request.accountName() : nil
        let tokens = try accounts(.token, request).filter { $0.id == id || $0.name == name }
        guard let token = tokens.first else { throw Response.failure(404, "There is no such token.") }
        guard tokens.count == 1 else { throw Response.failure(409, "Several tokens have this name. Give the id.") }
        try store.delete(token, by: request.caller.actor)
        return .json(token.json)
    }

    /// Makes a user, or changes what is given of one.
    private func saveUser(_ request: Request) throws -> Response {
        let secret = try request["password"].map(hash)
        guard let user = try store.user(named: request.accountName()) else {
            return try .json(newAccount(.user, secret: secret, request).json)
        }
        guard request.caller.teams.covers(user.teams) else {
            throw Response.failure(409, "A user of another team has this name.")
        }
        try store.change(
            user, role: request.choice("role", among: Role.allCases), teams: request.ownTeams(), secret: secret,
            by: request.caller.actor)
        return try .json((store.account(id: user.id) ?? user).json)
    }

    private func deleteUser(_ request: Request) throws -> Response {
        guard let user = try store.user(named: request.accountName()), request.caller.teams.covers(user.teams) else {
            throw Response.failure(404, "There is no such user.")
        }
        try store.delete(user, by: request.caller.actor)
        return .json(user.json)
    }

    /// Ends the user's other sessions.
    private func changePassword(_ request: Request) throws -> Response {
        let (current, password) = try (request.required("current"), request.required("password"))
        guard let account = request.caller.account, account.kind == .user else {
            throw Response.failure(422, "Only a user has a password.")
        }
        guard var user = try access.user(named: account.name, password: current, from: request) else {
            throw Response.failure(422, "That is not your current password.")
        }
        user.secret = try hash(password)
        try store.change(user, secret: user.secret, by: request.caller.actor)
        return access.sessions.begin(for: user, answering: request)
    }

    private func hash(_ password: String) throws -> String {
        let lengths = Self.passwordLengths
        guard lengths.contains(password.count) else {
            throw Response.failure(
                422, "A password must have \(lengths.lowerBound) to \(lengths.upperBound) characters.")
        }
        return try PasswordHash.make(password.precomposed)
    }

    private func auditTrail(_ request: Request) throws -> Response {
        let entries = try store.auditTrail(
            of: request.visibleTeams, before: request.number("before") ?? .max,
            limit: request.number("limit", in: 1...1000) ?? 200)
        return .json(["entries": .array(entries.map(\.json))])
    }
}

extension Account {
    fileprivate var facts: [String: JSONValue] {
        [
            "id": .integer(id), "name": .string(name), "role": .string(role.rawValue),
            "team": .string(teams.description), "created_at": .string(createdAt.description),
        ]
    }

    fileprivate var json: JSONValue {
        .object(facts.merging(kind == .user ? ["has_password": .boolean(secret != nil)] : [:]) { $1 })
    }
}

extension AuditEntry {
    fileprivate var json: JSONValue {
        [
            "id": .integer(id), "time": .nullable(time?.description), "actor": .string(actor),
            "action": .string(action), "team": .nullable(team), "subject": .string(subject), "detail": .string(detail),
        ]
    }
}
