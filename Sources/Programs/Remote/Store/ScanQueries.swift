import Report
import Text

// Finding scans. Each query takes the teams that its caller may see.
extension Store {
    struct Filter {
        let teams: Teams
        /// A hash, or part of the file's name or of the app's name, identifier or version.
        var query: String?
        var bundleID: String?
        /// A scan must have them all.
        var terms: [SearchTerm] = []
        var needsReport = false
        var takesOnlyLatestBuilds = false
    }

    struct App {
        let latest: Scan
        let buildCount: Int
    }

    struct Usage {
        let team: String
        let scans: Int
        let apps: Int
        let bytes: Int
    }

    private static let trendLength = 12
    private static let mostMatches = 5

    /// By MD5 or SHA-256: one for each team that has the file, the last uploaded first.
    func scans(_ hash: String, of teams: Teams) throws -> [Scan] {
        var condition = teams.condition
        condition.add("md5 = ? OR sha256 = ?", [hash, hash])
        let sql = "SELECT * FROM scans WHERE \(condition.sql) ORDER BY +position DESC"
        return try read { try $0.rows(sql, condition.values, Scan.init) }
    }

    /// The last uploaded comes first.
    func list(_ filter: Filter, skipping offset: Int = 0, limit: Int) throws -> (scans: [Scan], total: Int) {
        let condition = filter.condition
        let source = "FROM scans WHERE " + condition.sql
        return try read { database in
            let page = "SELECT * \(source) ORDER BY position DESC LIMIT ? OFFSET ?"
            let scans = try database.rows(page, condition.values + [limit, offset], Scan.init)
            return (scans, try database.integer("SELECT count(*) \(source)", condition.values))
        }
    }

    /// What it has of `terms`, such as "Alamofire 5.4.0".
    func matches(of terms: [SearchTerm], in scan: Scan) throws -> [String] {
        try terms.flatMap { term in
            var condition = term.condition
            condition.add("scan = ?", [scan.id])
            let sql = """
                SELECT label FROM scan_terms CROSS JOIN terms ON id = term WHERE \(condition.sql) ORDER BY label LIMIT ?
                """
            return try read { try $0.rows(sql, condition.values + [Self.mostMatches]) { $0.text("label") ?? "" } }
        }
    }

    func apps(of teams: Teams) throws -> [App] {
        let condition = teams.condition
        let sql = "SELECT scans.*, builds FROM latest_scans CROSS JOIN scans USING (id) WHERE \(condition.sql)"
        return try read { database in
            try database.rows(sql, condition.values) { App(latest: Scan($0), buildCount: $0.integer("builds") ?? 0) }
        }
    }

    /// The security scores of the last builds of the scan's app, oldest first. A report of version 0.1 has none.
    func trend(of scan: Scan) throws -> [Int] {
        let sql = """
            SELECT security_score FROM scans WHERE team = ? AND app = ? AND security_score IS NOT NULL
            ORDER BY release_key DESC, id DESC LIMIT ?
            """
        let terms: [(any SQLValue)?] = [scan.team, scan.app, Self.trendLength]
        return try read { try $0.rows(sql, terms) { $0.integer("security_score") ?? 0 } }.reversed()
    }

    func build(before scan: Scan) throws -> Scan? {
        let sql = """
            SELECT * FROM scans WHERE team = ? AND app = ? AND (release_key, id) < (?, ?)
            ORDER BY release_key DESC, id DESC LIMIT 1
            """
        return try read { try $0.rows(sql, [scan.team, scan.app, scan.releaseKey, scan.id], Scan.init).first }
    }

    func usage(of teams: Teams) throws -> [Usage] {
        let condition = teams.condition
        let sql = """
            SELECT team, count(*) AS scans, count(DISTINCT app) AS apps, sum(bytes) AS bytes FROM scans
            WHERE \(condition.sql) GROUP BY team ORDER BY team
            """
        return try read { database in
            try database.rows(sql, condition.values) {
                Usage(
                    team: $0.text("team") ?? "", scans: $0.integer("scans") ?? 0, apps: $0.integer("apps") ?? 0,
                    bytes: $0.integer("bytes") ?? 0)
            }
        }
    }
}

extension Store.Filter {
    fileprivate var condition: Condition {
        var condition = teams.condition
        if let text = query?.searchForm { condition.add("? IN (md5, sha256) OR instr(words, ?)", [text, text]) }
        if let bundleID { condition.add("bundle_id = ?", [bundleID]) }
        if needsReport { condition.add("report IS NOT NULL") }
        if takesOnlyLatestBuilds { condition.add("id IN (SELECT id FROM latest_scans)") }
        for term in terms.map(\.condition) {
            condition.add(
                "id IN (SELECT scan FROM scan_terms WHERE term IN (SELECT id FROM terms WHERE \(term.sql)))",
                term.values)
        }
        return condition
    }
}

extension Teams {
    /// On a table with the column `team`.
    var condition: Condition {
        guard case .only(let names) = self else { return Condition("true") }
        return Condition("team IN (\(names.map { _ in "?" }.joined(separator: ", ")))", names)
    }
}
