import Report
import Text

/// A component, a host or a rule that a scan has.
struct SearchTerm {
    enum Kind: String, CaseIterable {
        case component, host, rule
    }

    let kind: Kind
    let name: String
    var version: String?

    /// A rule counts even where all its places are suppressed.
    static func all(in report: Report) -> [SearchTerm] {
        let rules = Set((report.findings + report.suppressed).map(\.rule))
        let hosts = report.hosts.map(\.name) + (report.surface?.endpoints ?? []).compactMap(\.host)
        return report.components.map { SearchTerm(kind: .component, name: $0.name, version: $0.version) }
            + Set(hosts).sorted().map { SearchTerm(kind: .host, name: $0) }
            + rules.sorted().map { SearchTerm(kind: .rule, name: $0) }
    }

    /// The condition on the table `terms` that finds it. A `*` in the name stands for any text, a host takes in those
    /// below it, and a version those that continue it. `<1.2` takes lower versions, and those that are not known.
    var condition: Condition {
        let pattern = name.searchForm.substituting("[", with: "[[]").substituting("?", with: "[?]")
        var condition = Condition("kind = ?", [kind.rawValue])
        condition.add("name GLOB ? OR name GLOB ?", [pattern, kind == .host ? "*." + pattern : pattern])
        if let bound = version?.removing(prefix: "<") {
            condition.add("version_key < ?", [bound.versionKey])
        } else if let version {
            condition.add("instr(version || '.', ?) = 1", [version + "."])
        }
        return condition
    }

    fileprivate var label: String { kind == .component ? "\(name) \(version ?? "(version unknown)")" : name }
}

/// The text of a `WHERE` clause, and the values of its parameters.
struct Condition {
    private(set) var sql: String
    private(set) var values: [(any SQLValue)?]

    init(_ sql: String, _ values: [(any SQLValue)?] = []) {
        self.sql = sql
        self.values = values
    }

    mutating func add(_ sql: String, _ values: [(any SQLValue)?] = []) {
        self.sql += " AND (\(sql))"
        self.values += values
    }
}

extension Database {
    func replaceTerms(of scan: Scan, with terms: [SearchTerm]) throws {
        try run("DELETE FROM scan_terms WHERE scan = ?", [scan.id])
        for term in terms {
            let (kind, name, version) = (term.kind.rawValue, term.name.searchForm, term.version ?? "")
            var id = try integer(
                "SELECT id FROM terms WHERE kind = ? AND name = ? AND version = ?", [kind, name, version])
            if id == 0 {
                id = try insert(
                    into: "terms",
                    [
                        "kind": kind, "name": name, "version": version, "version_key": version.versionKey,
                        "label": term.label,
                    ])
            }
            try run("INSERT OR IGNORE INTO scan_terms VALUES (?, ?)", [id, scan.id])
        }
    }
}
