import Bytes

/// The time by which an app must be done.
package struct Deadline: Sendable {
    /// How soon a wait notices the end, in milliseconds.
    private static let pollInterval = 50

    private let end: Int
    private let limits: Limits

    package init(limits: Limits) {
        end = Environment.monotonicMilliseconds + 1000 * limits[.seconds]
        self.limits = limits
    }

    package func check() throws {
        if limits.isCancelled() { throw ReadError(.limitExceeded, "the scan was cancelled") }
        if Environment.monotonicMilliseconds > end {
            throw limits.exceeded(.seconds, by: "the time that the scan took")
        }
    }

    /// For work that cannot check the time often enough itself. When the time is up, it is left to finish unheeded.
    package func wait<Value: Sendable>(for work: @escaping @Sendable () throws -> Value) throws -> Value {
        let outcome = Monitor<Result<Value, any Error>?>(nil)
        let isStarted = Threads.detach {
            let result = Result(catching: work)
            outcome.update { $0 = result }
        }
        guard isStarted else { return try work() }
        while true {
            if let result = outcome.state(when: { $0 != nil }, orAfter: Self.pollInterval) { return try result.get() }
            try check()
        }
    }
}
