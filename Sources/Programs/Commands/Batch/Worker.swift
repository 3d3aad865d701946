import Bytes
import IPAScanKit
import Platform
import Report
import Text
import Time

/// The child's side of a batch. It gets a `Brief`, then one `Job` at a time, and answers each with an `AppResult`
/// and the text of a report. Its standard output is the channel, both ways.
struct Worker {
    struct Brief: Codable, Sendable {
        /// All that shapes a result.
        struct Conditions: Codable, Sendable {
            var tool = Report.Tool.current
            let asOf: Timestamp
            let options: Arguments
            let terms: Judge.Terms
            let advisoriesSha256: String?
        }

        let conditions: Conditions
        let folder: ResultFolder?
        let resumes: Bool
        let sendsWholeReports: Bool
    }

    struct Job: Codable, Sendable {
        let input: Input
        let threadCount: Int

        /// Only the parent has such a stream, so it hands it over as standard input.
        var isStream: Bool {
            ["-", "/dev/stdin"].contains(input.path) || ["/dev/fd", "/proc/self/fd"].contains(input.path.parentPath)
        }
    }

    static let argument = "--internal-worker"

    private let brief: Brief
    private let conditions: String
    private let judge: Judge
    private var auditor: Auditor

    static func serve() throws -> ExitStatus {
        let channel = Channel(.standardOutput)
        guard !channel.file.isTerminal, let message = try channel.receive() else {
            throw UsageError("\(argument) is only for ipascan's own use")
        }
        Signals.terminate(onHangUpOf: channel.file)
        var worker = try Worker(JSON.decode(Brief.self, from: message))
        while let message = try channel.receive() {
            let (result, text) = try worker.perform(JSON.decode(Job.self, from: message))
            do {
                try channel.send(JSON.text(of: result))
                try channel.send(text)
            } catch let error as ReadError where error.isBrokenPipe {
                break
            }
        }
        return .success
    }

    private init(_ brief: Brief) throws {
        self.brief = brief
        conditions = try JSON.text(of: brief.conditions).digest.hex
        judge = try Judge(brief.conditions.terms)
        auditor = try Auditor(brief.conditions.options, policy: judge.policy)
        auditor.asOf = brief.conditions.asOf
    }

    private mutating func perform(_ job: Job) -> (AppResult, String) {
        auditor.threadCount = job.threadCount
        do {
            return try earlierResult(of: job) ?? scan(job)
        } catch {
            return (AppResult(job.input, failure: error), "")
        }
    }

    private func earlierResult(of job: Job) -> (AppResult, String)? {
        guard brief.resumes, !job.isStream, FileStatus(of: job.input.path)?.kind != .special,
            let receipt = brief.folder?.receipt(of: job.input, conditions: conditions),
            receipt.inputSha256 == (try? ContentDigest.of(job.input.path))
        else { return nil }
        var result = receipt.result
        result.isResumed = true
        return (result, receipt.outline)
    }

    private func scan(_ job: Job) throws -> (AppResult, String) {
        let input = job.input
        // A report has the digest of a file. That of a folder leaves out what lies around the app.
        let isKeptFolder = brief.folder != nil && FileStatus(of: input.path)?.kind == .folder
        let folderDigest = isKeptFolder ? (try? ContentDigest.of(input.path)) : nil
        let report = judge.applied(to: try auditor.audit(job.isStream ? "-" : input.path), of: input.path)
        var result = AppResult(input, report: report, judge: judge)
        let text = try JSON.text(of: brief.sendsWholeReports ? report : report.outline)
        guard let folder = brief.folder else { return (result, text) }
        guard let files = folder.store(report, of: input, noting: &result) else { return (result, "") }
        if report.complete {
            // Without its receipt, an app is merely scanned again.
            let receipt = ResultFolder.Receipt(
                conditions: conditions, inputSha256: folderDigest ?? report.input.sha256, files: files, result: result,
                outline: text)
            try? folder.store(receipt, of: input)
        }
        return (result, text)
    }
}
