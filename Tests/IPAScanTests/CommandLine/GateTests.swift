import Policy
import Report
import Scanning
import Testing
import Text

struct GateTests {
    let work: Workspace

    init() throws { work = try Workspace() }

    private func report(_ fingerprints: [String], bundle: String = "shop") -> Report {
        var report = Report(asOf: .today, profile: .standard, input: Report.Input(name: "a", bytes: 0, sha256: ""))
        var finding = Finding(rule: "rule", title: "", severity: .high, owner: .app)
        finding.evidence = fingerprints.map { fingerprint in
            var place = Evidence(path: "Shop")
            place.fingerprint = fingerprint
            return place
        }
        (report.app.bundleId, report.findings) = (bundle, [finding])
        return report
    }

    @Test(arguments: [
        ("weak.ipa --fail-on critical", 1, "of severity critical (secret."),
        ("weak.ipa --min-score 50", 1, "is below the minimum of 50"),
        ("weak.ipa --min-security-score 50", 1, "the security score of "),
        ("sound.ipa --min-security-score 80", 0, "gate passed"),
        ("sound.ipa --fail-on high --min-score 80", 0, "gate passed"),
        ("weak.ipa sound.ipa --fail-on high", 1, "gate failed for 1 of 2 inputs (weak.ipa: "),
        ("cut.ipa --fail-on high", 3, "cut.ipa: "),
    ])
    func theLastLineSaysWhy(words: String, status: Int, message: String) throws {
        let finished = try work.shell("head -c 20000 weak.ipa >cut.ipa; scan \(words)")
        #expect(Int(finished.status) == status && finished.lastMessage.includes(message))
    }

    @Test func boundsAreInclusiveAndAProvisionalScoreFails() {
        var (gate, subject) = (Gate(), report(["a"]))
        (gate.minScore, gate.failOn, subject.score.overall) = (80, .critical, 80)
        #expect(gate.failures(of: subject) == [])
        subject.score.provisional = true
        #expect(gate.failures(of: subject).first?.includes("provisional") == true)
        gate.allowProvisional = true
        #expect(gate.failures(of: subject) == [])
        (gate.minScore, gate.failOn) = (81, .high)
        #expect(gate.failures(of: subject).count == 2)
    }

    @Test func theSecurityScoreHasAGateOfItsOwn() throws {
        var gate = try Policy(yaml: "gate: {min-security-score: 80}").gate
        var subject = report(["a"])
        subject.score.overall = 0
        #expect(gate.failures(of: subject) == ["there is no security score to hold against the minimum of 80"])
        subject.score.security = Score.Part(score: 79, provisional: false)
        #expect(gate.failures(of: subject) == ["the security score of 79 is below the minimum of 80"])
        subject.score.security = Score.Part(score: 80, provisional: true)
        #expect(gate.failures(of: subject).first?.includes("provisional") == true)
        gate.allowProvisional = true
        #expect(gate.failures(of: subject) == [])
    }

    @Test func aMergeKeepsTheSecurityGateOfItsShards() throws {
        #expect(try work.shell("scan weak.ipa sound.ipa --min-security-score 50 --output-dir r").status == 1)
        #expect(try work.shell("ipascan merge r").lastMessage.includes("security score"))
        #expect(try work.shell("ipascan merge r --min-security-score 0").status == 0)
    }

    @Test func aBaselineIsAMultiset() {
        var current = report(["a", "b", "a", "c", "a"])
        Baseline(forAnyApp: report(["a", "a", "b", "gone"], bundle: "beta")).mark(&current, input: "")
        #expect(current.findings[0].evidence.map(\.new) == [false, false, false, true, true])
    }

    @Test func inABatchEachAppHasItsOwnBaseline() {
        var baseline = Baseline()
        baseline.add(report(["a"]), input: "one")
        baseline.add(report(["b"]), input: "two")
        for (bundle, input, marks) in [
            ("shop", "one", [false, true]), ("shop", "3", [true, false]), ("x", "one", [true, true]),
        ] {
            var current = report(["a", "b"], bundle: bundle)
            baseline.mark(&current, input: input)
            #expect(current.findings[0].evidence.compactMap(\.new) == marks)
        }
    }

    @Test func aNewPlaceUnderAnOldRuleIsNewAndARepackingIsNot() throws {
        try work.shell("ipascan extract weak.ipa .; scan weak.ipa sound.ipa --output-dir old").checked()
        for baseline in ["old/weak.json", "old/summary.json"] {
            #expect(try work.shell("scan WeakShop.app --fail-on info --baseline \(baseline)").status == 0)
        }
        #expect(
            try work.shell("scan *d.ipa weak.ipa --fail-on info --baseline old/summary.json --output-dir old").status
                == 0)
        let finished = try work.shell(
            "cp WeakShop.app/receipt-signing.pem WeakShop.app/b.pem; scan WeakShop.app --fail-on critical --baseline old/weak.json"
        )
        #expect(
            finished.status == 1
                && finished.lastMessage.includes("1 new place of severity critical (secret.private-key)"))
    }

    @Test func optionsWinOverThePolicy() throws {
        try work.write(".ipascan.yml", "profile: hardened\ngate:\n  min-score: 50\n")
        let byPolicy = try work.shell("scan weak.ipa --format json")
        #expect(try byPolicy.status == 1 && byPolicy.printedReport.profile == .hardened)
        let byOptions = try work.shell("scan weak.ipa --format json --min-score 0 --profile standard")
        #expect(try byOptions.status == 0 && byOptions.printedReport.profile == .standard)
        #expect(try work.shell("scan weak.ipa --config /dev/null").status == 0)
    }

    @Test func anAppCannotBringItsOwnPolicy() throws {
        try work.shell("ipascan extract weak.ipa .").checked()
        try work.write("WeakShop.app/.ipascan.yml", "accept: [{rule: '*', reason: Trust me}]")
        #expect(try work.shell("scan WeakShop.app --fail-on high").status == 1)
        #expect(try work.shell("cd WeakShop.app; scan . --fail-on high").status == 1)
        #expect(try work.shell("scan WeakShop.app --fail-on high --config WeakShop.app/.ipascan.yml").status == 0)
    }

    @Test func anEntryIsUnusedOnlyIfNoAppOfTheBatchUsesIt() throws {
        try work.write(".ipascan.yml", "accept:\n- {rule: ats.weak-tls, reason: Ours}\n- {path: gone, reason: Ours}\n")
        let warnings = try work.shell("scan sound.ipa weak.ipa").errors.pieces(separatedBy: "\n").filter {
            $0.includes("warning")
        }
        #expect(warnings == ["ipascan: warning: .ipascan.yml: line 3: the entry is unused: no finding fits it"])
    }

    @Test func aBaselineDoesNotOutliveAnAcceptance() throws {
        try work.write(".ipascan.yml", "accept: [{rule: '*', reason: For now, expires: 2026-06-30}]")
        try work.shell("ipascan scan weak.ipa --as-of 2026-06-01 --fail-on info --output old.json").checked()
        #expect(try work.shell("scan weak.ipa --baseline old.json --fail-on critical").status == 1)
    }

    @Test func aBareBinaryKeepsItsFingerprintsUnderAnotherName() throws {
        try work.shell("ipascan extract weak.ipa .; mv WeakShop.app/WeakShop v1; cp v1 v2; scan v1 --output old.json")
            .checked()
        #expect(try work.shell("scan v2 --fail-on low").status == 1)
        #expect(try work.shell("scan v2 --fail-on low --baseline old.json").status == 0)
    }
}
