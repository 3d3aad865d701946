import Bytes
import Report
import Testing

@Suite struct ScoreTests {
    private func finding(_ rule: Int, _ severity: Severity, owner: Owner = .app) -> Finding {
        var finding = Finding(rule: "rule-\(rule)", title: "", severity: severity, owner: owner)
        finding.masvs = [MASVSControl.all[rule].id]
        finding.category = category(of: rule)
        return finding
    }

    private func category(of rule: Int) -> RuleCategory { rule % 2 == 0 ? .security : .release }

    /// One rule for each control.
    private func scored(_ findings: [Finding], change: (inout Report) -> Void = { _ in }) -> Report {
        var report = Report(asOf: .today, profile: .standard, input: .init(name: "", bytes: 0, sha256: ""))
        report.findings = findings
        report.checks = MASVSControl.all.enumerated().map { index, control in
            let rule = "rule-\(index)"
            var check = Check(rule: rule, title: "", status: findings.contains { $0.rule == rule } ? .fail : .pass)
            check.masvs = [control.id]
            check.category = category(of: index)
            return check
        }
        report.score.security = Score.Part(provisional: false)
        report.score.release = Score.Part(provisional: false)
        change(&report)
        report.rescore()
        return report
    }

    private func randomFindings(seed: Int) -> [Finding] {
        var random = SeededRandom(seed: seed)
        let severities = Severity.allCases.prefix(2 + seed % 4)
        return (0..<Int.random(in: 1...10, using: &random)).map { _ in
            var finding = finding(.random(in: 0..<5, using: &random), severities.randomElement(using: &random) ?? .low)
            finding.confidence = Confidence.allCases.randomElement(using: &random) ?? .certain
            return finding
        }
    }

    private func numbers(_ report: Report) -> [Int] {
        [report.score.overall, report.score.security?.score, report.score.release?.score].map { $0 ?? -1 }
            + MASVSGroup.allCases.map { report.score.groups[$0.rawValue]?.score ?? -1 }
    }

    @Test func fixingAFindingNeverLowersAScoreOrTheGrade() throws {
        for seed in 0..<100 {
            let findings = randomFindings(seed: seed)
            let before = scored(findings)
            for index in findings.indices {
                let after = scored(findings.indices.filter { $0 != index }.map { findings[$0] })
                #expect(zip(numbers(after), numbers(before)).allSatisfy { $0 >= $1 }, "seed \(seed)")
                #expect(try #require(after.score.grade) >= #require(before.score.grade), "seed \(seed)")
                for part in [\Score.security, \.release] {
                    let grades = try [before, after].map { try #require($0.score[keyPath: part]?.grade) }
                    #expect(grades[1] >= grades[0], "seed \(seed)")
                }
            }
        }
    }

    @Test func theScoreIs100LessTheCostsShownInAnyOrder() {
        for seed in 0..<100 {
            let report = scored(randomFindings(seed: seed))
            #expect(report.score.overall == max(0, report.findings.reduce(100) { $0 - $1.cost }))
            #expect(scored(randomFindings(seed: seed).reversed()).score == report.score)
        }
    }

    @Test func eachPartIsTheScoreOfItsOwnFindingsAlone() {
        for seed in 0..<100 {
            let findings = randomFindings(seed: seed)
            let both = scored(findings).score
            for (category, part) in [(RuleCategory.security, both.security), (.release, both.release)] {
                let alone = scored(findings.filter { $0.category == category }).score
                #expect(part?.score == alone.overall && part?.grade == alone.grade, "seed \(seed)")
            }
        }
    }

    @Test func passesInformationAndAcceptedFindingsChangeNoScore() {
        for seed in 0..<50 {
            let findings = randomFindings(seed: seed)
            let padded = scored(findings + [finding(0, .info), finding(9, .info)]) {
                $0.checks += $0.checks.filter { $0.status == .pass }
                $0.suppressed = [finding(0, .critical)]
            }
            #expect(numbers(padded) == numbers(scored(findings)))
        }
    }

    @Test func harmlessFilesDoNotRaiseAScore() throws {
        let app = try AppFiles.minimal.settingInfo("NSAppTransportSecurity", to: ["NSAllowsArbitraryLoads": true])
        let padded = (0..<50).reduce(app) { $0.setting("text/\($1).strings", text: "a = b;") }
        #expect(try numbers(padded.audit()) == numbers(app.audit()))
    }

    @Test func theCostsAreThoseOfTheManual() {
        let costs = [Severity.critical, .high, .medium, .low, .info].map { scored([finding(0, $0)]).findings[0].cost }
        #expect(costs == [50, 20, 6, 2, 0])
        let repeated = scored(Array(repeating: finding(0, .medium, owner: .thirdParty), count: 4))
        #expect(repeated.findings.map(\.cost) == [6, 3, 3, 0])
        #expect(repeated.score.groups["STORAGE"]?.score == 76)
        #expect([90, 89, 80, 79, 65, 64, 50, 49].map(Score.Grade.init(score:)) == [.a, .b, .b, .c, .c, .d, .d, .f])
    }

    @Test func aGraveFindingCapsTheGradeAndAThousandSlightOnesDoNotSinkIt() {
        #expect(scored([finding(0, .high)]).score.grade == .c)
        #expect(scored([finding(0, .critical)]).score.grade == .f)
        #expect(scored(Array(repeating: finding(0, .low), count: 1000)).score.grade == .a)
    }

    @Test func whatWasNotAssessedIsNotPassed() {
        let score = scored([]) { report in
            for index in 0..<3 { report.checks[index].status = .notAssessed }
        }.score
        #expect(score.groups["STORAGE"]?.score == nil)
        #expect(score.groups["CRYPTO"].map { [$0.assessed, $0.applicable] } == [1, 2])
        #expect((score.assessed, score.applicable) == (21, 24))
        #expect(score.controls["MASVS-CRYPTO-1"] == .notAssessed && score.controls["MASVS-CRYPTO-2"] == .pass)
    }

    @Test func anIncompleteScanHasNoScoreAndPassesNoControl() {
        let report = scored([finding(0, .low)]) { $0.complete = false }
        #expect(numbers(report).allSatisfy { $0 == -1 })
        #expect(report.score.grade == nil)
        #expect(!report.score.controls.values.contains(.pass))
    }

    @Test func theWeakSampleFailsAndTheSoundOneExcels() throws {
        #expect(try #require(audit(Project.weakSample).score.overall) < 50)
        let sound = try audit(Project.soundSample).score
        #expect(try #require(sound.overall) >= 90)
        #expect(!sound.provisional)
    }
}
