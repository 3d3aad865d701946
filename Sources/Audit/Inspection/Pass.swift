import Bytes
import Container
import Cryptography
import Facts
import Platform

/// What the threads that inspect one app share.
final class Pass: Sendable {
    /// How many bytes of large files they may hold between them.
    private static let memoryBudget = 128 << 20

    let limits: Limits
    let watchlist: Watchlist
    /// A binary of this size would leave other threads idle, and is worth a second one.
    let sharedSize: Int
    let deadline: Deadline
    let workload: Workload
    let certificates = CertificateStore()
    let pool = BufferPool(budget: memoryBudget)
    private let builtTables = Monitor<WatchTables?>(nil)

    init(limits: Limits, watchlist: Watchlist, threadCount: Int, tree: AppTree) {
        (self.limits, self.watchlist) = (limits, watchlist)
        let unpackedSize = tree.files.reduce(0) { $0 + $1.size }
        sharedSize = threadCount > 1 ? max(1 << 19, unpackedSize / (2 * threadCount)) : .max
        deadline = Deadline(limits: limits)
        workload = Workload(inputSize: tree.input?.count ?? unpackedSize, limits: limits)
    }

    /// Built on first use, while other threads are inflating.
    var tables: WatchTables {
        builtTables.update { built in
            let tables = built ?? WatchTables(Watchlist(merging: [watchlist, .versionMarkers]))
            built = tables
            return tables
        }
    }
}

/// The time by which an app must be done. It is checked between files and between chunks.
struct Deadline: Sendable {
    private let end: Int
    private let isCancelled: @Sendable () -> Bool
    let error: ReadError

    init(limits: Limits) {
        end = Environment.monotonicSeconds + limits[.seconds]
        isCancelled = limits.isCancelled
        error = limits.exceeded(.seconds, by: "the time that the scan took")
    }

    func check() throws {
        if isCancelled() { throw ReadError(.limitExceeded, "the scan was cancelled") }
        if Environment.monotonicSeconds > end { throw error }
    }
}
