import Platform
import Time

/// Who changed what, and when. Entries are only ever added.
struct AuditEntry {
    enum Action: String {
        case upload, scan, delete, triage, policy
        case createToken = "create-token"
        case revokeToken = "revoke-token"
        case createUser = "create-user"
        case changeUser = "change-user"
        case deleteUser = "delete-user"
        case signIn = "sign-in"
    }

    /// The actor of what nobody asked for.
    static let server = "(server)"

    let id: Int
    let time: Timestamp?
    let actor: String
    let action: String
    let team: String?
    let subject: String
    let detail: String
}

extension Database {
    /// To be called in the transaction that makes the change.
    func audit(_ action: AuditEntry.Action, by actor: String, team: String?, subject: String, _ detail: String) throws {
        try insert(
            into: "audit",
            [
                "time": Service.now, "actor": actor, "action": action.rawValue, "team": team, "subject": subject,
                "detail": detail,
            ])
    }

    func audit(_ action: AuditEntry.Action, by actor: String, on scan: Scan, _ detail: String) throws {
        try audit(action, by: actor, team: scan.team, subject: scan.sha256, detail)
    }
}

extension Store {
    /// The newest comes first.
    func auditTrail(of teams: Teams, before id: Int, limit: Int) throws -> [AuditEntry] {
        var condition = teams.condition
        condition.add("id < ?", [id])
        let sql = "SELECT * FROM audit WHERE \(condition.sql) ORDER BY id DESC LIMIT ?"
        return try read { database in
            try database.rows(sql, condition.values + [limit]) { row in
                AuditEntry(
                    id: row.integer("id") ?? 0, time: row.time("time"), actor: row.text("actor") ?? "",
                    action: row.text("action") ?? "", team: row.text("team"), subject: row.text("subject") ?? "",
                    detail: row.text("detail") ?? "")
            }
        }
    }
}
