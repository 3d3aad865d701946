import Renderers
import Report
import Testing
import Text

@Suite struct ReleaseDiffTests {
    @Test func aReleaseDoesNotDifferFromItself() throws {
        let weak = try StockReports.weak
        let diff = ReleaseDiff(from: weak, to: weak)
        #expect(diff.newFindings + diff.fixedFindings + diff.unverifiedFindings + diff.acceptedFindings == [])
        #expect(diff.changes.isEmpty && diff.caveats.isEmpty)
        #expect(diff.unchangedPlaces == weak.findings.flatMap(\.evidence).count)
    }

    @Test func aMovedPlaceIsNotNewButASecondLikeItIs() throws {
        var moved = Evidence.callSite
        moved.address = "0x100008000"
        let (once, twice) = try (release(with: [.callSite]), release(with: [moved, .callSite]))
        #expect(try ReleaseDiff(from: once, to: release(with: [moved])).newFindings == [])
        #expect(ReleaseDiff(from: once, to: twice).newFindings.map(\.evidence.count) == [1])
        #expect(ReleaseDiff(from: twice, to: once).fixedFindings.map(\.evidence.count) == [1])
    }

    @Test func whatCouldNotBeSeenIsNotFixed() throws {
        let old = try release(with: [.callSite])
        #expect(try ReleaseDiff(from: old, to: release(with: [])).fixedFindings.map(\.rule) == ["stock.rule"])
        let blindings: [(inout Report) -> Void] = [
            { $0.complete = false }, { $0.checks = [.stock("rule", .notAssessed)] }, { $0.checks = [] },
            { $0.limitations = [Report.Limitation(path: "Shop", reason: "it is compressed with LZFSE")] },
            { ($0.profile, $0.checks) = (.hardened, [.stock("rule", .notApplicable)]) },
        ]
        for blind in blindings {
            var new = try release(with: [])
            blind(&new)
            let diff = ReleaseDiff(from: old, to: new)
            #expect(diff.fixedFindings == [])
            #expect(diff.unverifiedFindings.map(\.rule) == ["stock.rule"])
        }
    }

    @Test func acceptingIsNotFixing() throws {
        let old = try release(with: [.callSite])
        var new = old
        (new.findings, new.suppressed) = ([], old.findings)
        let diff = ReleaseDiff(from: old, to: new)
        #expect(diff.fixedFindings.isEmpty && diff.acceptedFindings.count == 1)
        #expect(ReleaseDiff(from: new, to: old).newFindings == [])
    }

    @Test func eachTopicIsCompared() throws {
        var old = try StockReports.sound
        (old.entitlements, old.components) = (["aps-environment": "production"], [Report.Component(name: "Ads")])
        (old.app.permissions, old.app.urlSchemes, old.hosts) = ([], ["shop"], [])
        var new = old
        new.app.permissions = [Report.Permission(key: "NSCameraUsageDescription", purpose: "Scans")]
        (new.entitlements, new.app.urlSchemes) = (["aps-environment": "development"], [])
        new.ats?.arbitraryLoads = true
        new.hosts = [Report.Host(name: "ads.dev", cleartext: true, paths: [])]
        new.components[0].version = "2.0"
        new.files.append(Report.File(path: "movie.mov", bytes: 2_000_000))
        let diff = ReleaseDiff(from: old, to: new)
        #expect(
            diff.changes.map { "\($0.kind) \($0.name)" } == [
                "added NSCameraUsageDescription", "changed aps-environment", "added NSAllowsArbitraryLoads",
                "removed shop", "added ads.dev", "changed Ads",
            ])
        for format in Format.forDiffs {
            let text = try format.render(diff)
            #expect(diff.changes.allSatisfy { text.includes($0.name) }, "\(format)")
            #expect(format == .json || text.includes("production → development") && text.includes("(+2.0 MB)"))
        }
    }

    @Test func anUnreadReleaseRemovesNothing() throws {
        let diff = try ReleaseDiff(from: StockReports.weak, to: StockReports.incomplete)
        #expect(diff.changes.isEmpty && diff.fixedFindings.isEmpty)
        #expect(diff.notCompared == ReleaseDiff.Topic.allCases)
    }

    private func release(with places: [Evidence]) throws -> Report {
        var report = try StockReports.sound
        report.findings = places.isEmpty ? [] : [.stock(places: places)]
        report.checks = [.stock("rule", places.isEmpty ? .pass : .fail)]
        return report
    }
}
