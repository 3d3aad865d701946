import Bytes
import Renderers
import Report
import Testing
import Text

@Suite struct PipelineFormatTests {
    private static let schemas: [(Format, String)] = [
        (.sarif, "sarif/sarif-schema-2.1.0.json"), (.gitlab, "gitlab/sast-report-format-15.0.7.json"),
        (.cyclonedx, "cyclonedx/bom-1.6.schema.json"),
    ]

    @Test(.needsSharedData, arguments: schemas)
    func fitsItsSchema(format: Format, schema: String) throws {
        #expect(try schemaProblems(in: documents(in: format), against: Project.sharedData + "/" + schema) == "")
    }

    @Test(.needsSharedData)
    func junitFitsItsSchema() throws {
        let scratch = try Scratch()
        let files = try documents(in: .junit).enumerated().map { try scratch.write("\($0).xml", text: $1) }
        let command = ["xmllint", "--nonet", "--noout", "--schema", Project.sharedData + "/junit/junit-10.xsd"]
        let result = try withExtendedLifetime(scratch) { try run(command + files) }
        #expect(result.status == 0, "\(result.errors)")
    }

    @Test func sarifHasAResultForEachPlace() throws {
        let report = try StockReports.full
        let log = try JSONValue(parsing: Format.sarif.render(report))
        let fingerprints = report.findings.flatMap(\.evidence).compactMap(\.fingerprint)
        #expect(log.texts(at: "runs.results.partialFingerprints.ipascan/v1").sorted() == fingerprints.sorted())
        #expect(log.values(at: "runs.results.locations").count == fingerprints.count)
        let plainIDs = log.texts(at: "runs.tool.driver.rules.id").filter { !$0.includes("/") }
        #expect(Set(plainIDs) == Set(report.findings.map(\.rule)))
        let call = try #require(log.values(at: "runs.results").first { $0.texts(at: "ruleId") == ["stock.rule"] })
        #expect(call.texts(at: "level") + call.texts(at: "baselineState") == ["error", "new"])
        #expect(call.texts(at: "locations.logicalLocations.name") == ["Vault.seal(_:)"])
        #expect(call.values(at: "relatedLocations").count == 1)
    }

    @Test func aBatchIsOneRunWhoseAppsStayApart() throws {
        let batch = try StockReports.batch(of: [StockReports.weak, StockReports.weak])
        let places = try 2 * StockReports.weak.findings.flatMap(\.evidence).count
        let log = try JSONValue(parsing: Format.sarif.render(batch))
        #expect(log.values(at: "runs").count == 1)
        #expect(Set(log.texts(at: "runs.results.partialFingerprints.primaryLocationLineHash")).count == places)
        let paths = log.texts(at: "runs.results.locations.physicalLocation.artifactLocation.uri")
        #expect(Set(paths).isSuperset(of: ["apps/0.ipa/Info.plist", "apps/1.ipa/Info.plist"]))
        let gitlab = try JSONValue(parsing: Format.gitlab.render(batch))
        #expect(Set(gitlab.texts(at: "vulnerabilities.id")).count == places)
    }

    @Test func aResultLiesUnderARuleOfItsOwnSeverity() throws {
        var report = try StockReports.sound
        report.findings = [Severity.high, .low, .info].map { severity in
            var finding = Finding(rule: "stock.rule", title: "A title", severity: severity, owner: .app)
            finding.evidence = [Evidence(path: "Shop")]
            return finding
        }
        let log = try JSONValue(parsing: Format.sarif.render(report))
        let ids = ["stock.rule", "stock.rule/low", "stock.rule/info"]
        #expect(log.texts(at: "runs.results.ruleId") == ids && log.texts(at: "runs.tool.driver.rules.id") == ids)
        #expect(log.texts(at: "runs.tool.driver.rules.properties.security-severity") == ["8.0", "2.0", "0.0"])
    }

    @Test func aBatchIsUnsuccessfulOnlyIfNoAppWasRead() throws {
        func log(_ reports: Report...) throws -> JSONValue {
            let apps = reports.indices.map { BatchSummary.App(input: "\($0).ipa", status: .passed) }
            return try JSONValue(parsing: Format.sarif.render(Batch(summary: BatchSummary(apps: apps)) { reports[$0] }))
        }
        let mixed = try log(StockReports.incomplete, StockReports.weak)
        #expect(mixed.values(at: "runs.invocations.executionSuccessful") == [true])
        #expect(mixed.texts(at: "runs.invocations.toolExecutionNotifications.level").first == "error")
        let unread = try log(StockReports.incomplete, StockReports.incomplete)
        #expect(unread.values(at: "runs.invocations.executionSuccessful") == [false])
    }

    @Test func sarifStaysWithinGitHubsLimitsAndKeepsEveryRule() throws {
        let report = try StockReports.crowded(places: 3600)
        let text = try Format.sarif.render(report)
        #expect(text.utf8.count < 10_000_000)
        #expect(text.includes("Left out to stay within GitHub's limits"))
        #expect(report.findings.allSatisfy { text.includes("\"ruleId\" : \"\($0.rule)\"") })
    }

    @Test func markdownFitsAComment() throws {
        let text = try Format.markdown.render(StockReports.crowded(places: 3, findings: 150))
        #expect(text.utf8.count < 65_536)
        #expect(text.includes("**Critical**") && text.includes("Shortened to fit a comment"))
        #expect(try !Format.markdown.render(StockReports.sound).includes("Shortened"))
    }

    @Test func anIncompleteScanNeverLooksClean() throws {
        let signs: [Format: String] = [
            .terminal: "No score", .json: "\"complete\" : false", .html: "This scan is incomplete",
            .sarif: "\"executionSuccessful\" : false", .junit: "<error ", .gitlab: "\"status\" : \"failure\"",
            .markdown: "Incomplete scan", .cyclonedx: "ipascan:incomplete",
        ]
        let (incomplete, sound) = try (StockReports.incomplete, StockReports.sound)
        for format in Format.allCases {
            let sign = try #require(signs[format])
            #expect(try format.render(incomplete).includes(sign), "\(format)")
            #expect(try !format.render(sound).includes(sign), "\(format)")
        }
    }

    @Test func junitFailsFindingsAndSkipsWhatWasNotAssessed() throws {
        let scratch = try Scratch()
        let report = try StockReports.full
        let file = try scratch.write("report.xml", text: Format.junit.render(report))
        func query(_ path: String) throws -> String {
            try withExtendedLifetime(scratch) { try run(["xmllint", "--xpath", path, file]).checked().trimmed }
        }
        let failing = String(Set(report.findings.filter { $0.severity > .info }.map(\.rule)).count)
        #expect(try [query("count(//failure)"), query("string(/testsuites/@failures)")] == [failing, failing])
        let skipped = try query("string(//testcase[starts-with(@name, 'stock.skipped')]/skipped/@message)")
        #expect(skipped == "not assessed: the code is encrypted")
    }

    @Test func theBillOfMaterialsListsEachComponentWithItsEvidence() throws {
        let report = try StockReports.full
        let bill = try JSONValue(parsing: Format.cyclonedx.render(report))
        #expect(bill.texts(at: "components.name") == report.components.map(\.name))
        #expect(bill.texts(at: "components.purl").last == "pkg:cocoapods/VaultKit@2.1")
        #expect(bill.texts(at: "components.evidence.occurrences.location").last == "Shop")
        #expect(bill.texts(at: "dependencies.dependsOn") == bill.texts(at: "components.bom-ref"))
        #expect(bill.texts(at: "metadata.component.hashes.content") == [report.input.sha256])
    }

    @Test func aCallSiteHasItsPlaceAndItsCallOnLinesOfTheirOwn() throws {
        var report = try StockReports.sound
        report.findings = [.stock(places: [.callSite])]
        let lines = try Format.terminal.render(report).pieces(separatedBy: "\n").map(\.trimmed)
        let start = try #require(lines.firstIndex(of: "new: 3DES"))
        #expect(lines[start + 1] == "at Vault.seal(_:), Shop, arm64 0x1000040e0")
        #expect(lines[start + 2] == "CCCrypt(algorithm: 3DES, iv: null)")
    }

    /// Single apps and batches, ordinary and not.
    private func documents(in format: Format) throws -> [String] {
        let reports = try [StockReports.full, StockReports.sound, StockReports.incomplete, HostileText.report]
        let batches = [
            StockReports.batch(of: reports), StockReports.batch(of: [reports[1]], text: HostileText.payload),
            Batch(summary: BatchSummary(apps: [])) { _ in nil },
        ]
        return try reports.map { try format.render($0) } + batches.map { try format.render($0) }
    }
}
