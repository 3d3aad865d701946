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
        case inspectOnDemand(FileEntry)
        case verify(FileEntry)
    }

    private enum Result: Sendable {
        case inputDigest([UInt8])
        case files([FileFacts])
        case damage(Limitation?)
    }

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
        func perform(_ jobs: [Job], _ hashPlan: HashPlan, _ libraries: Libraries) -> [Result] {
            Threads.map(jobs, threadCount: threadCount) {
                FileInspector(pass, hashPlan: hashPlan, libraries: libraries)
            } transform: { inspector, job in
                Self.perform(job, with: inspector)
            }
        }
        let sealJobs = tree.files.filter(Self.goesFirst).map { Job.inspect([$0]) }
        var results = sealJobs.isEmpty ? [] : perform(sealJobs, HashPlan(hashesAll: true), Libraries())
        let seals = results.flatMap { if case .files(let files) = $0 { files } else { [FileFacts]() } }
        let hashPlan = HashPlan(seals: seals.filter { HashPlan.isSeal($0.path) }, hashesAll: tree.input == nil)
        results += perform(jobs(for: tree), hashPlan, Libraries(infos: seals))
        try pass.deadline.check()
        try pass.workload.check()

        var files: [FileFacts] = []
        var limitations = tree.limitations
        var inputDigest: [UInt8]?
        for result in results {
            switch result {
            case .inputDigest(let digest): inputDigest = digest
            case .files(let inspected): files += inspected
            case .damage(let limitation): limitations += limitation.map { [$0] } ?? []
            }
        }
        files.removeAll { if case .appleDouble = $0.content { true } else { false } }
        files.sort { $0.path < $1.path }
        let input = AppFacts.Input(
            name: tree.inputName, size: tree.input?.count ?? files.reduce(0) { $0 + $1.size },
            sha256: (inputDigest ?? Self.digest(of: files)).hex)
        return try AppAssembly(tree: tree, files: files, limitations: limitations).facts(input: input)
    }

    /// The seals say which hashes the other files need, and the bundles' identifiers whose code is whose.
    private static func goesFirst(_ entry: FileEntry) -> Bool {
        HashPlan.isSeal(entry.path) || Libraries.isInfo(entry.path)
    }

    /// Hashing is several times quicker than inflating, and is ranked by what it costs.
    private func jobs(for tree: AppTree) -> [Job] {
        let files = tree.files.filter { !Self.goesFirst($0) }
        let large = largest(of: files)
        let taken = Set(large.map(\.path))
        let weighted: [(job: Job, weight: Int)] =
            (large.isEmpty ? [] : [(.inspect(large), .max)])
            + files.filter { !taken.contains($0.path) }.map { (.inspect([$0]), $0.size) }
            + tree.assetPacks.map { (.inspectOnDemand($0), $0.size) }
            + tree.siblings.map { (.verify($0), $0.size) }
            + (tree.input.map { [(.hashInput($0), $0.count / 4)] } ?? [])
        return weighted.sorted { $0.weight > $1.weight }.map(\.job)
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
