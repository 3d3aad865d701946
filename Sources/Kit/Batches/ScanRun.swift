import Platform
import Scanning

/// Scans the inputs of a collector on this machine.
package struct ScanRun {
    /// What the run may use. None of it changes a report.
    package struct Resources {
        package static let leastMemory = WorkerPool.leastShare

        package var threadCount = Environment.coreCount
        /// In bytes, for all workers together.
        package var memory: Int?
        /// Whether to keep the results in the collector's folder for which nothing has changed.
        package var resumes = false

        package init() {}
    }

    private var auditor: Auditor
    private let collector: ResultCollector
    /// One app with nothing to store needs no other process.
    private let pool: WorkerPool?

    /// A mistake in the options is thrown here, before any app is scanned.
    package init(_ options: ScanOptions, resources: Resources, collector: ResultCollector) throws {
        self.collector = collector
        auditor = try Auditor(options, policy: collector.judge.policy)
        auditor.threadCount = resources.threadCount
        auditor.quotesCode = collector.showsCode
        let needsWorkers = collector.inputs.isBatch || collector.folder != nil || resources.memory != nil
        pool = try needsWorkers ? WorkerPool(options, resources: resources, collector: collector) : nil
    }

    package func run() {
        let inputs = collector.inputs.inputs
        if let pool { return pool.scan(inputs) }
        for input in inputs { collector.add(input) { try auditor.audit(input.path) } }
    }
}
