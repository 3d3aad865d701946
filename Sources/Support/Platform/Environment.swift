import CPlatform

package enum Environment {
    /// The value of a variable that is set and not empty.
    package static subscript(name: String) -> String? {
        getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
    }

    /// The machine's cores, or fewer where a CPU quota or the affinity mask says so.
    package static let coreCount = max(1, min(sysconf(Int32(_SC_NPROCESSORS_ONLN)), ResourceShare().coreCount ?? .max))

    package static var monotonicSeconds: Int { monotonicMilliseconds / 1000 }

    package static var monotonicMilliseconds: Int {
        var now = timespec()
        clock_gettime(CLOCK_MONOTONIC, &now)
        return now.tv_sec * 1000 + now.tv_nsec / 1_000_000
    }

    package static func absolutePath(_ path: String) -> String? {
        guard let resolved = realpath(path, nil) else { return nil }
        defer { free(resolved) }
        return String(cString: resolved)
    }

    /// A closed pipe, or a file past its size limit, then fails the write instead of ending the process.
    package static func ignoreBrokenPipes() {
        ipascan_ignore_broken_pipes()
        signal(SIGXFSZ) { _ in }
    }

    package static func exit(_ status: Int32) -> Never { CPlatform.exit(status) }
}
