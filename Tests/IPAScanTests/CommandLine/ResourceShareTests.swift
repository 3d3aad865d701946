import Platform
import Testing

struct ResourceShareTests {
    private func share(_ files: [String: String]) throws -> (cores: Int?, memory: Int?) {
        let scratch = try Scratch()
        for (path, text) in files { try scratch.write(path, text: text + "\n") }
        let share = ResourceShare(root: scratch.path)
        return withExtendedLifetime(scratch) { (share.coreCount, share.memoryBytes) }
    }

    @Test func theTightestLimitOfAnyGroupAboveHolds() throws {
        let share = try share([
            "proc/self/cgroup": "0::/pods/one:a", "proc/self/status": "Name:\tx\nCpus_allowed:\tffffffff,ffffffff",
            "sys/fs/cgroup/pods/one:a/cpu.max": "max 100000", "sys/fs/cgroup/pods/cpu.max": "150000 100000",
            "sys/fs/cgroup/cpu.max": "800000 100000",
            "sys/fs/cgroup/pods/one:a/memory.max": "2048", "sys/fs/cgroup/pods/memory.max": "max",
        ])
        #expect(share.cores == 2 && share.memory == 2048)
    }

    @Test func versionOneIsReadToo() throws {
        let share = try share([
            "proc/self/cgroup": "5:cpuset:/\n4:cpu,cpuacct:/job\n3:memory:/job",
            "sys/fs/cgroup/cpu/job/cpu.cfs_quota_us": "300000", "sys/fs/cgroup/cpu/job/cpu.cfs_period_us": "100000",
            "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": "4096",
        ])
        #expect(share.cores == 3 && share.memory == 4096)
    }

    @Test func theAffinityMaskLimitsTheCores() throws {
        let status = "Cpus_allowed:\t00000001,0000000c\nCpus_allowed_list:\t2-3,32"
        #expect(try share(["proc/self/status": status]).cores == 3)
        #expect(try share([:]) == (nil, nil))
    }
}
