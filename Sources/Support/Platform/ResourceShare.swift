import Bytes
import Text

/// What a container, a batch job or `taskset` leaves this process of the machine. Linux tells it in files.
package struct ResourceShare {
    /// Put before each path.
    private let root: String

    package init(root: String = "") { self.root = root }

    /// Nil if nothing limits it. A quota of part of a core counts as a whole one.
    package var coreCount: Int? {
        let unified = groups(of: nil).compactMap { group -> Int? in
            let words = text(at: group + "/cpu.max")?.pieces(separatedBy: " ") ?? []
            return Self.cores(quota: words.first, period: words.last)
        }
        let legacy = groups(of: "cpu").compactMap {
            Self.cores(quota: text(at: $0 + "/cpu.cfs_quota_us"), period: text(at: $0 + "/cpu.cfs_period_us"))
        }
        return (unified + legacy + [allowedCoreCount].compactMap { $0 }).min()
    }

    /// Nil if nothing limits it.
    package var memoryBytes: Int? {
        let files =
            groups(of: nil).map { $0 + "/memory.max" } + groups(of: "memory").map { $0 + "/memory.limit_in_bytes" }
        return files.compactMap { text(at: $0).flatMap { Int($0) } }.min()
    }

    /// Those of the affinity mask, which also reflects a cpuset.
    private var allowedCoreCount: Int? {
        let lines = text(at: "/proc/self/status")?.pieces(separatedBy: "\n") ?? []
        let mask = lines.lazy.compactMap { $0.removing(prefix: "Cpus_allowed:") }.first
        return mask?.utf8.compactMap(\.hexValue).reduce(0) { $0 + $1.nonzeroBitCount }
    }

    /// The folders of this process's control group and of all above it: those of version 2, or those of one
    /// controller of version 1.
    private func groups(of controller: String?) -> [String] {
        let lines = text(at: "/proc/self/cgroup")?.pieces(separatedBy: "\n") ?? []
        return lines.flatMap { line -> [String] in
            let fields = line.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false).map(String.init)
            guard fields.count == 3, controller.map(fields[1].pieces(separatedBy: ",").contains) ?? fields[1].isEmpty
            else { return [] }
            return fields[2].lineage.map { "/sys/fs/cgroup".appending(path: controller ?? "") + $0 }
        }
    }

    private static func cores(quota: String?, period: String?) -> Int? {
        guard let quota = quota.flatMap({ Int($0) }), let period = period.flatMap({ Int($0) }), quota > 0, period > 0
        else { return nil }
        return (quota - 1) / period + 1
    }

    private func text(at path: String) -> String? { Environment.systemText(at: root + path)?.trimmed }
}
