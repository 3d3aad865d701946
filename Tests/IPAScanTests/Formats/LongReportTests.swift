import Renderers
import Report
import Testing
import Text

@Suite struct LongReportTests {
    /// The weak sample's, with two rules that fail in each of 150 SDKs.
    private func large() throws -> Report {
        var report = try StockReports.weak
        for (rule, severity) in [("stock.worst", Severity.critical), ("stock.least", .low)] {
            report.findings += (0..<150).map { number in
                var finding = Finding.stock(severity: severity, places: [Evidence(path: "Kit\(number).framework")])
                finding.rule = rule
                finding.owner = .thirdParty
                finding.component = "Kit\(number)"
                return finding
            }
        }
        report.findings.sort(by: Finding.worstFirst)
        return report
    }

    private func lineCount(_ text: String) -> Int { text.utf8.count { $0 == 0x0a } }

    private var listingAll: TerminalStyle {
        var style = TerminalStyle.plain
        style.listsAll = true
        return style
    }

    @Test(arguments: [60, 100]) func theTerminalKeepsTo200Lines(width: Int) throws {
        let style = TerminalStyle(usesColor: false, width: width)
        for report in try [large(), StockReports.full, HostileText.report, StockReports.crowded(places: 50)] {
            #expect(try lineCount(Format.terminal.render(report, style: style)) < 200)
        }
    }

    @Test func everyRuleIsNamedOnceAndTheAppsOwnComeFirst() throws {
        let report = try large()
        for format in [Format.terminal, .markdown] {
            let lines = try format.render(report).pieces(separatedBy: "\n")
            #expect(report.findings.allSatisfy { finding in lines.contains { $0.includes(finding.rule) } })
            #expect(lines.count { $0.includes("stock.worst") } == 1)
            let own = try #require(lines.firstIndex { $0.includes("storage.file-sharing") })
            #expect(lines.dropFirst(own).contains { $0.includes("stock.worst") && $0.includes("148 more") })
        }
    }

    @Test func whatHasNoRoomIsCountedAndIsTheLeastSevere() throws {
        var report = try large()
        for index in report.findings.indices { report.findings[index].title += " \(index)" }
        let text = try Format.terminal.render(report)
        #expect(lineCount(text) < 200)
        #expect(text.includes("Not shown: ") && text.includes("stock.worst") && !text.includes("stock.least"))
    }

    @Test func allListsEveryPlace() throws {
        let text = try Format.terminal.render(large(), style: listingAll)
        #expect((0..<150).allSatisfy { text.includes("at Kit\($0).framework") } && !text.includes("--all"))
    }

    @Test func withABaselineTheGateLeadsAndOnlyWhatIsNewFollows() throws {
        let work = try Workspace()
        var old = try StockReports.weak
        old.findings.removeAll { $0.rule == "crypto.ecb-mode" }
        try work.write("old.json", JSON.text(of: old))
        let finished = try work.shell("scan weak.ipa --baseline old.json --fail-on high --output a.md --output a.json")
        let comment = try work.read("a.md")
        #expect(finished.status == 1 && finished.output.begins(with: "The gate failed.\n1 new place of severity high"))
        #expect(comment.pieces(separatedBy: "\n")[1].begins(with: "**The gate failed.**"))
        for text in [finished.output, comment] {
            #expect(text.includes("1 place is new since the baseline") && text.includes("ECB"))
            #expect(!text.includes("storage.file-sharing"))
        }
        #expect(try work.shell("ipascan render a.json").output == finished.output)
        #expect(try work.shell("ipascan render a.json --all").output.includes("storage.file-sharing"))
        let passed = try work.shell("scan weak.ipa --baseline a.json --fail-on high").checked()
        #expect(passed.begins(with: "The gate passed.\nNothing is new") && lineCount(passed) < 30)
    }
}
