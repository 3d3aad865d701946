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
    let hashPlan: HashPlan
    let certificates = CertificateStore()
    let pool = BufferPool(budget: memoryBudget)
    private let builtTables = Monitor<WatchTables?>(nil)

    init(limits: Limits, watchlist: Watchlist, threadCount: Int, tree: AppTree, deadline: Deadline) {
        (self.limits, self.watchlist) = (limits, watchlist)
        let unpackedSize = [tree.files, tree.assetPacks].joined().reduce(0) { $0 + $1.size }
        sharedSize = threadCount > 1 ? max(1 << 19, unpackedSize / (2 * threadCount)) : .max
        self.deadline = deadline
        hashPlan = HashPlan(for: tree)
        workload = Workload(inputSize: tree.input?.count ?? unpackedSize, limits: limits)
    }

    /// Built on first use, while other threads are inflating.
    var tables: WatchTables {
        builtTables.update { built in
            let tables = built ?? WatchTables(Watchlist(merging: [watchlist, .libraryLiterals]))
            built = tables
            return tables
        }
    }
}
