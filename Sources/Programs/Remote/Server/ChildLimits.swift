import Bytes
import Platform
import Text

/// The time and memory that a child process may take.
struct ChildLimits: Sendable {
    let seconds: Int
    var memory: Int?

    /// Throws if the child has passed a limit. `start` is on the monotonic clock, in milliseconds.
    func check(_ child: Subprocess, doing task: String, since start: Int) throws {
        guard Environment.monotonicMilliseconds - start < seconds * 1000 else {
            throw ReadError(.limitExceeded, "\(task) took more than the server's limit of \(seconds) s")
        }
        if let memory, child.residentBytes ?? 0 > memory {
            throw ReadError(.limitExceeded, "\(task) took more memory than the server's limit of \(memory.byteSize)")
        }
    }
}
