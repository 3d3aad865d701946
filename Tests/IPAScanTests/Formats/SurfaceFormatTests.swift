import Renderers
import Report
import Testing
import Text

@Suite struct SurfaceFormatTests {
    private func report(parameters: [String] = ["page"], stores key: String = "token") throws -> Report {
        var link = Surface.Link(kind: "scheme", name: "shop")
        link.parameters = parameters
        link.reaches = ["script"]
        link.places = [.callSite]
        var surface = Surface(flows: [.stock])
        surface.links = [link]
        surface.storage = [Surface.StoredItem(kind: "defaults", name: key, owner: .app)]
        var report = try StockReports.sound
        report.surface = surface
        return report
    }

    @Test func showSurfaceListsEachEntryWithItsFacts() throws {
        let work = try Workspace()
        try work.write("a.json", JSON.text(of: report()))
        let text = try work.shell("ipascan show surface a.json").checked()
        let expected = """
            Deep links and universal links: 1
              shop  (scheme)
                parameters     page
                reaches        JavaScript
                at             Vault.seal(_:), Shop, arm64 0x1000040e0 (CCCrypt)
            """
        #expect(text.includes(expected) && text.includes("Endpoints: none found") && text.includes("link → script"))
    }

    @Test func theListIsInert() throws {
        let hostile = try report(parameters: [HostileText.payload], stores: HostileText.payload)
        let lines = TerminalSurface(report: hostile, style: .plain).text.pieces(separatedBy: "\n")
        #expect(lines.contains { $0.includes("PWNED") } && lines.allSatisfy { $0 == $0.inert })
        #expect(try !Format.html.render(hostile).includes("<xss"))
    }

    @Test func aDiffShowsWhatTheSurfaceGainsAndLosesButNotWhatMoves() throws {
        let old = try report()
        var new = try report(parameters: ["page", "next"], stores: "pin")
        new.surface?.links[0].places = []
        new.surface?.flows[0].sink = "sql"
        let changes = ReleaseDiff(from: old, to: new).changes.map { "\($0.topic.rawValue) \($0.kind) \($0.name)" }
        let expected = [
            "links changed shop (scheme)", "storage added pin (defaults)", "storage removed token (defaults)",
            "flows removed link → script", "flows added link → sql",
        ]
        #expect(changes == expected)

        new.score.provisional = true
        #expect(!ReleaseDiff(from: old, to: new).changes.contains { $0.kind == .removed })
        new.surface = nil
        #expect(ReleaseDiff(from: old, to: new).notCompared.contains(.links))
    }
}
