import Report
import Testing
import Text

struct OverwritingTests {
    let work: Workspace

    init() throws { work = try Workspace() }

    @Test(arguments: [
        ("true", "scan sound.ipa --output json=sound.ipa", "sound.ipa"),
        ("ln -s sound.ipa link.json", "scan ./sound.ipa --output link.json", "sound.ipa"),
        ("true", "scan - --output json=sound.ipa <sound.ipa", "sound.ipa"),
        ("true", "scan . --output json=sound.ipa", "sound.ipa"),
        (
            "ipascan extract sound.ipa .", "scan *.app --output json=SoundShop.app/Info.plist",
            "SoundShop.app/Info.plist"
        ),
        ("mkdir a.app; echo a >a.app/index.html", "scan a.app --output-dir a.app", "a.app/index.html"),
        ("echo 'version: 1' >.ipascan.yml", "scan sound.ipa --output json=.ipascan.yml", ".ipascan.yml"),
        ("echo sound.ipa >list.txt", "scan --inputs-from list.txt --output list.txt", "list.txt"),
        ("scan sound.ipa --output a.json", "ipascan diff a.json weak.ipa --output a.json", "a.json"),
        ("scan sound.ipa --output a.json", "ipascan render a.json --output html=a.json", "a.json"),
        ("scan sound.ipa --output-dir r", "ipascan render r/summary.json --output r/sound.json", "r/sound.json"),
        ("scan sound.ipa --output-dir r", "ipascan merge r --output r/sound.json", "r/sound.json"),
    ])
    func anOutputNeverReplacesAnInput(setup: String, command: String, input: String) throws {
        try work.shell(setup).checked()
        let before = try contents(of: work.scratch[input])
        let finished = try work.shell(command)
        #expect(finished.status == 2 && finished.lastMessage.includes("no output may replace it"))
        #expect(try contents(of: work.scratch[input]) == before)
    }

    @Test(arguments: [
        ("--output app.json", "app.json", "app.json"), ("--output-dir r", "r/app.json", "r/app.json"),
        ("--output-dir r", "r/summary.json", "r/app.json"),
        ("--shard 0/1 --output-dir r --output all.json", "all.json", "r/app.json"),
    ])
    func theBaselineIsReplacedOnlyWhenTheGateHolds(outputs: String, baseline: String, report: String) throws {
        try work.shell("cp sound.ipa app.ipa; scan app.ipa \(outputs)").checked()
        let before = try [work.read(baseline), work.read(report)]
        let command = "scan app.ipa \(outputs) --baseline \(baseline)"
        for (app, status) in [("weak", 1), ("weak", 1), ("broken", 3)] {
            let finished = try work.shell("cp \(app).ipa app.ipa; \(command) --fail-on high")
            #expect(Int(finished.status) == status && finished.errors.includes("only when the gate holds"))
            #expect(try [work.read(baseline), work.read(report)] == before)
        }
        try work.shell("cp weak.ipa app.ipa; \(command) --min-score 0").checked()
        #expect(try work.report(report).app.name == audit(Project.weakSample).app.name)
        #expect(try work.shell("\(command) --fail-on high").status == 0)
    }

    @Test func theResultsOfAFailedRunLieBesideTheBaseline() throws {
        try work.shell("scan sound.ipa --output-dir r").checked()
        _ = try work.shell("scan sound.ipa weak.ipa --output-dir r --baseline r/summary.json --fail-on high")
        #expect(try work.summary("r/latest").apps.map(\.status) == [.passed, .failed])
        #expect(try work.summary("r").apps.count == 1)
    }
}
