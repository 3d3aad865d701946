import Report
import Time

/// What a reviewer decided about a place. It is never edited: a later decision replaces it.
struct Decision: Sendable {
    enum State: String, CaseIterable {
        case confirmed
        case falsePositive = "false-positive"
        case accepted
        /// Withdraws the decision before it.
        case open

        var suppresses: Bool { self == .falsePositive || self == .accepted }
    }

    let subject: PlaceGroup
    let state: State
    let note: String
    let author: String
    let time: Timestamp
    /// The last day on which it holds.
    let expires: Timestamp?
}

/// The places of a report that have one name, and so cannot be told apart from one build to the next.
struct PlaceGroup: Sendable {
    let fingerprint: String
    let identity: String?
    let rule: String
    let path: String
    var severity: Severity
    var count: Int

    var name: String { identity ?? fingerprint }
}

extension Store {
    /// A decision reaches the build that it was made on, those uploaded after it, and those of a later release.
    private static let reach = "(scans.id >= decisions.scan OR scans.release_key > decisions.release_key)"

    /// Those that reach the scan, the oldest first.
    func decisions(for scan: Scan) throws -> [Decision] {
        let sql = """
            SELECT decisions.* FROM scans JOIN decisions USING (team, app) WHERE scans.id = ? AND \(Self.reach)
            ORDER BY decisions.id
            """
        return try read { try $0.rows(sql, [scan.id], Decision.init) }
    }

    func add(_ decisions: [Decision], on scan: Scan) throws {
        try write { database in
            for decision in decisions {
                let place = decision.subject
                let id = try database.insert(
                    into: "decisions",
                    [
                        "team": scan.team, "app": scan.app, "scan": scan.id, "release_key": scan.releaseKey,
                        "fingerprint": place.fingerprint, "identity": place.identity, "rule": place.rule,
                        "path": place.path, "severity": place.severity.rawValue, "place_count": place.count,
                        "state": decision.state.rawValue, "note": decision.note, "author": decision.author,
                        "decided_at": decision.time, "expires": decision.expires,
                    ])
                try database.outdateSummaries(
                    where: """
                        id IN (SELECT scans.id FROM decisions JOIN scans USING (team, app)
                               WHERE decisions.id = ? AND \(Self.reach))
                        """, [id])
                let end = decision.expires.map { " until " + $0.day } ?? ""
                let note = decision.note.isEmpty ? "" : ": " + decision.note
                try database.audit(
                    .triage, by: decision.author, on: scan,
                    "\(place.rule) at \(place.fingerprint) is \(decision.state.rawValue)" + end + note)
            }
        }
    }
}

extension Decision {
    fileprivate init(_ row: Database.Row) {
        let subject = PlaceGroup(
            fingerprint: row.text("fingerprint") ?? "", identity: row.text("identity"), rule: row.text("rule") ?? "",
            path: row.text("path") ?? "", severity: row.text("severity").flatMap(Severity.init) ?? .info,
            count: row.integer("place_count") ?? 0)
        self.init(
            subject: subject, state: row.text("state").flatMap(State.init) ?? .open,
            note: row.text("note") ?? "", author: row.text("author") ?? "",
            time: row.time("decided_at") ?? Timestamp(secondsSince1970: 0), expires: row.time("expires"))
    }
}
