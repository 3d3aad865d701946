import Bytes
import CommandSupport
import Platform
import Report
import Scanning
import Time

/// The work in the background: summaries that have gone stale, and scanning each app's latest build again once the
/// rules or the advisories have changed.
struct Upkeep {
    private static let summaryBatch = 100

    private let scanner: Scanner
    private let metrics: Metrics
    /// In seconds. Zero turns the scans off.
    private let interval: Int
    private var lastCheck = Environment.monotonicSeconds
    private var edition = ""
    private var outdated: [Scan] = []
    /// The ids of the scans that have had their try under this edition.
    private var tried: Set<Int> = []

    static func start(scanner: Scanner, metrics: Metrics, interval: Int) throws {
        let isRunning = Threads.detach {
            var upkeep = Upkeep(scanner: scanner, metrics: metrics, interval: interval)
            while !Service.isAskedToStop { Service.pause(milliseconds: upkeep.step() ? 10 : 500) }
        }
        guard isRunning else { throw ReadError(.system, "no thread can be started") }
    }

    private init(scanner: Scanner, metrics: Metrics, interval: Int) {
        self.scanner = scanner
        self.metrics = metrics
        self.interval = interval
    }

    /// - Returns: Whether it got anything done.
    private mutating func step() -> Bool {
        guard scanner.queue.hasFreeWorker else { return false }
        if interval > 0, Environment.monotonicSeconds - lastCheck >= interval {
            lastCheck = Environment.monotonicSeconds
            _ = ExitStatus.reporting { try findOutdatedBuilds() }
        }
        defer { metrics.note(rescansPending: outdated.count) }
        let hasRefreshed = refreshSummaries()
        guard let scan = outdated.popLast() else { return hasRefreshed }
        tried.insert(scan.id)
        rescan(scan)
        return true
    }

    /// What fails here fails for the list that needs it too, and is reported there.
    private func refreshSummaries() -> Bool {
        let records = scanner.records
        let stale = (try? records.store.scansWithStaleSummaries(limit: Self.summaryBatch)) ?? []
        let refreshed = stale.compactMap { try? records.summarised($0) }
        return refreshed.contains { !$0.summary.isStale }
    }

    private mutating func findOutdatedBuilds() throws {
        let current = try scanner.workers.edition()
        if current != edition { tried = [] }
        edition = current
        outdated = try scanner.records.store.apps(of: .all).map(\.latest)
            .filter { $0.edition != current && !tried.contains($0.id) }
            .sorted { $0.id < $1.id }
    }

    /// It takes one core and no place in the queue, so no upload waits for it.
    private mutating func rescan(_ listed: Scan) {
        let store = scanner.records.store
        do {
            guard let scan = try store.read({ try $0.scan(id: listed.id) }), scan.edition == listed.edition else {
                return
            }
            _ = try scanner.renew(
                scan, profile: scan.profile == .hardened ? .hardened : scanner.workers.profile, asOf: .today,
                edition: edition, by: AuditEntry.server, threadCount: 1)
        } catch let error as UsageError {
            // The fault is the server's, such as advisories that cannot be read, so the others would fare no better.
            Console.warn("no build can be scanned again: \(error)")
            tried.formUnion(outdated.map(\.id))
            outdated = []
        } catch {
            guard !Service.isAskedToStop else { return }
            Console.warn("\(listed.sha256) could not be scanned again: \(error)")
            try? store.note(problem: "it could not be scanned again: \(error)", of: listed)
        }
    }
}
