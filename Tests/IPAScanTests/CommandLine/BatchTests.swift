import Foundation
import Report
import Testing
import Text
import Time

struct BatchTests {
    let work: Workspace

    init() throws { work = try Workspace() }

    @Test func aBrokenInputCostsOnlyItself() throws {
        let finished = try work.shell("scan weak.ipa broken.ipa none.ipa sound.ipa --fail-on high --output-dir out")
        let apps = try work.summary("out").apps
        #expect(finished.status == 3 && finished.lastMessage.includes("2 of 4 inputs"))
        #expect(apps.map(\.input) == ["weak.ipa", "broken.ipa", "none.ipa", "sound.ipa"])
        #expect(apps.map(\.status) == [.failed, .error, .error, .passed])
        #expect(apps.map(\.report) == ["weak.json", nil, nil, "sound.json"])
        var stored = try work.report("out/weak.json")
        #expect(stored.gate?.failures.isEmpty == false)
        stored.gate = nil
        #expect(try stored == audit(work.scratch["weak.ipa"]))
        #expect(work.has("out/weak.html") && work.has("out/index.html"))
    }

    /// Tables are drawn from outlines, and the other formats from reports that are kept in different ways.
    @Test func everyFormatIsThatOfTheStoredReports() throws {
        let formats = ["terminal", "markdown", "sarif", "junit", "gitlab", "cyclonedx"]
        func outputs(_ prefix: String) -> String {
            formats.map { "--output \($0)=\(prefix).\($0)" }.joined(separator: " ")
        }
        _ = try work.shell(
            """
            head -c 20000 weak.ipa >cut.ipa
            scan *.ipa --output-dir out \(outputs("kept")); scan *.ipa --jobs 1 \(outputs("spooled"))
            ipascan render out/summary.json --output index.html \(outputs("stored"))
            """)
        for format in formats {
            let stored = try work.read("stored." + format)
            #expect(try work.read("kept." + format) == stored && work.read("spooled." + format) == stored, "\(format)")
        }
        #expect(try work.read("out/index.html") == work.read("index.html").substituting("href=\"out/", with: "href=\""))
    }

    @Test func aFolderIsSearchedByContent() throws {
        let finished = try work.shell(
            """
            mkdir -p all/dev.shop.app all/unpacked all/source all/x.dSYM && ipascan extract sound.ipa all >/dev/null
            cp sound.ipa all/dev.shop.app/1.ipa; cp sound.ipa all/download; cp broken.ipa all; ln -s ../weak.ipa all/link.ipa
            cp -R all/SoundShop.app all/renamed; unzip -q sound.ipa -d all/unpacked
            cp all/renamed/SoundShop all/binary; cp all/binary all/x.dSYM
            echo '{ CFBundleExecutable = Shop; }' >all/source/Info.plist
            echo notes >all/notes.txt; zip -qj all/notes.zip all/notes.txt
            scan all --format json
            """)
        let found = ["SoundShop.app", "binary", "broken.ipa", "dev.shop.app/1.ipa", "download", "renamed", "unpacked"]
        #expect(try finished.printedSummary.apps.map(\.input) == found.map { "all/" + $0 })
        #expect(try finished.printedSummary.apps.filter { $0.status == .error }.map(\.input) == ["all/broken.ipa"])
        #expect(finished.errors.includes("all/link.ipa: a search follows no link"))
    }

    @Test func theCommandLineDecidesTheShape() throws {
        try work.shell("mkdir one none; cp sound.ipa one; ipascan extract sound.ipa app; echo sound.ipa >list")
            .checked()
        for words in ["one", "--inputs-from list", "sound.ipa --shard 0/1", "sound.ipa sound.ipa"] {
            #expect(try work.shell("scan \(words) --format json").printedSummary.apps.count == 1)
        }
        for words in ["app/SoundShop.app/", "sound.ipa --output-dir out"] {
            #expect(try work.shell("scan \(words) --format json").printedReport.app.name == "SoundShop")
        }
        #expect(try work.summary("out").apps.map(\.report) == ["sound.json"])
        #expect(try work.shell("scan none").status == 3)
    }

    @Test func listsAndStreamsAreInputs() throws {
        try work.write("list", "\u{feff}# apps\r weak.ipa \r\n\r\n-\r\n")
        let apps = try work.shell("cat sound.ipa | scan --inputs-from list --format json").printedSummary.apps
        #expect(apps.map(\.input) == ["weak.ipa", "-"] && apps.allSatisfy { $0.status == .passed })
    }

    @Test func inputsOfOneNameKeepTheirOwnResults() throws {
        try work.shell(
            """
            mkdir a b; cp weak.ipa a/App.ipa; cp sound.ipa b/app.ipa; cp sound.ipa summary.ipa; cp sound.ipa .index.ipa
            scan a b summary.ipa .index.ipa --output-dir out
            """
        ).checked()
        let names = try work.summary("out").apps.compactMap(\.report)
        #expect(Set(names.map(\.asciiLowercased) + ["summary.json"]).count == 5)
        #expect(
            try names.map { try work.report("out/" + $0).app.name } == [
                "WeakShop", "SoundShop", "SoundShop", "SoundShop",
            ])
    }

    @Test(arguments: [
        ("true", "", 2), ("touch weak.ipa", "--jobs 1 --format json", 2), ("cp sound.ipa weak.ipa", "", 1),
        ("echo >>app/SoundShop.app/PkgInfo", "", 1), ("echo >>out/weak.json", "", 1), ("rm out/weak.html", "", 1),
        ("DAY=2026-12-02", "", 0), ("true", "--show-secrets", 0), ("true", "--limit hits=500", 0),
        ("echo 'severity: {ats.weak-tls: low}' >.ipascan.yml", "", 0),
        ("sed s/one/two/ osv/a.json >a; mv a osv/a.json", "", 0),
        ("scan weak.ipa --output base.json", "", 0),
    ])
    func resumeKeepsOnlyWhatIsUnchanged(change: String, options: String, kept: Int) throws {
        try work.write("osv/a.json", #"{"id": "TEST-one", "modified": "2026-01-01T00:00:00Z", "affected": []}"#)
        let finished = try work.shell(
            """
            set -e; DAY=\(Project.day); ipascan extract sound.ipa app; scan sound.ipa --output base.json
            batch() { ipascan weak.ipa app --as-of $DAY --baseline base.json --advisories osv "$@"; }
            batch --output-dir out 2>/dev/null
            \(change)
            batch --output-dir fresh \(options) 2>/dev/null; batch --output-dir out --resume \(options)
            diff -r out fresh
            """)
        try finished.checked()
        #expect(finished.errors.pieces(separatedBy: "\n").count { $0.ends(with: "unchanged") } == kept)
    }

    @Test func anAppThatNowFailsLosesItsOldReport() throws {
        let script = "scan weak.ipa --output-dir out; cp broken.ipa weak.ipa; scan weak.ipa --output-dir out --resume"
        #expect(try work.shell(script).status == 3 && !work.has("out/weak.json") && !work.has("out/weak.html"))
    }

    @Test func aFullDiskLeavesNoHalfWrittenReport() throws {
        #expect(try work.shell("ulimit -f 40; scan weak.ipa sound.ipa --output-dir out").status == 3)
        #expect(try work.summary("out").apps.allSatisfy { $0.error?.includes("cannot write") == true })
        #expect(try work.names(in: "out").filter { $0 != "index.html" } == ["summary.json"])
    }
}

/// A worker that reads a named pipe stays on that input for as long as a test wants.
@Suite(.enabled(if: FileManager.default.fileExists(atPath: "/proc/self/status")))
struct IsolationTests {
    private static let blockedBatch = """
        mkfifo stuck; : >empty
        ipascan sound.ipa stuck empty --jobs 1 --output-dir out & parent=$!
        exec 3>stuck
        worker=$(grep -ls "^PPid:.$parent$" /proc/[0-9]*/status | cut -d / -f 3)

        """

    let work: Workspace

    init() throws { work = try Workspace() }

    @Test func aCrashCostsOneApp() throws {
        #expect(try work.shell(Self.blockedBatch + "kill -SEGV $worker; wait $parent").status == 3)
        let errors = try work.summary("out").apps.map(\.error)
        #expect(
            errors == [nil, "the process that scanned it was ended by signal 11", "not an iOS app: the file is empty"])
    }

    @Test func aHangCostsOneApp() throws {
        let finished = try work.shell(
            "mkfifo stuck; : >empty; scan stuck empty --jobs 1 --limit seconds=2 --format json")
        let errors = try finished.printedSummary.apps.compactMap(\.error)
        #expect(errors.first?.includes("seconds=2") == true && errors.last?.includes("is empty") == true)
    }

    @Test func anAppThatOutgrowsTheBudgetCostsOnlyItself() throws {
        try work.scratch.write("huge", [0xcf, 0xfa, 0xed, 0xfe])
        let finished = try work.shell("truncate -s 1G huge; scan huge sound.ipa --memory 200M --format json")
        let errors = try finished.printedSummary.apps.map(\.error)
        #expect(errors == ["its scan needs more than 200M of memory; raise it with --memory", nil])
    }

    @Test(arguments: ["TERM", "KILL"]) func anInterruptionLeavesWholeReportsAndNoWorker(signal: String) throws {
        try work.write("out/summary.json", "of an earlier run")
        let script = """
            kill -\(signal) $parent
            for try in $(seq 600); do grep -qs '^State:.[^Z]' /proc/$worker/status || exit 0; sleep 0.1; done
            kill $worker; exit 1
            """
        try work.shell(Self.blockedBatch + script).checked()
        #expect(try work.names(in: "out") == [".resume", "sound.html", "sound.json"])
        #expect(try work.report("out/sound.json").complete)
    }
}
