import Bytes
import Platform
import Report
import Scanning

/// Scans a batch in long-lived child processes. One that dies, hangs or outgrows its memory is replaced, and costs
/// only the app that it had.
struct WorkerPool: Sendable {
    private struct OutOfMemory: Error {}

    /// What a worker needs for a small app, with room to spare.
    static let leastShare = 64 << 20
    /// A worker first gets the chance to notice the time limit itself.
    private static let graceSeconds = 2

    private let brief: String
    private let collector: ResultCollector
    private let limits: Limits
    private let coreCount: Int
    private let budget: Int
    private let freeMemory: Monitor<Int>

    init(_ options: ScanOptions, resources: ScanRun.Resources, collector: ResultCollector) throws {
        self.collector = collector
        limits = options.limits
        coreCount = resources.threadCount
        budget = resources.memory ?? max(Self.leastShare, Environment.memoryBytes / 4 * 3)
        freeMemory = Monitor(budget)
        var conditions = WorkerBrief.Conditions(options: options, terms: collector.judge.terms)
        func digest(of path: String, for option: String) throws -> String {
            guard FileStatus(of: path)?.kind != .special else {
                throw UsageError("\(option): \(path): a batch needs a file or a folder, not a stream")
            }
            return try concerning(path) { try ContentDigest.of(path, followingLinks: true) }
        }
        conditions.dsymSha256 = try options.dsymPaths?.map { path in try concerning(path) { try ContentDigest.of(path) }
        }
        conditions.advisoriesSha256 = try options.advisoriesPath.map { try digest(of: $0, for: "--advisories") }
        conditions.lockFileDigests = try options.lockFilePaths.map { try digest(of: $0, for: "--lock-file") }
        var brief = WorkerBrief(conditions)
        brief.folder = collector.folder
        brief.resumes = resources.resumes
        brief.sendsWholeReports = collector.needsWholeReports
        self.brief = try JSON.text(of: brief)
    }

    /// The largest first, so that no core is left alone with one at the end.
    func scan(_ inputs: [Input]) {
        let sized = inputs.map { (input: $0, size: FileStatus(of: $0.path)?.size ?? 0) }.sorted { $0.size > $1.size }
        let workerCount = max(1, min(coreCount, inputs.count, budget / Self.leastShare))
        let fairSize = sized.reduce(0) { $0 + min($1.size, 1 << 40) } / workerCount
        let queue = Monitor(sized[...])
        Threads.run(count: workerCount) {
            var child: WorkerProcess?
            while let (input, size) = queue.update({ $0.popFirst() }) {
                let job = WorkerJob(input: input, threadCount: size > fairSize ? coreCount : coreCount / workerCount)
                let share = max(budget / workerCount, min(budget, Self.leastShare + 2 * min(size, 256 << 20)))
                do {
                    let (result, text) = try perform(job, share: job.isStream ? budget : share, on: &child)
                    collector.record(result, text: text, for: input)
                } catch {
                    collector.record(AppResult(input, failure: error), text: [], for: input)
                }
            }
        }
        collector.folder?.removeDrafts()
    }

    /// An app that outgrows its share is tried once more, alone.
    private func perform(_ job: WorkerJob, share: Int, on child: inout WorkerProcess?) throws -> (AppResult, [UInt8]) {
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

    private func start(for job: WorkerJob) throws -> WorkerProcess {
        let path = job.input.path
        let stream = try job.isStream ? (path == "-" ? File.standardInput : File(reading: path)) : nil
        return try WorkerProcess(
            executable: Environment.executablePath, brief: brief, input: stream, errors: .standardError)
    }

    private func ask(_ child: WorkerProcess, _ job: WorkerJob, allowance: Int) throws -> (AppResult, [UInt8]) {
        let deadline = Environment.monotonicMilliseconds + (limits[.seconds] + Self.graceSeconds) * 1000
        return try child.perform(job) {
            if child.process.residentBytes ?? 0 > allowance { throw OutOfMemory() }
            if Environment.monotonicMilliseconds > deadline {
                throw limits.exceeded(.seconds, by: "the time that the scan took")
            }
        }
    }
}
