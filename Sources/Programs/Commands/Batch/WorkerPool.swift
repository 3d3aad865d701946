import Bytes
import IPAScanKit
import Platform
import Report

/// Scans a batch in long-lived child processes. One that dies, hangs or outgrows its memory is replaced, and costs
/// only the app that it had.
struct WorkerPool: Sendable {
    private struct OutOfMemory: Error {}

    private struct Child {
        let process: Subprocess
        let channel: Channel
    }

    /// What a worker needs for a small app, with room to spare.
    private static let leastShare = 64 << 20
    /// A worker first gets the chance to notice the time limit itself.
    private static let graceSeconds = 2

    private let brief: String
    private let delivery: Delivery
    private let limits: Limits
    private let coreCount: Int
    private let budget: Int
    private let freeMemory: Monitor<Int>

    init(_ arguments: Arguments, auditor: Auditor, delivery: Delivery) throws {
        (self.delivery, limits, coreCount) = (delivery, auditor.limits, auditor.threadCount)
        budget =
            try arguments[.memory].map { text in
                guard let bytes = Int(quantity: text), bytes >= Self.leastShare else {
                    throw UsageError("--memory takes a size of 64M or more, such as 4G, not '\(text)'")
                }
                return bytes
            } ?? max(Self.leastShare, Environment.memoryBytes / 4 * 3)
        freeMemory = Monitor(budget)
        // Any other option, a future one too, makes `--resume` scan again when it changes.
        let options = arguments.options(
            without: [.format, .output, .outputDir, .inputsFrom, .shard, .resume, .jobs, .memory, .asOf] + Judge.options
        )
        let advisories = try arguments[.advisories].map { path in
            guard FileStatus(of: path)?.kind != .special else {
                throw UsageError("--advisories: \(path): a batch needs a file or a folder, not a stream")
            }
            return try concerning(path) { try ContentDigest.of(path, followingLinks: true) }
        }
        let conditions = Worker.Brief.Conditions(
            asOf: auditor.asOf, options: options, terms: delivery.judge.terms, advisoriesSha256: advisories)
        brief = try JSON.text(
            of: Worker.Brief(
                conditions: conditions, folder: delivery.folder, resumes: arguments.has(.resume),
                sendsWholeReports: delivery.needsWholeReports))
    }

    /// The largest first, so that no core is left alone with one at the end.
    func scan(_ inputs: [Input]) {
        let sized = inputs.map { (input: $0, size: FileStatus(of: $0.path)?.size ?? 0) }.sorted { $0.size > $1.size }
        let workerCount = max(1, min(coreCount, inputs.count, budget / Self.leastShare))
        let fairSize = sized.reduce(0) { $0 + min($1.size, 1 << 40) } / workerCount
        let queue = Monitor(sized[...])
        Threads.run(count: workerCount) {
            var child: Child?
            while let (input, size) = queue.update({ $0.popFirst() }) {
                let job = Worker.Job(input: input, threadCount: size > fairSize ? coreCount : coreCount / workerCount)
                let share = max(budget / workerCount, min(budget, Self.leastShare + 2 * min(size, 256 << 20)))
                do {
                    let (result, text) = try perform(job, share: job.isStream ? budget : share, on: &child)
                    delivery.record(result, text: text, for: input)
                } catch {
                    delivery.record(AppResult(input, failure: error), text: [], for: input)
                }
            }
        }
        delivery.folder?.removeDrafts()
    }

    /// An app that outgrows its share is tried once more, alone.
    private func perform(_ job: Worker.Job, share: Int, on child: inout Child?) throws -> (AppResult, [UInt8]) {
        if let problem = job.input.problem { throw ReadError(.system, problem) }
        for allowance in job.isStream ? [budget] : [share, budget] {
            freeMemory.update(when: { $0 >= allowance }, { $0 -= allowance })
            defer { freeMemory.update { $0 += allowance } }
            if job.isStream || child?.process.wait(seconds: 0) != nil { child = nil }
            let current = try child ?? start(for: job)
            child = nil
            do {
                let answer = try ask(current, job, allowance: allowance)
                if !job.isStream { child = current }
                return answer
            } catch {
                current.process.kill()
                guard error is OutOfMemory else { throw error }
            }
        }
        throw ReadError(.limitExceeded, "its scan needs more than \(budget >> 20)M of memory; raise it with --memory")
    }

    private func start(for job: Worker.Job) throws -> Child {
        // The far end must be closed here before the first write, or a child that has died would go unnoticed.
        func spawn() throws -> Child {
            let (near, far) = try Channel.pair()
            let path = job.input.path
            let stream = try job.isStream ? (path == "-" ? File.standardInput : File(reading: path)) : nil
            let process = try Subprocess(
                Environment.executablePath, arguments: [Worker.argument], input: stream, output: far.file,
                errors: .standardError, environment: ["SWIFT_BACKTRACE": "enable=no"])
            return Child(process: process, channel: near)
        }
        let child = try spawn()
        try? child.channel.send(brief)
        return child
    }

    private func ask(_ child: Child, _ job: Worker.Job, allowance: Int) throws -> (AppResult, [UInt8]) {
        let deadline = Environment.monotonicMilliseconds + (limits[.seconds] + Self.graceSeconds) * 1000
        func watch() throws {
            if child.process.residentBytes ?? 0 > allowance { throw OutOfMemory() }
            if Environment.monotonicMilliseconds > deadline {
                throw limits.exceeded(.seconds, by: "the time that the scan took")
            }
        }
        guard (try? child.channel.send(JSON.text(of: job))) != nil,
            let result = try child.channel.receive(onSilence: watch),
            let text = try child.channel.receive(onSilence: watch)
        else {
            let ending = child.process.wait(seconds: 1) ?? child.process.kill()
            throw ReadError(.system, "the process that scanned it \(ending)")
        }
        return (try JSON.decode(AppResult.self, from: result), text)
    }
}
