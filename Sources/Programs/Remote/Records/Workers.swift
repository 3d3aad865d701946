import Batches
import Bytes
import Platform
import Policy
import Report
import Scanning
import Text
import Time

/// Scans stored files. Each is opened only by a worker of its own, so a crash or a hang costs that scan alone.
struct Workers: Sendable {
    private static let largestReport = 256 << 20

    let store: Store
    let metrics: Metrics
    let executable: String
    let limits: ChildLimits
    /// For every scan, apart from its profile and its day.
    let options: ScanOptions
    let policyFile: PolicyFile

    var profile: Profile { options.profile ?? .standard }

    /// Changes whenever a scan might find something else: with the scanner, the policy's own rules or the advisories.
    func edition() throws -> String {
        var options = options
        options.asOf = Timestamp(secondsSince1970: 0)
        let conditions = WorkerBrief.Conditions(options: options, terms: Judge.Terms(policyText: ownRules))
        return try [conditions.digest, Disk.stamp(of: executable), options.advisoriesPath.map(Disk.stamp) ?? ""]
            .joined(separator: " ").sha256
    }

    /// All that the rules find, the policy's own among them, with nothing accepted and no severity changed.
    func find(in scan: Scan, profile: Profile, asOf: Timestamp, threadCount: Int) throws -> Report {
        var brief = brief(profile: profile, asOf: asOf, policy: ownRules)
        brief.judgesReports = false
        return try audit(scan, brief, threadCount: threadCount)
    }

    /// The report that `ipascan scan` would give the client.
    func answer(_ scan: Scan, _ order: Scanner.Order) throws -> Report {
        let brief = brief(profile: order.profile, asOf: order.asOf, policy: order.policy ?? policyFile.text)
        return try audit(scan, brief, threadCount: Environment.coreCount)
    }

    /// The policy's text, if it has a say in what is found.
    private var ownRules: String {
        policyFile.policy.customRules.isEmpty && policyFile.policy.models.isEmpty ? "" : policyFile.text
    }

    private func brief(profile: Profile?, asOf: Timestamp, policy: String) -> WorkerBrief {
        var options = options
        options.asOf = asOf
        options.profile = profile ?? options.profile
        return WorkerBrief(WorkerBrief.Conditions(options: options, terms: Judge.Terms(policyText: policy)))
    }

    private func audit(_ scan: Scan, _ brief: WorkerBrief, threadCount: Int) throws -> Report {
        let start = Environment.monotonicMilliseconds
        var outcome = "failed"
        defer { metrics.countScan(outcome, taking: .milliseconds(Environment.monotonicMilliseconds - start)) }
        return try store.withScratchFolder { folder in
            let worker = try WorkerProcess(
                executable: executable, brief: JSON.text(of: brief),
                input: File(reading: store.path(ofUpload: scan.sha256)), errors: nil, environment: ["TMPDIR": folder])
            defer { worker.process.kill() }
            let (result, text) = try worker.perform(WorkerJob(input: Input("-"), threadCount: threadCount)) {
                try limits.check(worker.process, doing: "the scan", since: start)
            }
            if text.isEmpty, let cause = result.app.error { throw ReadError(.malformed, cause.shortened(to: 1000)) }
            guard text.count <= Self.largestReport else {
                throw ReadError(.limitExceeded, "the report is larger than \(Self.largestReport.byteSize)")
            }
            var report = try JSON.decode(Report.self, from: text)
            report.input.name = scan.fileName
            outcome = report.complete ? "complete" : "incomplete"
            return report
        }
    }
}
