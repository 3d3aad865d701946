import Bytes
import Report
import Scanning
import Text

/// What a worker is told once, at its start.
package struct WorkerBrief: Codable, Sendable {
    /// All that shapes a result, apart from the app.
    package struct Conditions: Codable, Sendable {
        var tool = Report.Tool.current
        let options: ScanOptions
        let terms: Judge.Terms
        var advisoriesSha256: String?
        var dsymSha256: [String]?
        var lockFileDigests: [String] = []

        package init(options: ScanOptions, terms: Judge.Terms) {
            self.options = options
            self.terms = terms
        }

        package var digest: String {
            get throws { try JSON.text(of: self).digest.hex }
        }
    }

    let conditions: Conditions
    /// Where the worker stores each report.
    var folder: ResultFolder?
    var resumes = false
    var sendsWholeReports = true
    /// Without it, the policy only adds its own rules and models, and a report stays as it was found.
    package var judgesReports = true

    package init(_ conditions: Conditions) { self.conditions = conditions }
}

package struct WorkerJob: Codable, Sendable {
    let input: Input
    let threadCount: Int

    package init(input: Input, threadCount: Int) {
        self.input = input
        self.threadCount = threadCount
    }

    /// Only the parent has such a stream, so it hands it over as standard input.
    var isStream: Bool {
        ["-", "/dev/stdin"].contains(input.path) || ["/dev/fd", "/proc/self/fd"].contains(input.path.parentPath)
    }
}

enum WorkerReply: Codable {
    /// The text of a report follows, which is empty if there is none.
    case finished(result: AppResult)
    /// The brief has a mistake, such as a policy that is not valid.
    case refused(reason: String)
}
