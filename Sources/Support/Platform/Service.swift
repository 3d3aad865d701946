import Bytes
import CPlatform
import Time

/// What a process that runs for long needs from the system.
package enum Service {
    nonisolated(unsafe) private static var stopSignal: sig_atomic_t = 0

    package static var isAskedToStop: Bool { stopSignal != 0 }

    package static var isSuperuser: Bool { geteuid() == 0 }

    package static var now: Timestamp { Timestamp(secondsSince1970: time(nil)) }

    /// From now on SIGINT and SIGTERM only set `isAskedToStop`.
    package static func catchStopSignals() {
        for number in [SIGINT, SIGTERM] { signal(number) { Service.stopSignal = $0 } }
    }

    /// The files and folders that any thread makes meanwhile are for this user alone.
    package static func withPrivateFiles<R>(_ body: () throws -> R) rethrows -> R {
        let before = umask(0o077)
        defer { umask(before) }
        return try body()
    }

    /// Keeps a variable from child processes.
    package static func forget(variable name: String) { unsetenv(name) }

    package static func pause(milliseconds: Int) {
        var duration = timespec(tv_sec: milliseconds / 1000, tv_nsec: milliseconds % 1000 * 1_000_000)
        nanosleep(&duration, nil)
    }

    /// Runs another program in this process, with its signals, streams and exit status. It returns only by throwing.
    package static func become(_ path: String, arguments: [String]) throws -> Never {
        execv(path, ([path] + arguments).map { strdup($0) } + [nil])
        throw ReadError.lastSystemError
    }
}
