import Documents
import Renderers
import Report
import Rules
import Testing
import Text
import Time

/// What the grade, the groups and the controls say of whole apps.
@Suite struct GradeTests {
    private static let expired: PlistValue = .date(Timestamp(secondsSince1970: 1_577_836_800))

    @Test func howABuildIsSignedDoesNotMoveItsSecurityScore() throws {
        let weakness = Example.Part.info(["NSAppTransportSecurity": ["NSAllowsArbitraryLoads": true]])
        let development: Example = [
            weakness, .entitlements(["get-task-allow": true, "keychain-access-groups": ["TEAM123456.*"]]),
            .profile(["ProvisionedDevices": ["00008030-0011"], "ExpirationDate": Self.expired]),
        ]
        let enterprise: Example = [weakness, .profile(["ProvisionsAllDevices": true])]
        let builds: [Example] = [[weakness], [weakness, .unsigned], development, enterprise]
        let scores = try builds.map { try AppFiles(building: $0).audit().score }
        #expect(scores.map(\.security?.score) == [80, 80, 80, 80])
        #expect(try #require(scores[2].release?.score) < 80)
    }

    @Test func noRuleOnSignaturesOrTheStoreCountsAsSecurity() {
        let rules = Catalogue.descriptions.filter { $0.id.begins(with: "signing.") || $0.id.begins(with: "store.") }
        #expect(rules.count > 10 && rules.allSatisfy { $0.category == .release })
    }

    @Test func anExpiredProfileDecidesNoControlAndCitesNoLaw() throws {
        let report = try AppFiles(building: [.profile(["ExpirationDate": Self.expired])]).audit()
        #expect(report.findings(of: "signing.profile-expired").map(\.regulations) == [[]])
        #expect(report.score.controls["MASVS-RESILIENCE-2"] == .notAssessed)
    }

    @Test func logicInAnotherLanguageLeavesOnlySecurityProvisional() throws {
        let report = try AppFiles.minimal.setting("flutter_assets/kernel_blob.bin", text: "dart").audit()
        #expect(report.score.security?.provisional == true)
        #expect(report.score.release?.provisional == false && !report.score.provisional)
        let page = try Format.html.render(report)
        #expect(page.includes("The grade is provisional") && page.includes("rules not assessed"))
        #expect(report.checks.contains { $0.regulations?.contains("PCI DSS 4.2.1") == true })
    }

    @Test func fixFirstLeadsWithSecurity() throws {
        let example: Example = [.entitlements(["get-task-allow": true]), .info(["UIFileSharingEnabled": true])]
        let report = try AppFiles(building: example).audit()
        #expect(report.findings.first?.rule == "signing.debuggable")
        let page = try Format.html.render(report)
        let firstFix = page.pieces(separatedBy: "\n").first { $0.includes("href=\"#finding-") }
        #expect(firstFix?.includes("storage.file-sharing") == true)
        let lastLine = try Format.terminal.render(report).trimmed.pieces(separatedBy: "\n").last
        #expect(lastLine?.begins(with: "Security 98, grade A") == true)
    }

    @Test func aBarelyAssessedGroupHasNoFullBar() throws {
        var report = try StockReports.sound
        report.score.groups["CRYPTO"]?.assessed = 1
        report.score.groups["CRYPTO"]?.applicable = 10
        let line = try Format.terminal.render(report).pieces(separatedBy: "\n").first { $0.begins(with: "CRYPTO") }
        #expect(line?.includes("100  ▒▒░") == true && line?.ends(with: "barely assessed") == true)
        #expect(try Format.html.render(report).includes(#"unknown" aria-hidden="true"><rect width="10%""#))
    }

    @Test func aBatchSummaryHasBothScores() throws {
        let arguments = ["scan", Project.weakSample, Project.soundSample, "--as-of", Project.day, "--format", "json"]
        let summary = try JSONValue(parsing: run([Project.executable] + arguments).checked())
        let scores = try [StockReports.weak, StockReports.sound].map(\.score)
        #expect(summary.values(at: "apps.security_score") == scores.map { .integer($0.security?.score ?? -1) })
        #expect(summary.values(at: "apps.release_score") == scores.map { .integer($0.release?.score ?? -1) })
    }

    @Test func aReportWithOneScoreKeepsItAndIsComparedByIt() throws {
        var old = try StockReports.weak
        (old.score.security, old.score.release) = (nil, nil)
        old.findings.editEach { $0.category = nil }
        old.rescore()
        #expect(old.score.security == nil)
        #expect(try Format.terminal.render(old).includes("Score 0, grade F"))
        let diff = try Format.terminal.render(ReleaseDiff(from: old, to: StockReports.sound))
        let comparisons = diff.pieces(separatedBy: "\n").filter { $0.includes(") → ") }
        #expect(comparisons.last?.begins(with: "Score: 0 (F) → ") == true)
        #expect(!comparisons.contains { $0.begins(with: "Security") || $0.begins(with: "Release") })
    }
}
