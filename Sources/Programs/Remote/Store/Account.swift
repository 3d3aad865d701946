import Platform
import Time

/// A person, or a named token.
struct Account: Sendable {
    enum Kind: String {
        case user, token
    }

    var id = 0
    let kind: Kind
    let name: String
    var role: Role
    var teams: Teams
    /// A password's Argon2 hash, or a token's SHA-256. Nil for a user who has only single sign-on.
    var secret: String?
    var createdAt = Service.now

    /// A token's number tells it from others of its name, and from a user.
    var actor: String { kind == .user ? name : "\(name) (token \(id))" }

    var caller: Caller { Caller(actor: actor, role: role, teams: teams, account: self) }
}

extension Account {
    fileprivate init(_ row: Database.Row) {
        self.init(
            id: row.integer("id") ?? 0, kind: row.text("kind").flatMap(Kind.init) ?? .token,
            name: row.text("name") ?? "", role: row.text("role").flatMap(Role.init) ?? .viewer,
            teams: Teams(row.text("teams") ?? ""), secret: row.text("secret"),
            createdAt: row.time("created_at") ?? Timestamp(secondsSince1970: 0))
    }
}

extension Store {
    func accounts(_ kind: Account.Kind) throws -> [Account] { try accounts(where: "kind = ?", kind.rawValue) }

    func account(id: Int) throws -> Account? { try accounts(where: "id = ?", id).first }

    func user(named name: String) throws -> Account? { try accounts(where: "kind = 'user' AND name = ?", name).first }

    func token(digest: String) throws -> Account? { try accounts(where: "kind = 'token' AND secret = ?", digest).first }

    /// - Returns: It, with its id.
    func add(_ account: Account, by actor: String) throws -> Account {
        try write { database in
            var added = account
            added.id = try database.insert(
                into: "accounts",
                [
                    "kind": account.kind.rawValue, "name": account.name, "role": account.role.rawValue,
                    "teams": account.teams.description, "secret": account.secret, "created_at": account.createdAt,
                ])
            try database.audit(account.kind == .user ? .createUser : .createToken, by: actor, on: added)
            return added
        }
    }

    /// Writes only what is given, so that two changes at once do not undo each other.
    func change(_ user: Account, role: Role? = nil, teams: Teams? = nil, secret: String?, by actor: String) throws {
        let sql = """
            UPDATE accounts SET role = coalesce(?, role), teams = coalesce(?, teams), secret = coalesce(?, secret)
            WHERE id = ? RETURNING *
            """
        try write { database in
            for changed in try database.rows(sql, [role?.rawValue, teams?.description, secret, user.id], Account.init) {
                try database.audit(.changeUser, by: actor, on: changed, secret == nil ? "" : ", with a new password")
            }
        }
    }

    func delete(_ account: Account, by actor: String) throws {
        try write { database in
            try database.run("DELETE FROM accounts WHERE id = ?", [account.id])
            try database.audit(account.kind == .user ? .deleteUser : .revokeToken, by: actor, on: account)
        }
    }

    private func accounts(where condition: String, _ value: any SQLValue) throws -> [Account] {
        try read { try $0.rows("SELECT * FROM accounts WHERE \(condition) ORDER BY name, id", [value], Account.init) }
    }
}

extension Database {
    fileprivate func audit(_ action: AuditEntry.Action, by actor: String, on account: Account, _ more: String = "")
        throws
    {
        try audit(
            action, by: actor, team: account.teams.description, subject: account.actor, account.role.rawValue + more)
    }
}
