import Bytes
import Renderers
import Report
import Text

// The `appsec` object, on which pipelines gate.
extension MobSFReport {
    /// By the first part of a rule's id. All else is `code`.
    private static let sections = [
        "ats": "network", "network": "network", "pinning": "network", "tls": "network", "binary": "macho",
        "signing": "binary", "entitlement": "permissions", "privacy": "permissions", "bundle": "files",
        "secret": "secrets",
    ]

    var scorecard: JSONValue {
        .object(texts: ["version": Self.version, "title": "AppSec Scorecard"], appsec.merging(["efr01": false]) { $1 })
    }

    var appsec: [String: JSONValue] {
        var lists: [String: [JSONValue]] = [
            "high": [], "warning": [], "info": [], "secure": [], "hotspot": [], "suppressed": [],
        ]
        func add(to list: String, _ title: String, _ description: String?, rule: String) {
            let section = rule == "privacy.tracker" ? "trackers" : Self.sections[String(rule.prefix { $0 != "." })]
            lists[list]?.append(
                .object(texts: ["title": title, "description": description, "section": section ?? "code"]))
        }
        // Gates read a number and count the high entries. An app that was not read must fail both kinds.
        if let cause = report.incompleteness {
            add(to: "high", Self.incompleteHeading, cause, rule: "bundle")
        }
        if report.complete, report.score.provisional {
            add(to: "warning", "The score is provisional", "Some of the app's code could not be read.", rule: "bundle")
        }
        for finding in report.findings { add(to: finding.level, finding.heading, finding.account, rule: finding.rule) }
        for finding in report.suppressed {
            add(
                to: "suppressed", finding.heading, (finding.reason ?? "") + "\n\n" + finding.account, rule: finding.rule
            )
        }
        for check in report.checks where check.status == .pass && !check.evidence.isEmpty {
            let places = check.evidence.prefix(20).map(\.place).joined(separator: "\n")
            add(to: "secure", "Passed with evidence: " + check.rule, places, rule: check.rule)
        }
        let unassessed = report.checks.filter { $0.status == .notAssessed }
        for (reason, checks) in Dictionary(grouping: unassessed, by: { $0.reason ?? "" }).sorted(by: { $0.key < $1.key }
        ) {
            let rules = checks.map(\.rule).uniqued().joined(separator: ", ")
            add(to: "hotspot", "Not assessed: " + reason, "Test these by hand: " + rules, rule: "")
        }
        let facts: [String: JSONValue] = [
            "security_score": .integer(report.score.overall ?? 0), "trackers": .integer(trackers.count),
            "total_trackers": .integer(Self.knownTrackerCount), "app_name": .string(report.displayName),
            "file_name": .string(scan.fileName), "hash": .string(scan.md5),
            "version_name": .string(report.app.version ?? ""),
        ]
        return facts.merging(lists.mapValues(JSONValue.array)) { $1 }
    }
}
