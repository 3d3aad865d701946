import CommandSupport
import Commands
import Report
import Rules
import Testing
import Text
import Time

struct CommandLineTests {
    let work: Workspace

    init() throws { work = try Workspace() }

    @Test(arguments: [
        ("weak.ipa --fial-on high", "unknown option '--fial-on'; did you mean --fail-on?"),
        ("weak.ipa --format sarfi", "did you mean sarif?"),
        ("weak.ipa --output sarfi=out", "did you mean sarif?"),
        ("weak.ipa --output report", "cannot tell a format"),
        ("weak.ipa --format", "--format needs a value"),
        ("weak.ipa --format json --format html", "--format is given twice"),
        ("weak.ipa --show-secrets=yes", "takes no value"),
        ("weak.ipa --min-score 101", "from 0 to 100"),
        ("weak.ipa --as-of 2026-02-30", "takes a date"),
        ("weak.ipa --jobs 0", "from 1 to 1024"),
        ("weak.ipa --limit entires=5", "did you mean entries?"),
        ("weak.ipa --shard 4/4", "--shard takes I/N"),
        ("weak.ipa --shard 1", "--shard takes I/N"),
        ("weak.ipa --resume", "--resume needs --output-dir"),
        ("weak.ipa --memory 1M", "64M or more"),
        ("weak.ipa --config none.yml", "none.yml: no such file"),
        ("weak.ipa --baseline sound.ipa", "--baseline: sound.ipa: it is not a JSON report"),
        ("weak.ipa --advisories none", "--advisories: none"),
        ("--inputs-from /dev/null", "it lists no inputs"),
        ("- --inputs-from -", "only once"),
        ("scan", "too few arguments"),
        ("extract weak.ipa a b", "too many arguments"),
        ("rulse", "did you mean rules?"),
        ("rules ats.arbitrary-load", "did you mean ats.arbitrary-loads?"),
        ("show symbol weak.ipa", "did you mean symbols?"),
        ("completions bsah", "did you mean bash?"),
    ])
    func wrongUsageGetsOneMessageAndStatusTwo(words: String, message: String) throws {
        let finished = try work.shell("ipascan \(words)")
        #expect(finished.status == 2 && finished.output.isEmpty)
        #expect(finished.errors == finished.lastMessage + "\n" && finished.errors.includes(message))
    }

    @Test func everyCommandHasHelpWhoseExamplesParse() throws {
        let overview = try work.shell("ipascan --help").checked()
        for usage in Program.commands.map({ $0.usage }) {
            let page = try work.shell("ipascan \(usage.name) --help").checked()
            #expect(overview.includes(usage.summary) && usage.options.allSatisfy { page.includes($0.name) })
            for example in usage.examples where !example.includes("|") && example.begins(with: "ipascan ") {
                _ = try Arguments(Array(example.pieces(separatedBy: " ").dropFirst(2)), for: usage)
            }
        }
        #expect(try work.shell("ipascan").status == 2)
        #expect(try work.shell("ipascan --version").checked() == "ipascan \(Report.Tool.current.version)\n")
    }

    @Test func theUsagePageNamesEveryOptionOfItsCommands() throws {
        let page = try text(of: Project.root + "/docs/usage.md")
        for usage in Program.commands.map({ $0.usage }) {
            #expect(page.includes("ipascan " + usage.name))
            guard !["serve", "upload", "backup"].contains(usage.name) else { continue }
            #expect(usage.options.map(\.name).filter { !page.includes("`" + $0) } == [])
        }
    }

    @Test func findingsAloneDoNotFailAndAllOutputsAgree() throws {
        let finished = try work.shell(
            "ipascan weak.ipa --as-of \(Project.day) --format=json --output a.json --output json=b --output c.html")
        #expect(finished.status == 0 && finished.errors.isEmpty)
        #expect(try finished.output == work.read("a.json") && finished.output == work.read("b"))
        #expect(try work.shell("ipascan render a.json --format html").checked() == work.read("c.html"))
        #expect(
            try work.shell("cat weak.ipa | scan - --format json").printedReport.findings == work.report("b").findings)
    }

    @Test func whatCannotBeReadOrWrittenGivesStatusThree() throws {
        let unread = try work.shell("scan broken.ipa")
        #expect(
            unread.status == 3 && unread.output.isEmpty && unread.lastMessage.includes("broken.ipa: not an iOS app"))
        let unwritten = try work.shell("scan weak.ipa --fail-on high --output none/a.json --output b.json")
        #expect(unwritten.status == 3 && unwritten.errors.includes("cannot write none/a.json") && work.has("b.json"))
    }

    @Test(.needs(program: "script"))
    func colourAndTheBarAreOnlyForATerminal() throws {
        func onTerminal(_ command: String) throws -> String {
            try work.shell("unset NO_COLOR; TERM=xterm script -qec '\(command)' /dev/null").checked()
        }
        #expect(try onTerminal("ipascan weak.ipa").includes("\u{1b}[1;31m"))
        #expect(try !onTerminal("NO_COLOR=1 ipascan weak.ipa").includes("\u{1b}"))
        #expect(try onTerminal("ipascan weak.ipa sound.ipa").includes("#] 2/2"))
        let piped = try work.shell("TERM=xterm scan weak.ipa sound.ipa")
        #expect(!(piped.output + piped.errors).includes("\u{1b}") && piped.errors.includes("[2/2] "))
    }

    @Test func rulesListsAndExplains() throws {
        let listed = try work.shell("ipascan rules").checked().pieces(separatedBy: "\n")
        #expect(listed.map { $0.pieces(separatedBy: " ")[0] } == Catalogue.descriptions.map(\.id))
        #expect(try work.shell("ipascan rules ats.arbitrary-loads").checked().includes("NSAllowsArbitraryLoads"))
        let json = try work.shell("ipascan rules --format json").checked()
        #expect(try JSON.decode([JSONValue].self, from: Array(json.utf8)).count == listed.count)
    }

    @Test(arguments: [
        ("files weak.ipa Frameworks", "Frameworks/ParcelTrack.framework/ParcelTrack"),
        ("plist weak.ipa", "<string>dev.ipascan.weakshop</string>"),
        ("entitlements weak.ipa", "<key>get-task-allow</key>"), ("profile weak.ipa", "<key>ExpirationDate</key>"),
        ("load-commands weak.ipa", "__TEXT"), ("symbols weak.ipa", "U _strcpy"), ("strings weak.ipa", "weakshop.dev"),
        ("classes weak.ipa Frameworks/ParcelTrack.framework", "PTParcel"),
    ])
    func showLooksInside(words: String, expected: String) throws {
        #expect(try work.shell("ipascan show \(words)").checked().includes(expected))
    }

    @Test func showSuggestsAFile() throws {
        let finished = try work.shell("ipascan show plist weak.ipa Service.plist")
        #expect(finished.status == 3 && finished.errors.includes("did you mean Services.plist?"))
    }

    @Test func extractGivesTheSameAppAndReplacesNothing() throws {
        #expect(try work.shell("ipascan extract weak.ipa out").checked() == "out/WeakShop.app\n")
        #expect(try audit(work.scratch["out/WeakShop.app"]).findings == audit(Project.weakSample).findings)
        try work.write("out/WeakShop.app/PkgInfo", "mine")
        #expect(try work.shell("ipascan extract weak.ipa out").status == 3)
        #expect(try work.read("out/WeakShop.app/PkgInfo") == "mine")
    }
}
