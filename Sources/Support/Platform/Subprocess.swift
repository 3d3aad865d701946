import Bytes
import CPlatform
import Text

#if canImport(Darwin)
    import Darwin
#else
    import Glibc
#endif

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A child process. Any thread may start, wait for or kill one. It is killed if it outlives this object.
package final class Subprocess: Sendable {
    package enum Ending: Sendable, Equatable, CustomStringConvertible {
        case exited(Int32)
        case signalled(Int32)

        package var description: String {
            switch self {
            case .exited(let status): "ended with status \(status)"
            case .signalled(let signal): "was ended by signal \(signal)"
            }
        }
    }

    package let id: pid_t
    /// Once the child is reaped its id may be another's, so reaping and killing share this lock.
    private let ending = Monitor<Ending?>(nil)

    /// A stream that is nil goes to /dev/null. `environment` is added to this process's own.
    package init(
        _ executable: String, arguments: [String], input: File? = nil, output: File? = nil, errors: File? = nil,
        environment: [String: String] = [:]
    ) throws {
        #if canImport(Darwin)
            var actions: posix_spawn_file_actions_t?
            var attributes: posix_spawnattr_t?
        #else
            var actions = posix_spawn_file_actions_t()
            var attributes = posix_spawnattr_t()
        #endif
        posix_spawn_file_actions_init(&actions)
        posix_spawnattr_init(&attributes)
        let variables = ProcessInfo.processInfo.environment.merging(environment) { _, added in added }
        let words = ([executable] + arguments).map { strdup($0) } + [nil]
        let assignments = variables.map { strdup("\($0)=\($1)") } + [nil]
        defer {
            for text in words + assignments { free(text) }
            posix_spawnattr_destroy(&attributes)
            posix_spawn_file_actions_destroy(&actions)
        }

        for (file, target) in [(input, STDIN_FILENO), (output, STDOUT_FILENO), (errors, STDERR_FILENO)] {
            if let file {
                posix_spawn_file_actions_adddup2(&actions, file.descriptor, target)
            } else {
                posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0)
            }
        }
        var (blocked, restored) = (sigset_t(of: []), sigset_t(of: [SIGPIPE, SIGTERM, SIGCHLD]))
        posix_spawnattr_setsigmask(&attributes, &blocked)
        posix_spawnattr_setsigdefault(&attributes, &restored)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))

        var id = pid_t()
        let status = File.descriptorLock.update { _ in
            posix_spawnp(&id, executable, &actions, &attributes, words, assignments)
        }
        withExtendedLifetime((input, output, errors)) {}
        guard status == 0 else {
            throw ReadError(.system, "\(executable) cannot be started: \(ReadError(systemCode: status))")
        }
        self.id = id
    }

    deinit { kill() }

    /// Nil if the child still runs after that time.
    package func wait(seconds: Int) -> Ending? {
        let deadline = Environment.monotonicMilliseconds + seconds * 1000
        var pause: UInt32 = 100
        while true {
            if let ending = ending.update({ reap(into: &$0, options: WNOHANG) }) { return ending }
            guard Environment.monotonicMilliseconds < deadline else { return nil }
            usleep(pause)
            pause = min(pause + pause / 4, 20_000)
        }
    }

    /// Ends the child at once, unless it has ended, and says how it did.
    @discardableResult package func kill() -> Ending {
        ending.update { ending in
            if ending == nil { Signals.send(SIGKILL, to: id) }
            return reap(into: &ending, options: 0) ?? .signalled(SIGKILL)
        }
    }

    /// The memory that it holds now; nil where the system does not say.
    package var residentBytes: Int? {
        #if canImport(Darwin)
            var task = proc_taskinfo()
            let size = Int32(MemoryLayout.size(ofValue: task))
            guard proc_pidinfo(id, PROC_PIDTASKINFO, 0, &task, size) == size else { return nil }
            return Int(clamping: task.pti_resident_size)
        #else
            let fields = Environment.systemText(at: "/proc/\(id)/statm")?.pieces(separatedBy: " ")
            return fields?.dropFirst().first.flatMap { Int($0) }.map { $0 * Int(getpagesize()) }
        #endif
    }

    private func reap(into ending: inout Ending?, options: Int32) -> Ending? {
        while ending == nil {
            var status: Int32 = 0
            let reaped = waitpid(id, &status, options)
            if reaped == 0 { break }
            if reaped == id {
                ending = status & 0x7f == 0 ? .exited(status >> 8 & 0xff) : .signalled(status & 0x7f)
            } else if ipascan_errno() != EINTR {
                // The system reaps by itself for a process that was started with SIGCHLD ignored.
                ending = .exited(-1)
            }
        }
        return ending
    }
}

extension Environment {
    /// The running program's own file.
    package static let executablePath: String = {
        #if canImport(Darwin)
            var path = [UInt8](repeating: 0, count: Int(MAXPATHLEN))
            let length = proc_pidpath(getpid(), &path, UInt32(MAXPATHLEN))
            if length > 0 { return String(decoding: path.prefix(Int(length)), as: UTF8.self) }
        #else
            if let path = absolutePath("/proc/self/exe") { return path }
        #endif
        let name = CommandLine.arguments.first ?? "ipascan"
        let folders = name.includes("/") ? [""] : Environment["PATH"]?.pieces(separatedBy: ":") ?? []
        return folders.lazy.compactMap { absolutePath($0.appending(path: name)) }.first ?? name
    }()

    /// The machine's memory, or less where a control group of a container or a batch job says so.
    package static var memoryBytes: Int {
        min(Int(clamping: ProcessInfo.processInfo.physicalMemory), ResourceShare().memoryBytes ?? .max)
    }

    static func systemText(at path: String) -> String? {
        (try? File(reading: path).readToEnd()).map { String(decoding: $0, as: UTF8.self) }
    }
}
