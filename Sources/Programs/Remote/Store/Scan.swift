import Bytes
import Renderers
import Report
import Text
import Time

/// An uploaded file, and what a list shows of its last scan.
struct Scan: Sendable {
    let sha256: String
    let md5: String
    let sha1: String
    let bytes: Int
    var fileName: String
    var uploadedAt: Timestamp
    /// Nil until there is a report.
    var scannedAt: Timestamp?
    /// All that shaped the report apart from the file. While it stays the same, so would the report.
    var recipe: String?
    var appName: String?
    var bundleID: String?
    var version: String?
    var build: String?
    var score: Int?
    var grade: String?
    var isProvisional = false
    var tally: String?
    /// Why the last scan failed, or was incomplete.
    var problem: String?

    mutating func describe(_ report: Report, recipe: String, at time: Timestamp) {
        (scannedAt, self.recipe) = (time, recipe)
        (appName, bundleID) = (report.displayName, report.app.bundleId)
        (version, build) = (report.app.version, report.app.build)
        (score, grade, isProvisional) = (report.score.overall, report.score.grade?.rawValue, report.score.provisional)
        (tally, problem) = (report.tally, report.incompleteness)
    }
}

// Its row in the table `scans`.
extension Scan {
    static let columns = """
        sha256, md5, sha1, bytes, file_name, uploaded_at, scanned_at, recipe, app_name, bundle_id, version, build,
        score, grade, provisional, tally, problem, words
        """

    init(_ row: Database.Row) {
        self.init(
            sha256: row.text(0) ?? "", md5: row.text(1) ?? "", sha1: row.text(2) ?? "", bytes: row.integer(3) ?? 0,
            fileName: row.text(4) ?? "", uploadedAt: Timestamp(secondsSince1970: row.integer(5) ?? 0),
            scannedAt: row.integer(6).map(Timestamp.init(secondsSince1970:)), recipe: row.text(7),
            appName: row.text(8), bundleID: row.text(9), version: row.text(10), build: row.text(11),
            score: row.integer(12), grade: row.text(13), isProvisional: row.integer(14) == 1, tally: row.text(15),
            problem: row.text(16))
    }

    var values: [Database.Value] {
        let words = [fileName, appName, bundleID, version].compactMap { $0 }.joined(separator: " ").searchForm
        return [
            .text(sha256), .text(md5), .text(sha1), .integer(bytes), .text(fileName),
            .integer(uploadedAt.secondsSince1970), .integer(scannedAt?.secondsSince1970), .text(recipe), .text(appName),
            .text(bundleID), .text(version), .text(build), .integer(score), .text(grade),
            .integer(isProvisional ? 1 : 0), .text(tally), .text(problem), .text(words),
        ]
    }
}

extension String {
    /// SQLite folds the case of ASCII only.
    var searchForm: String { lowercased().precomposed }

    /// An MD5 or a SHA-256, in lower case.
    var isScanHash: Bool { [32, 64].contains(utf8.count) && utf8.allSatisfy { $0.isHexDigit && !$0.isUppercase } }
}
