import Bytes
import Container
import Cryptography
import Facts
import Platform

/// The one pass over an app: every file once, on all cores; the seals, and then the largest, first.
package struct Inspection: Sendable {
    private enum Job: Sendable {
        case hashInput(ByteSource)
        /// One after the other.
        case inspect([FileEntry])
        case inspectSeal(FileEntry)
        case inspectOnDemand(FileEntry)
        case verify(FileEntry)
    }

    private enum Result: Sendable {
        case inputDigest([UInt8])
        case files([FileFacts])
        case damage(Limitation?)
    }

    /// Small files are taken in runs, in the order of their paths, which is most often that of the archive.
    private static let largestBatched = 16 << 10
    private static let batchSize = 32

    package var limits: Limits
    package var watchlist: Watchlist
    package var threadCount: Int

    package init(limits: Limits, watchlist: Watchlist, threadCount: Int) {
        self.limits = limits
        self.watchlist = watchlist
        self.threadCount = threadCount
    }

    /// Without a deadline, the time limit counts from now.
    package func run(on tree: AppTree, until deadline: Deadline? = nil) throws -> AppFacts {
        let deadline = deadline ?? Deadline(limits: limits)
        let pass = Pass(limits: limits, watchlist: watchlist, threadCount: threadCount, tree: tree, deadline: deadline)
        func perform(_ jobs: [Job], _ libraries: Libraries) -> [Result] {
            Threads.map(jobs, threadCount: threadCount) {
                FileInspector(pass, libraries: libraries)
            } transform: { inspector, job in
                Self.perform(job, with: inspector)
            }
        }
        // The bundles' identifiers say whose code is whose.
        let infoJobs = tree.files.filter { Libraries.isInfo($0.path) }.map { Job.inspect([$0]) }
        var results = infoJobs.isEmpty ? [] : perform(infoJobs, Libraries())
        let infos = results.flatMap { if case .files(let files) = $0 { files } else { [FileFacts]() } }
        pass.hashPlan.note(appInfo: infos.first { $0.path == "Info.plist" }?.document)
        results += perform(jobs(for: tree), Libraries(infos: infos))
        try pass.deadline.check()
        try pass.workload.check()

        var files: [FileFacts] = []
        var limitations = tree.limitations
        var inputDigest: [UInt8]?
        files.reserveCapacity(tree.files.count + tree.assetPacks.count)
        for result in consume results {
            switch result {
            case .inputDigest(let digest): inputDigest = digest
            case .files(let inspected):
                files += inspected.lazy.filter { !$0.isAppleDouble }
            case .damage(let limitation): limitations += limitation.map { [$0] } ?? []
            }
        }
        files.sort { $0.path < $1.path }
        let input = AppFacts.Input(
            name: tree.inputName, size: tree.input?.count ?? files.reduce(0) { $0 + $1.size },
            sha256: (inputDigest ?? Self.digest(of: files)).hex)
        return try AppAssembly(tree: tree, files: consume files, limitations: limitations).facts(input: input)
    }

    /// The seals come first, since the other files wait for them. Hashing is several times quicker than inflating, and
    /// is ranked by what it costs.
    private func jobs(for tree: AppTree) -> [Job] {
        let seals = tree.files.filter { HashPlan.isSeal($0.path) }
        let files = tree.files.filter { !HashPlan.isSeal($0.path) && !Libraries.isInfo($0.path) }
        let large = largest(of: files)
        let taken = Set(large.map(\.path))
        let weighted: [(job: Job, weight: Int)] =
            (large.isEmpty ? [] : [(.inspect(large), .max)])
            + files.filter { $0.size > Self.largestBatched && !taken.contains($0.path) }.map {
                (.inspect([$0]), $0.size)
            }
            + tree.assetPacks.map { (.inspectOnDemand($0), $0.size) }
            + tree.siblings.map { (.verify($0), $0.size) }
            + (tree.input.map { [(.hashInput($0), $0.count / 4)] } ?? [])
        let small = files.filter { $0.size <= Self.largestBatched }
        let batches = stride(from: 0, to: small.count, by: Self.batchSize).map {
            Job.inspect(Array(small[$0...].prefix(Self.batchSize)))
        }
        return seals.map(Job.inspectSeal) + weighted.sorted { $0.weight > $1.weight }.map(\.job) + batches
    }

    /// As many of the largest files as one thread can take without holding the others up. It takes them in turn, so
    /// that only one of them is in memory at a time.
    private func largest(of files: [FileEntry]) -> [FileEntry] {
        var share = files.reduce(0) { $0 + $1.size } / (threadCount + 1)
        return files.filter { $0.size > 8 << 20 }.sorted { $0.size > $1.size }.prefix { file in
            share -= file.size
            return share >= 0
        }
    }

    private static func perform(_ job: Job, with inspector: FileInspector) -> Result {
        func stream(_ path: String, _ read: () throws -> Result) -> Result {
            do {
                return try read()
            } catch {
                let error = ReadError(error)
                return .damage(error.code == .unsupported ? nil : Limitation(path, error.reason, isFatal: true))
            }
        }
        switch job {
        case .inspect(let entries): return .files(entries.map(inspector.inspect))
        case .inspectSeal(let entry):
            let file = inspector.inspect(entry)
            inspector.pass.hashPlan.note(seal: file)
            return .files([file])
        case .inspectOnDemand(let entry):
            var file = inspector.inspect(entry)
            file.isOnDemand = true
            return .files([file])
        case .verify(let entry):
            return stream(entry.path) {
                try entry.forEachChunk { _ in try inspector.deadline.check() }
                return .damage(nil)
            }
        case .hashInput(let source):
            return stream(".") {
                var digest = RunningDigest(.sha256)
                try source.forEachChunk { digest.update($0) }
                return .inputDigest(digest.finish())
            }
        }
    }

    /// A folder's hash is over each path, a NUL and the SHA-256 of the file's content, in order.
    private static func digest(of files: [FileFacts]) -> [UInt8] {
        var digest = RunningDigest(.sha256)
        for file in files {
            (Array(file.path.utf8) + [0] + (file.digests[.sha256] ?? [])).withView { digest.update($0) }
        }
        return digest.finish()
    }
}
