import Batches
import Bytes
import Platform
import Policy
import Report
import Scanning
import Time

// Turns the words of a command into the values that the Kit floor takes.
extension Arguments {
    package func scanOptions() throws -> ScanOptions {
        var options = ScanOptions()
        options.profile = self[.profile].flatMap(Profile.init)
        options.limits = try limits()
        options.showsSecrets = has(.showSecrets)
        options.advisoriesPath = self[.advisories]
        options.dsymPaths = has(.dsym) ? all(.dsym) : nil
        options.sourceRoot = self[.sourceRoot].map {
            $0.utf8.first?.is("/") == true ? $0 : Environment.absolutePath($0) ?? $0
        }
        options.lockFilePaths = all(.lockFile)
        if let text = self[.asOf] {
            guard let day = Timestamp(text) else {
                throw UsageError("--as-of takes a date such as 2026-01-31, not '\(text)'")
            }
            options.asOf = day
        }
        return options
    }

    package func resources() throws -> ScanRun.Resources {
        var resources = ScanRun.Resources()
        resources.threadCount = try number(.jobs, in: 1...1024) ?? resources.threadCount
        resources.resumes = has(.resume)
        resources.memory = try self[.memory].map { text in
            guard let bytes = Int(quantity: text), bytes >= ScanRun.Resources.leastMemory else {
                throw UsageError("--memory takes a size of 64M or more, such as 4G, not '\(text)'")
            }
            return bytes
        }
        return resources
    }

    package func policyFile(scanning inputs: [String]) throws -> PolicyFile {
        try self[.config].map(PolicyFile.init(loading:))
            ?? PolicyFile.inWorkingFolder(scanning: inputs, warn: Console.warn)
    }

    /// An `earlier` gate, that of the shards to merge, wins over the policy's and loses to the options.
    package func judge(scanning inputs: [String], isBatch: Bool, earlier: Gate = Gate()) throws -> Judge {
        let policyFile = try policyFile(scanning: inputs)
        var gate = Gate()
        gate.failOn = self[.failOn].flatMap(Severity.init)
        gate.minScore = try number(.minScore, in: 0...100)
        gate.minSecurityScore = try number(.minSecurityScore, in: 0...100)
        let setting = has(.baseline) ? "--baseline" : "\(policyFile.name): baseline"
        let stored = try (self[.baseline] ?? policyFile.baselinePath).map { path in
            try configuring(setting) { try BaselineFile(loading: path, isForBatch: isBatch) }
        }
        var judge = Judge(policyFile, gate: gate.falling(backOn: earlier), baseline: stored?.baseline)
        judge.baselinePaths = stored?.paths ?? []
        return judge
    }

    package func inputList() throws -> InputList {
        let listed = try self[.inputsFrom].map { path in
            try configuring("--inputs-from: \(path)") { try InputList.paths(listedIn: path) }
        }
        let given = operands + (listed ?? [])
        guard !given.isEmpty else {
            throw UsageError(
                self[.inputsFrom].map { "\($0): it lists no inputs" } ?? "too few arguments; name an app to scan")
        }
        let readers = [given.contains("-") ? "-" : nil, self[.inputsFrom], self[.baseline]]
        guard readers.count(where: { $0 == "-" }) <= 1 else { throw UsageError("standard input can be read only once") }
        return InputList(given, isBatch: listed != nil, shard: try shard(), warn: Console.warn)
    }

    /// Those of the settings, as opposed to the apps and the baseline.
    package func settingsPaths(of judge: Judge) -> [String] {
        [judge.policyFile.name, self[.advisories], self[.inputsFrom], self[.authorities]].compactMap { $0 }
            + all(.dsym)
            + all(.lockFile)
    }

    private func shard() throws -> InputList.Shard? {
        guard let request = self[.shard] else { return nil }
        let numbers = request.split(separator: "/", omittingEmptySubsequences: false).map { Int($0) }
        guard numbers.count == 2, let index = numbers[0], let count = numbers[1],
            let shard = InputList.Shard(index: index, count: count)
        else { throw UsageError("--shard takes I/N with I from 0 to N-1, such as 0/4, not '\(request)'") }
        return shard
    }
}
