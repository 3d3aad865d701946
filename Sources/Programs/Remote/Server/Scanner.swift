import Batches
import Bytes
import Platform
import Report
import Scanning
import Text
import Time

/// Scans stored files. Each is opened only by a worker of its own, so a crash or a hang costs that scan alone.
struct Scanner: Sendable {
    struct Order {
        var profile: Profile?
        var asOf: Timestamp
        /// The text of a policy file, to be used in place of the server's.
        var policy: String?
        var isForced = false
    }

    private static let largestReport = 256 << 20

    let store: Store
    let queue: WorkQueue
    let executable: String
    let limits: ChildLimits
    /// For every scan, apart from what its order says.
    let options: ScanOptions
    let policy: String

    /// The stored report serves for as long as a new scan would give the same.
    /// - Returns: Nil if no file has that hash.
    func scan(_ hash: String, _ order: Order) throws -> (Scan, Report)? {
        var options = options
        options.asOf = order.asOf
        options.profile = order.profile ?? options.profile
        let conditions = WorkerBrief.Conditions(
            options: options, terms: Judge.Terms(policyText: order.policy ?? policy))
        let recipe = try conditions.digest
        // Advisories may change while the server runs.
        let reusesReports = options.advisoriesPath == nil
        func current() throws -> (Scan, Report)? {
            guard reusesReports, !order.isForced, let scan = try store.scan(hash) else { return nil }
            return try store.report(of: scan, madeBy: recipe).map { (scan, $0) }
        }

        if let result = try current() { return result }
        guard let known = try store.scan(hash) else { return nil }
        return try queue.run(on: known.sha256) {
            if let result = try current() { return result }
            guard try store.scan(hash) != nil else { return nil }
            do {
                let report = try audit(known, under: conditions)
                let scan = try store.update(hash, report: report) {
                    $0.describe(report, recipe: recipe, at: Service.now)
                }
                return scan.map { ($0, report) }
            } catch let error as UsageError {
                throw Response.failure(422, error.description)
            } catch let error as ReadError {
                try store.update(hash) { $0.problem = error.reason }
                throw error
            }
        }
    }

    private func audit(_ scan: Scan, under conditions: WorkerBrief.Conditions) throws -> Report {
        try store.withScratchFolder { folder in
            let worker = try WorkerProcess(
                executable: executable, brief: JSON.text(of: WorkerBrief(conditions)),
                input: File(reading: store.path(of: scan)), errors: nil, environment: ["TMPDIR": folder])
            defer { worker.process.kill() }
            let start = Environment.monotonicMilliseconds
            let job = WorkerJob(input: Input("-"), threadCount: Environment.coreCount)
            let (result, text) = try worker.perform(job) {
                try limits.check(worker.process, doing: "the scan", since: start)
            }
            if text.isEmpty, let cause = result.app.error { throw ReadError(.malformed, cause.shortened(to: 1000)) }
            guard text.count <= Self.largestReport else {
                throw ReadError(.limitExceeded, "the report is larger than \(Self.largestReport.byteSize)")
            }
            var report = try JSON.decode(Report.self, from: text)
            report.input.name = scan.fileName
            return report
        }
    }
}
