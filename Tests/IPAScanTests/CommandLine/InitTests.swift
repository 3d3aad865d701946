import Report
import Testing
import Text

struct InitTests {
    private let work: Workspace
    private let start = "ipascan init --as-of \(Project.day)"
    private let baseline = ".ipascan-baseline.json"

    init() throws { work = try Workspace() }

    @Test func whatTheAppHadPassesAndStaysInTheReport() throws {
        let started = try work.shell("\(start) weak.ipa")
        #expect(started.status == 0 && started.errors.includes("secret.private-key"))
        #expect(try work.read(baseline) == work.shell("scan weak.ipa --config /dev/null --format json").output)

        let scanned = try work.shell("scan weak.ipa --format json")
        #expect(scanned.status == 0 && scanned.lastMessage == "ipascan: gate passed")
        #expect(try scanned.printedReport.score == work.report(baseline).score)
    }

    @Test func aNewFindingFailsAndDoesNotEnterTheBaseline() throws {
        try work.shell("\(start) sound.ipa").checked()
        let before = try work.read(baseline)
        let scanned = try work.shell("scan weak.ipa --output \(baseline)")
        #expect(scanned.status == 1 && scanned.lastMessage.includes("new places of severity high"))
        #expect(try work.read(baseline) == before)
    }

    @Test func everyCommentedSettingWorks() throws {
        try work.shell("\(start) sound.ipa --profile hardened").checked()
        try work.shell("sed -E 's/^( *)# ([a-z ])/\\1\\2/' .ipascan.yml >all.yml").checked()
        #expect(try work.read("all.yml").includes("\n  min-security-score: "))
        let scanned = try work.shell("scan sound.ipa --config all.yml --format json")
        #expect(try scanned.status == 0 && scanned.printedReport.profile == .hardened)
        #expect(try scanned.printedReport.status(of: "custom.staging-host") == .pass)
    }

    @Test func itReplacesNoFile() throws {
        let policy = "severity: {link.custom-scheme: critical}\n"
        try work.write(".ipascan.yml", policy)
        #expect(try work.shell("\(start) weak.ipa").checked().ends(with: "baseline: \(baseline)\n"))
        #expect(try work.read(".ipascan.yml") == policy)

        let again = try work.shell("\(start) sound.ipa")
        #expect(again.status == 2 && again.lastMessage.includes("exists already"))
        #expect(try work.report(baseline).findings(of: "link.custom-scheme").map(\.severity) == [.critical])
    }

    @Test(arguments: [
        ("ipascan init broken.ipa", 3), ("ipascan init missing.ipa", 3),
        ("ipascan init weak.ipa --limit file-size=1K", 3), ("ipascan init .", 2),
    ])
    func anAppThatCannotBeReadLeavesNothing(command: String, status: Int32) throws {
        #expect(try work.shell(command).status == status)
        #expect(!work.has(baseline) && !work.has(".ipascan.yml"))
    }

    @Test func thePolicysBaselineLiesBesideItAndLosesToTheOption() throws {
        try work.shell("mkdir team; cd team; \(start) ../weak.ipa").checked()
        try work.shell("scan sound.ipa --output sound.json").checked()
        #expect(try work.shell("scan weak.ipa --config team/.ipascan.yml").status == 0)
        #expect(try work.shell("scan weak.ipa --config team/.ipascan.yml --baseline sound.json").status == 1)

        let missing = try work.shell("rm team/\(baseline); scan weak.ipa --config team/.ipascan.yml")
        #expect(missing.status == 2 && missing.lastMessage.includes("team/.ipascan.yml: baseline: team/\(baseline)"))
        #expect(try work.shell("ipascan diff sound.json sound.json --config team/.ipascan.yml").status == 0)
    }
}
