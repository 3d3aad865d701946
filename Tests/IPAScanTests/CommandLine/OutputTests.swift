import Report
import Testing
import Text

struct OutputTests {
    let work: Workspace

    init() throws { work = try Workspace() }

    @Test func aFailedWriteThroughALinkKeepsTheOldReport() throws {
        let script =
            "echo old >real.json; ln -s real.json latest.json; trap '' XFSZ; ulimit -f 8; scan weak.ipa --output latest.json --fail-on high"
        let finished = try work.shell("(\(script) >/dev/null)")
        #expect(try finished.status == 3 && work.read("real.json") == "old\n")
        #expect(finished.lastMessage.includes("a result could not be written; gate failed"))
        try work.shell("scan weak.ipa --output latest.json && test -L latest.json").checked()
        #expect(try work.report("real.json").complete)
    }

    @Test func aSummaryNamesItsReportsFromWhereItLies() throws {
        try work.shell(
            "mkdir aside; scan weak.ipa sound.ipa --output-dir deep/r --output summary.json --output aside/summary.json"
        ).checked()
        #expect(try work.summary(".").apps.map(\.report) == ["deep/r/weak.json", "deep/r/sound.json"])
        #expect(try work.shell("ipascan render summary.json --format sarif").output.includes("ats.weak-tls"))
        let withoutReports = try work.shell("ipascan render aside/summary.json --format sarif")
        #expect(withoutReports.status == 3 && withoutReports.output.isEmpty)
    }

    @Test func aFileOfSomeoneElseIsNotDiscarded() throws {
        try work.write("site/broken.json", "{}")
        #expect(try work.shell("scan broken.ipa --output-dir site").status == 3 && work.has("site/broken.json"))
    }

    @Test func namesInTwoUnicodeFormsAreTwoApps() throws {
        let script =
            #"mkdir a; cp sound.ipa "a/$(printf 'e\314\201')"; cp weak.ipa "a/$(printf '\303\251')"; scan a --format json"#
        #expect(try work.shell(script).printedSummary.apps.count == 2)
    }

    @Test func renderingUnmaskedSecretsWarns() throws {
        try work.shell("scan weak.ipa --show-secrets --output open.json; scan weak.ipa --output masked.json").checked()
        #expect(try work.shell("ipascan render open.json").errors.includes("not masked"))
        #expect(try work.shell("ipascan diff masked.json open.json").errors.includes("not masked"))
        #expect(try work.shell("ipascan render masked.json").errors.isEmpty)
    }

    @Test(arguments: ["--output json=-", "--output a.json --output sarif=a.json"])
    func aDestinationThatCannotBeMeantIsRefused(words: String) throws {
        #expect(try work.shell("scan weak.ipa \(words)").status == 2)
    }

    @Test func aPDFWithoutChromiumIsAClearErrorAndKeepsTheOldFile() throws {
        try work.write("report.pdf", "old")
        let finished = try work.shell(#"PATH="$TOOLS" ipascan scan weak.ipa --output report.pdf"#)
        #expect(finished.status == 2 && finished.errors.includes("a PDF needs Chromium"))
        #expect(try work.read("report.pdf") == "old")
    }

    @Test func aSignatureCanBeShown() throws {
        let listing = try work.shell("ipascan show signature sound.ipa").checked()
        for text in [
            "identifier: dev.ipascan.", "team: S0UND5H0P7", "hash: sha256", "main-binary", "DER entitlements",
            "signer: ",
        ] {
            #expect(listing.includes(text), "\(text)")
        }
        #expect(
            try work.shell("ipascan show signature sound.ipa embedded.mobileprovision").checked().includes("signer: "))
    }
}
