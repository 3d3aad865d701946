import Bytes
import Platform
import Report
import Scanning
import Time

/// A child process that scans, so that an app which crashes or hangs the scanner costs only itself. Its standard
/// output is the channel, both ways: a `WorkerBrief`, then for each `WorkerJob` a `WorkerReply` and the text of a report.
package struct Worker {
    package static let argument = "--internal-worker"

    private let brief: WorkerBrief
    private let conditions: String
    private let judge: Judge
    private var auditor: Auditor

    /// Returns when the parent has no more work.
    package static func serve() throws {
        let channel = Channel(.standardOutput)
        guard !channel.file.isTerminal, let message = try channel.receive() else {
            throw UsageError("\(argument) is only for ipascan's own use")
        }
        Signals.terminate(onHangUpOf: channel.file)
        let brief = try JSON.decode(WorkerBrief.self, from: message)
        let worker = Result { try Worker(brief) }
        while let message = try channel.receive() {
            let job = try JSON.decode(WorkerJob.self, from: message)
            do {
                switch worker {
                case .success(var worker):
                    let (result, text) = worker.perform(job)
                    try channel.send(JSON.text(of: WorkerReply.finished(result: result)))
                    try channel.send(text)
                case .failure(let error):
                    try channel.send(JSON.text(of: WorkerReply.refused(reason: "\(error)")))
                }
            } catch let error as ReadError where error.isBrokenPipe {
                break
            }
        }
    }

    private init(_ brief: WorkerBrief) throws {
        self.brief = brief
        conditions = try brief.conditions.digest
        judge = try Judge(brief.conditions.terms)
        auditor = try Auditor(brief.conditions.options, policy: judge.policy)
    }

    private mutating func perform(_ job: WorkerJob) -> (AppResult, String) {
        auditor.threadCount = job.threadCount
        do {
            return try earlierResult(of: job) ?? scan(job)
        } catch {
            return (AppResult(job.input, failure: error), "")
        }
    }

    private func earlierResult(of job: WorkerJob) -> (AppResult, String)? {
        guard brief.resumes, !job.isStream, FileStatus(of: job.input.path)?.kind != .special,
            let receipt = brief.folder?.receipt(of: job.input, conditions: conditions),
            receipt.inputSha256 == (try? ContentDigest.of(job.input.path))
        else { return nil }
        var result = receipt.result
        result.isResumed = true
        return (result, receipt.outline)
    }

    private func scan(_ job: WorkerJob) throws -> (AppResult, String) {
        let input = job.input
        // A report has the digest of a file. That of a folder leaves out what lies around the app.
        let isKeptFolder = brief.folder != nil && FileStatus(of: input.path)?.kind == .folder
        let folderDigest = isKeptFolder ? (try? ContentDigest.of(input.path)) : nil
        let found = try auditor.audit(job.isStream ? "-" : input.path)
        let report = brief.judgesReports ? judge.applied(to: found, of: input.path) : found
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
