import Renderers
import Report
import Testing
import Text

@Suite struct FlowFormatTests {
    private func report(with place: Evidence = .endOfFlow) throws -> Report {
        var report = try StockReports.sound
        report.findings = [.stock(places: [place])]
        report.surface = Surface(flows: [.stock])
        return report
    }

    @Test func theTerminalAlignsTheSteps() throws {
        let expected = """
                      from  application(_:open:options:)    URL.query
                      via   Router.pendingPage, a closure in Task
                      to    WKWebView.evaluateJavaScript    Shop, arm64 0x1000090e4
            """
        #expect(try Format.terminal.render(report()).includes(expected))
    }

    @Test func aNarrowTerminalPutsTheNotesBelow() throws {
        let text = try TerminalFlows(report: report(), style: TerminalStyle(usesColor: false, width: 60)).text
        #expect(
            text.begins(with: "link → script (likely)\n  from  application(_:open:options:)\n          URL.query\n"))
        #expect(text.pieces(separatedBy: "\n").allSatisfy { $0.count <= 60 })
    }

    @Test func markdownAndHTMLShowTheSteps() throws {
        #expect(try Format.markdown.render(report()).includes("\n    - via `Router.pendingPage, a closure in Task`\n"))
        let page = try Format.html.render(report())
        #expect(page.pieces(separatedBy: "\n").count { $0.includes("Router.pendingPage") } == 2, "finding and list")
    }

    @Test func aLongCodeFlowKeepsBothEnds() throws {
        var place = Evidence.endOfFlow
        place.trace?.insert(contentsOf: (0..<100).map { Evidence(.via, "field\($0)", path: "Shop") }, at: 1)
        let log = try JSONValue(parsing: Format.sarif.render(report(with: place)))
        let steps = log.texts(at: "runs.results.codeFlows.threadFlows.locations.location.message.text")
        #expect(steps.count == 20)
        #expect(steps.first?.begins(with: "from URL.query") == true)
        #expect(steps.last == "to WKWebView.evaluateJavaScript (Shop, arm64 0x1000090e4)")
    }

    @Test func noFlowsIsNotTheSameAsNotLookedFor() throws {
        var report = try report()
        report.surface = Surface()
        #expect(TerminalFlows(report: report, style: .plain).text == "No flow was found.\n")
        report.score.provisional = true
        #expect(TerminalFlows(report: report, style: .plain).text.includes("in what could be read"))
        report.surface = nil
        #expect(TerminalFlows(report: report, style: .plain).text.includes("did not follow data"))
    }

    @Test func aSecretIsMaskedInAFlow() throws {
        var report = try report()
        report.rewriteAppText(SecretMask(["Router.pendingPage"]).apply)
        #expect(try !JSON.text(of: report).includes("pendingPage"))
    }
}
