import Batches
import CommandSupport
import Commands
import Report
import Testing
import Text

struct FleetTests {
    let work: Workspace

    init() throws { work = try Workspace() }

    private func paths(of inputs: [String], shard: String) throws -> [String] {
        let usage = try #require(Program.commands.first).usage
        return try Arguments(inputs + ["--shard", shard], for: usage).inputList().paths
    }

    @Test func shardsAreDisjointBalancedAndStable() throws {
        let inputs = (0..<700).map { "/catalogue/\($0)/App.ipa" }
        let shards = try (0..<7).map { try paths(of: inputs, shard: "\($0)/7") }
        #expect(shards.joined().sorted() == inputs.sorted() && shards.allSatisfy { (60...140).contains($0.count) })
        let longer = try paths(of: ["/catalogue/new.ipa"] + inputs.reversed(), shard: "3/7")
        #expect(Set(longer).subtracting(["/catalogue/new.ipa"]) == Set(shards[3]))
    }

    @Test func mergedShardsAreASingleRun() throws {
        try work.write(".ipascan.yml", "accept: [{rule: ats.*, reason: Ours}, {path: gone, reason: Ours}]")
        let finished = try work.shell(
            """
            mkdir -p all/a all/b; cp weak.ipa broken.ipa all/a; cp weak.ipa sound.ipa all/b; zip -q all/b/weak.zip .ipascan.yml
            scan all --fail-on high --output-dir single --format junit >single.xml 2>single.log
            for shard in 0 1 2 3 4; do scan all --shard $shard/5 --output-dir shard-$shard >/dev/null 2>&1; done
            rm -r shard-*/.resume single/.resume
            ipascan merge shard-* --fail-on high --output-dir merged --format junit
            """)
        #expect(try finished.status == 3 && finished.output == work.read("single.xml"))
        #expect(try work.read("single.log").ends(with: finished.lastMessage + "\n"))
        #expect(try work.summary("merged").apps.map(\.status) == [.error, .failed, .passed, .failed])
        try work.shell("diff -r single merged").checked()
    }

    @Test func theGateOfTheShardsIsAppliedAgain() throws {
        _ = try work.shell(
            "for n in 0 1; do scan weak.ipa sound.ipa --fail-on high --shard $n/2 --output-dir s$n; done")
        #expect(try work.shell("ipascan merge s0 s1").status == 1)
        #expect(try work.shell("ipascan merge s0 s1 --min-score 0").status == 1)
        try work.write("all.yml", "accept: [{rule: '*', reason: Ours}]")
        #expect(try work.shell("ipascan merge s0 s1 --config all.yml").status == 0)
        #expect(
            try work.shell("ipascan merge s0 s1 --config all.yml --fail-on low --format json").printedSummary.gate
                .failOn == .low)
        #expect(try work.shell("cp -R s1 copy; ipascan merge s1 s0 copy --format json").printedSummary.apps.count == 2)
        #expect(try work.shell("ipascan merge s0 s1 --output-dir s0").status == 2)
    }

    @Test(arguments: [
        ("rm -r s1", "shard 1 of 2"), ("rm s1/summary.json", "did not finish"), ("rm s*/sound.json", "no such file"),
        ("echo { >s0/summary.json", "cut short"), ("scan sound.ipa --shard 1/2 --output-dir s1", "same inputs"),
        ("scan weak.ipa sound.ipa --shard 1/3 --output-dir s1", "same inputs"),
        ("scan weak.ipa sound.ipa --shard 1/2 --output-dir s1 --min-score 0", "same policy and gate"),
        (
            "echo 'severity: {ats.*: info}' >p; scan weak.ipa sound.ipa --shard 1/2 --output-dir s1 --config p",
            "same policy"
        ),
        ("echo 'rules: [{id: custom.a, host: b.dev}]' >.ipascan.yml", "without custom.a"),
    ])
    func aGapGivesStatusThree(damage: String, cause: String) throws {
        try work.shell("for n in 0 1; do scan weak.ipa sound.ipa --shard $n/2 --output-dir s$n; done; \(damage)")
            .checked()
        let finished = try work.shell("ipascan merge s[01] --format json")
        #expect(finished.status == 3 && finished.output.includes(cause))
    }
}
