import Platform

/// Lets a few jobs run and a bounded number wait, in their order of arrival.
final class WorkQueue: Sendable {
    private struct State {
        var waiting: [(ticket: Int, subject: String)] = []
        var running: Set<String> = []
        var lastTicket = 0
    }

    private let workerCount: Int
    private let length: Int
    private let state = Monitor(State())

    init(workerCount: Int, length: Int) { (self.workerCount, self.length) = (workerCount, length) }

    var load: (running: Int, waiting: Int) { state.update { ($0.running.count, $0.waiting.count) } }

    var hasFreeWorker: Bool { state.update { $0.waiting.isEmpty && $0.running.count < workerCount } }

    /// Jobs on one subject run one after another, so that the later can use the result of the earlier.
    func run<R>(on subject: String, _ job: () throws -> R) throws -> R {
        let ticket = try state.update { state in
            guard state.waiting.count + state.running.count < workerCount + length else {
                throw Response.failure(503, "The queue is full. Try again shortly.").with("Retry-After", "5")
            }
            state.lastTicket += 1
            state.waiting.append((state.lastTicket, subject))
            return state.lastTicket
        }
        func isNext(_ state: State) -> Bool {
            state.running.count < workerCount
                && state.waiting.first { !state.running.contains($0.subject) }?.ticket == ticket
        }
        state.update(when: isNext) { state in
            state.waiting.removeAll { $0.ticket == ticket }
            state.running.insert(subject)
        }
        defer { state.update { _ = $0.running.remove(subject) } }
        return try job()
    }
}
