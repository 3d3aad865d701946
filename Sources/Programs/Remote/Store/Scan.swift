import Bytes
import Platform
import Report
import Text
import Time

/// A file that a team has uploaded, and what a list shows of its report.
struct Scan: Sendable {
    /// What the last scan that changed the findings did to them.
    struct Change {
        let time: Timestamp
        let added: Int
        let removed: Int
    }

    /// It grows with each new file, and is never used twice.
    let id: Int
    let team: String
    let sha256: String
    let md5: String
    let sha1: String
    let bytes: Int
    let fileName: String
    let uploadedAt: Timestamp
    /// Why the last scan failed, or was incomplete.
    let problem: String?

    /// These are nil until there is a report.
    let reportID: String?
    let scannedAt: Timestamp?
    /// The rules and advisories that made the report. While it, the profile and the day stay, so would the report.
    let edition: String?
    let profile: Profile?
    let asOf: Timestamp?
    /// What its builds have in common: the bundle identifier, or else the file's name.
    let app: String?
    let appName: String?
    let bundleID: String?
    let version: String?
    let build: String?
    /// Sorts the builds of an app by version and build number.
    let releaseKey: String
    let change: Change?

    let summary: Summary
    /// Counts the events that outdate the summary.
    let revision: Int

    init(_ row: Database.Row) {
        id = row.integer("id") ?? 0
        team = row.text("team") ?? ""
        sha256 = row.text("sha256") ?? ""
        md5 = row.text("md5") ?? ""
        sha1 = row.text("sha1") ?? ""
        bytes = row.integer("bytes") ?? 0
        fileName = row.text("file_name") ?? ""
        uploadedAt = row.time("uploaded_at") ?? Timestamp(secondsSince1970: 0)
        problem = row.text("problem")
        reportID = row.text("report")
        scannedAt = row.time("scanned_at")
        edition = row.text("edition")
        profile = row.text("profile").flatMap(Profile.init)
        asOf = row.time("as_of")
        app = row.text("app")
        appName = row.text("app_name")
        bundleID = row.text("bundle_id")
        version = row.text("version")
        build = row.text("build")
        releaseKey = row.text("release_key") ?? ""
        change = row.time("changed_at").map {
            Change(time: $0, added: row.integer("places_added") ?? 0, removed: row.integer("places_removed") ?? 0)
        }
        summary = Summary(row)
        revision = row.integer("revision") ?? 0
    }
}

/// A report under the server's policy and the team's triage, in figures.
struct Summary: Sendable {
    var overall: Score.Part?
    /// These two are nil for a report of version 0.1.
    var security: Score.Part?
    var release: Score.Part?
    /// The security score, or else the overall one, with nothing suppressed.
    var asFound: Score.Part?
    var tally: String?
    var suppressed = 0
    /// Places above `info` that stand without a decision.
    var untriaged = 0
    /// Those of them that the build before lacks. It is kept current only for an app's latest build.
    var newUntriaged = 0
    /// From when it must be worked out again, if ever.
    var staleAt: Timestamp?

    var isStale: Bool { staleAt.map { $0 <= Service.now } ?? false }
}

extension Summary {
    init(_ row: Database.Row) {
        func part(_ prefix: String) -> Score.Part? {
            row.integer(prefix + "provisional").map {
                Score.Part(
                    score: row.integer(prefix + "score"), grade: row.text(prefix + "grade").flatMap(Score.Grade.init),
                    provisional: $0 == 1)
            }
        }
        self.init(
            overall: part(""), security: part("security_"), release: part("release_"), asFound: part("found_"),
            tally: row.text("tally"), suppressed: row.integer("suppressed") ?? 0,
            untriaged: row.integer("untriaged") ?? 0, newUntriaged: row.integer("new_untriaged") ?? 0,
            staleAt: row.time("stale_at"))
    }

    var fields: Database.Fields {
        [
            "score": overall?.score, "grade": overall?.grade?.rawValue, "provisional": overall?.provisional,
            "security_score": security?.score, "security_grade": security?.grade?.rawValue,
            "security_provisional": security?.provisional,
            "release_score": release?.score, "release_grade": release?.grade?.rawValue,
            "release_provisional": release?.provisional,
            "found_score": asFound?.score, "found_grade": asFound?.grade?.rawValue,
            "found_provisional": asFound?.provisional,
            "tally": tally, "suppressed": suppressed, "untriaged": untriaged, "new_untriaged": newUntriaged,
            "stale_at": staleAt,
        ]
    }
}

extension String {
    /// SQLite folds the case of ASCII only.
    var searchForm: String { lowercased().precomposed }

    /// An MD5 or a SHA-256, in lower case.
    var isScanHash: Bool { [32, 64].contains(utf8.count) && utf8.allSatisfy { $0.isHexDigit && !$0.isUppercase } }

    /// A version with its numbers padded, so that 2.9 sorts before 2.10 as text, and 2.0 equals 2.
    var versionKey: String {
        var numbers = prefix(100).split { !$0.isASCII || !$0.isNumber }.map { $0.drop { $0 == "0" } }
        while numbers.count > 1, numbers.last?.isEmpty == true { numbers.removeLast() }
        return numbers.map { String(repeating: "0", count: max(0, 20 - $0.count)) + $0 }.joined(separator: ".")
    }
}
