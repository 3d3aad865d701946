import Bytes
import Commands
import Cryptography
import Platform
import Report
import Text
import Time

/// Scans stored files. Each is opened only by an `ipascan scan` of its own, so a crash or a hang costs that scan alone.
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
    /// For every scan.
    let options: [String]
    let profile: Profile?
    let policy: String
    /// Not if scans read something that may change, as advisories do.
    let reusesReports: Bool

    /// The stored report serves for as long as a new scan would give the same.
    /// - Returns: Nil if no file has that hash.
    func scan(_ hash: String, _ order: Order) throws -> (Scan, Report)? {
        let policy = order.policy ?? policy
        let options =
            options + ["--as-of", order.asOf.description]
            + ((order.profile ?? profile).map { ["--profile", $0.rawValue] } ?? [])
        let recipe = ([Report.Tool.current.version, policy] + options).joined(separator: "\0").withView(
            Digest.sha256.hash
        ).hex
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
                let report = try audit(known, options: options, policy: policy)
                let scan = try store.update(hash, report: report) {
                    $0.describe(report, recipe: recipe, at: Service.now)
                }
                return scan.map { ($0, report) }
            } catch let error as ReadError {
                try store.update(hash) { $0.problem = error.reason }
                throw error
            }
        }
    }

    private func audit(_ scan: Scan, options: [String], policy: String) throws -> Report {
        try store.withScratchFolder { folder in
            let (policyPath, reportPath, logPath) = (folder + "/policy", folder + "/report", folder + "/log")
            try File(creating: policyPath).write(policy)
            let worker = try Subprocess(
                executable, arguments: ["scan", "-", "--format", "json", "--config", policyPath] + options,
                input: File(reading: store.path(of: scan)), output: File(creating: reportPath),
                errors: File(creating: logPath), environment: ["TMPDIR": folder, "SWIFT_BACKTRACE": "enable=no"])
            let ending = try limits.wait(for: worker, doing: "the scan")
            guard case .exited(let status) = ending else { throw ReadError(.system, "the scan \(ending)") }
            guard FileStatus(of: reportPath)?.size ?? 0 <= Self.largestReport else {
                throw ReadError(.limitExceeded, "the report is larger than \(Self.largestReport.byteSize)")
            }
            guard var report = try? Report(loading: reportPath) else {
                let lines = try Disk.text(at: logPath).substituting(folder + "/", with: "").pieces(separatedBy: "\n")
                let cause = lines.lazy.compactMap { $0.removing(prefix: "ipascan: -: ") }.first ?? lines.last
                let message = cause.map { $0.removing(prefix: "ipascan: ") ?? $0 } ?? "the scan \(ending)"
                if status == ExitStatus.usage.rawValue { throw Response.failure(422, message) }
                throw ReadError(.malformed, message.shortened(to: 1000))
            }
            report.input.name = scan.fileName
            return report
        }
    }
}
