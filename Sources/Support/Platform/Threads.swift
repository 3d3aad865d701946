import CPlatform

/// State that threads share, and can wait on.
package final class Monitor<State>: @unchecked Sendable {
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    private let changed = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)
    private var state: State

    package init(_ state: State) {
        self.state = state
        pthread_mutex_init(mutex, nil)
        pthread_cond_init(changed, nil)
    }

    deinit {
        pthread_cond_destroy(changed)
        pthread_mutex_destroy(mutex)
        changed.deallocate()
        mutex.deallocate()
    }

    package func update<R>(when isReady: (State) -> Bool = { _ in true }, _ body: (inout State) throws -> R) rethrows
        -> R
    {
        pthread_mutex_lock(mutex)
        defer {
            pthread_cond_broadcast(changed)
            pthread_mutex_unlock(mutex)
        }
        while !isReady(state) { pthread_cond_wait(changed, mutex) }
        return try body(&state)
    }

    /// The state, once it is ready or some milliseconds have passed.
    func state(when isReady: (State) -> Bool, orAfter milliseconds: Int) -> State {
        var end = timespec()
        clock_gettime(CLOCK_REALTIME, &end)
        let nanoseconds = end.tv_nsec + milliseconds * 1_000_000
        end = timespec(tv_sec: end.tv_sec + nanoseconds / 1_000_000_000, tv_nsec: nanoseconds % 1_000_000_000)
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        while !isReady(state), pthread_cond_timedwait(changed, mutex, &end) == 0 {}
        return state
    }
}

package enum Threads {
    /// Other threads get as much stack as the main one; macOS would give them 512 KiB.
    private static let stackSize = 8 << 20

    private final class Work: Sendable {
        let body: @Sendable () -> Void
        init(_ body: @escaping @Sendable () -> Void) { self.body = body }
    }

    /// Runs `body` on the calling thread and on `count - 1` others, and waits for all.
    package static func run(count: Int, _ body: @escaping @Sendable () -> Void) {
        let work = Work(body)
        let threads = (1..<max(count, 1)).compactMap { _ in start(work) }
        body()
        for thread in threads { pthread_join(thread, nil) }
    }

    /// Runs `aside` on another thread while `body` runs on this one. The two must share nothing that changes.
    package static func both(aside: () -> Void, _ body: () -> Void) {
        withoutActuallyEscaping(aside) { aside in
            nonisolated(unsafe) let aside = aside
            let work = Work { aside() }
            let thread = start(work)
            body()
            if let thread { pthread_join(thread, nil) } else { work.body() }
        }
    }

    /// Runs `body` on a thread that nobody waits for.
    /// - Returns: Whether the system gave one.
    package static func detach(_ body: @escaping @Sendable () -> Void) -> Bool {
        guard let thread = start(Work(body)) else { return false }
        pthread_detach(thread)
        return true
    }

    /// Transforms the items on up to `threadCount` threads, taking them in order. Each thread has one `Worker`.
    package static func map<Item: Sendable, Worker, Output: Sendable>(
        _ items: [Item], threadCount: Int, worker makeWorker: @escaping @Sendable () -> Worker,
        transform: @escaping @Sendable (Worker, Item) -> Output
    ) -> [Output] {
        let progress = Monitor((next: 0, outputs: [Output?](repeating: nil, count: items.count)))
        run(count: min(threadCount, items.count)) {
            let worker = makeWorker()
            var finished: (index: Int, output: Output)?
            while true {
                let index = progress.update { progress in
                    if let finished { progress.outputs[finished.index] = finished.output }
                    progress.next += 1
                    return progress.next - 1
                }
                guard index < items.count else { return }
                finished = (index, transform(worker, items[index]))
            }
        }
        return progress.update { $0.outputs.compactMap { $0 } }
    }

    package static func map<Item: Sendable, Output: Sendable>(
        _ items: [Item], threadCount: Int, transform: @escaping @Sendable (Item) -> Output
    ) -> [Output] {
        map(items, threadCount: threadCount, worker: {}, transform: { transform($1) })
    }

    private static func start(_ work: Work) -> pthread_t? {
        var attributes = pthread_attr_t()
        pthread_attr_init(&attributes)
        defer { pthread_attr_destroy(&attributes) }
        pthread_attr_setstacksize(&attributes, stackSize)
        #if canImport(Darwin)
            var thread: pthread_t?
        #else
            var thread = pthread_t()
        #endif
        let retained = Unmanaged.passRetained(work)
        let status = pthread_create(
            &thread, &attributes,
            { argument in
                // It is optional on Linux only. Declaring it so crashes Swift 6.3 against Darwin's headers.
                let context: UnsafeMutableRawPointer? = argument
                if let context { Unmanaged<Work>.fromOpaque(context).takeRetainedValue().body() }
                return nil
            }, retained.toOpaque())
        if status != 0 { retained.release() }
        return status == 0 ? thread : nil
    }
}
