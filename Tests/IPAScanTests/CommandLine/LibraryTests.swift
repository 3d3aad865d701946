import Bytes
import IPAScanKit
import Platform
import Testing

struct LibraryTests {
    @Test func theLibraryGivesWhatTheCommandPrints() throws {
        let audit = try Audit(path: Project.weakSample, hardened: true)
        let words = ["scan", Project.weakSample, "--profile", "hardened", "--format", "json"]
        #expect(try audit.json() == run([Project.executable] + words).checked())
        #expect(audit.score == 0)
    }

    private static let policy = """
        gate:
          fail-on: critical
        accept:
          - rule: ats.arbitrary-loads
            reason: A test
        """

    private func options(_ configure: (inout Audit.Options) throws -> Void = { _ in }) rethrows -> Audit.Options {
        var options = Audit.Options()
        options.asOf = "\(Project.day)"
        try configure(&options)
        return options
    }

    @Test func aPolicyShapesEveryFormatAsItDoesForTheCommand() async throws {
        let work = try Workspace()
        try work.write("policy.yml", Self.policy)
        let options = try options { $0.policy = try Audit.Policy(path: work.scratch["policy.yml"]) }
        let audit = try await Audit.scan(work.scratch["weak.ipa"], options: options)
        let formats: [String: Audit.Format] = [
            "terminal": .terminal, "json": .json, "html": .html, "markdown": .markdown, "sarif": .sarif,
            "junit": .junit, "gitlab": .gitlab, "cyclonedx": .cyclonedx,
        ]
        _ = try work.shell(
            "scan weak.ipa --config policy.yml " + formats.keys.map { "--output \($0)=\($0)" }.joined(separator: " "))
        for (name, format) in formats { #expect(try audit.rendered(as: format) == work.read(name), "\(name)") }
        #expect(Set(audit.acceptedFindings.map(\.rule)) == ["ats.arbitrary-loads"])
        #expect(!audit.findings.contains { $0.rule == "ats.arbitrary-loads" })
        #expect(audit.findings.first?.severity == .critical)
        #expect(audit.verdict != .passed)
    }

    @Test func aStoredReportServesAsABaseline() throws {
        let scratch = try Scratch()
        let first = try Audit(path: Project.weakSample, options: options { $0.failOn = .high })
        #expect(first.verdict != .passed)
        try scratch.write("last.json", text: first.json())
        let stored = try Audit(reportAt: scratch["last.json"])
        #expect(stored.findings == first.findings && stored.app == first.app)

        let judged = options {
            $0.failOn = .high
            $0.baseline = stored
        }
        let second = try Audit(path: Project.weakSample, options: judged)
        #expect(second.verdict == .passed)
        #expect(Set(second.findings.flatMap(\.places).map(\.isNew)) == [false])
    }

    @Test func anErrorHasAKindAndNamesItsCause() throws {
        let work = try Workspace()
        func failure(_ name: String, _ configure: (inout Audit.Options) -> Void = { _ in }) -> AuditError? {
            #expect(throws: AuditError.self) { try Audit(path: work.scratch[name], options: options(configure)) }
        }
        #expect(failure("absent.ipa")?.description == "no such file or directory")
        #expect(failure("absent.ipa")?.kind == .system)
        #expect(failure("broken.ipa")?.kind == .notAnApp)
        #expect(failure("sound.ipa") { $0.asOf = "tomorrow" }?.kind == .configuration)
        #expect(failure("sound.ipa") { $0.threadCount = 0 }?.kind == .configuration)
        #expect(failure("sound.ipa") { $0.minimumScore = 101 }?.kind == .configuration)
        let mistake = #expect(throws: AuditError.self) { try Audit.Policy(yaml: "\ngait: {}") }
        #expect(mistake?.kind == .configuration)
        #expect(mistake?.description == "policy: line 2: unknown key 'gait'; did you mean gate?")
    }

    @Test func aCancelledTaskGetsNoAudit() async {
        let task = Task {
            withUnsafeCurrentTask { $0?.cancel() }
            return try await Audit.scan(Project.weakSample)
        }
        let error = await #expect(throws: AuditError.self) { try await task.value }
        #expect(error?.kind == .cancelled)
    }

    @Test func cancellingStopsAScanThatHasBegun() {
        let checks = Monitor(0)
        let error = #expect(throws: ReadError.self) {
            try audit(Project.weakSample) { auditor in
                auditor.limits.isCancelled = {
                    checks.update { count in
                        count += 1
                        return count > 3
                    }
                }
            }
        }
        #expect(error?.reason == "the scan was cancelled")
    }
}
