import Report
import Time

/// Each app by its latest build.
struct PortfolioAPI {
    let records: Records

    var routes: [Route] { [.get("/api/v1/portfolio", for: .viewer) { try portfolio(of: $0.visibleTeams) }] }

    /// The worst comes first, and before it any that has no score.
    private func portfolio(of teams: Teams) throws -> Response {
        let apps = try records.store.apps(of: teams).map { app in
            let scan = try records.summarised(app.latest)
            let score = (scan.summary.security ?? scan.summary.overall)?.score ?? -1
            return (order: (score, scan.team, scan.app ?? ""), entry: try entry(scan, buildCount: app.buildCount))
        }
        return .json(["apps": .array(apps.sorted { $0.order < $1.order }.map(\.entry))])
    }

    private func entry(_ scan: Scan, buildCount: Int) throws -> JSONValue {
        let facts: [String: JSONValue] = [
            "name": .nullable(scan.appName), "bundle_id": .nullable(scan.bundleID), "version": .nullable(scan.version),
            "uploaded_at": .string(scan.uploadedAt.description), "builds": .integer(buildCount),
            "trend": .array(try records.store.trend(of: scan).map(JSONValue.integer)),
            "new_untriaged": .integer(scan.summary.newUntriaged),
        ]
        return .object(scan.standing.merging(facts) { $1 })
    }
}

extension Scan {
    /// What both the list of scans and the portfolio say of it.
    var standing: [String: JSONValue] {
        let rescan = change.map { change -> JSONValue in
            [
                "time": .string(change.time.description), "added": .integer(change.added),
                "removed": .integer(change.removed),
            ]
        }
        return [
            "team": .string(team), "sha256": .string(sha256), "build": .nullable(build),
            "security": JSONValue(summary.security), "release": JSONValue(summary.release),
            "as_found": JSONValue(summary.asFound), "score": summary.overall?.score.map(JSONValue.integer) ?? .null,
            "grade": .nullable(summary.overall?.grade?.rawValue),
            "provisional": .boolean(summary.overall?.provisional ?? false), "tally": .nullable(summary.tally),
            "suppressed": .integer(summary.suppressed), "untriaged": .integer(summary.untriaged),
            "rescan": rescan ?? .null, "error": .nullable(problem),
        ]
    }
}

extension JSONValue {
    fileprivate init(_ part: Score.Part?) {
        guard let part else {
            self = .null
            return
        }
        self = .object([
            "score": part.score.map(JSONValue.integer) ?? .null, "grade": .nullable(part.grade?.rawValue),
            "provisional": .boolean(part.provisional),
        ])
    }
}
