import CommandSupport
import Commands
import Testing
import Text
import Time

struct ShellSupportTests {
    static let completions = [
        ("ipascan mer", "merge"), ("ipascan scan --fail", "--fail-on"), ("ipascan weak.ipa --fail-on cr", "critical"),
        ("ipascan show ent", "entitlements"), ("ipascan show plist we", "weak.ipa"),
        ("ipascan diff --config so", "sound.ipa"),
    ]

    let work: Workspace

    init() throws { work = try Workspace() }

    @Test(arguments: completions) func bashCompletes(line: String, expected: String) throws {
        let script = """
            source <(ipascan completions bash)
            COMP_WORDS=(\(line)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _ipascan; echo "${COMPREPLY[*]}"
            """
        try work.write("try", script)
        #expect(try work.shell("bash try").checked() == expected + "\n")
    }

    @Test(.needs(program: "fish"), arguments: completions)
    func fishCompletes(line: String, expected: String) throws {
        let script = "HOME=$PWD fish --no-config -c 'ipascan completions fish | source; complete -C \"\(line)\"'"
        #expect(try work.shell(script + " | cut -f 1").checked() == expected + "\n")
    }

    @Test(.needs(program: "zsh")) func zshLoadsTheScript() throws {
        let script = "autoload compinit; compinit -D -u; source <(ipascan completions zsh); print $_comps[ipascan]"
        #expect(try work.shell("zsh -f -c '\(script)'").checked() == "_ipascan\n")
    }

    @Test func theManualHasEveryOption() throws {
        let manual = try work.shell("ipascan manual").checked().substituting("\\-", with: "-")
        let options = Program.commands.flatMap { $0.usage.options }
        #expect(options.filter { !manual.includes("\\fB" + $0.synopsis) } == [])
    }

    @Test(.needs(program: "mandoc")) func theManualIsValidRoff() throws {
        #expect(try work.shell("ipascan manual | mandoc -T lint -W warning | grep -v 'missing date'").output == "")
    }

    @Test func theActionScansAndTakesNoNameForCode() throws {
        let finished = try work.shell(
            """
            mv weak.ipa '$(touch ran) app.ipa'
            export GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary INPUT_OUTPUT_DIR='my results' INPUT_FAIL_ON=high
            export INPUT_PATH="$(printf '%s\\n' '$(touch ran) app.ipa' sound.ipa)" INPUT_ARGUMENTS=--as-of=\(Project.day)
            "$ROOT/Recipes/github-action.sh" find && "$ROOT/Recipes/github-action.sh" scan
            """)
        #expect(finished.status == 1 && !work.has("ran") && work.has("my results/ipascan.sarif"))
        #expect(try work.summary("my results").apps.map(\.status) == [.failed, .passed])
        let paths = "sarif=my results/ipascan.sarif\nsummary=my results/summary.json\nmarkdown=my results/ipascan.md\n"
        #expect(try work.read("outputs") == "status=1\n" + paths)
        #expect(try work.read("summary").includes("sound.ipa"))
    }

    @Test(arguments: [("weak.ipa", 0, 1), ("sound.ipa", 0, 0), ("broken.ipa", 1, 3)])
    func onGitLabOneJobReportsAndTheOtherGates(app: String, reporting: Int32, gating: Int32) throws {
        let work = try Workspace()
        try work.write(".ipascan.yml", "gate: {fail-on: critical}")
        try work.shell("mkdir build; mv \(app) build/App.ipa").checked()
        func status(ofJob name: String) throws -> Int32 {
            let reader = "import sys, yaml; print(*yaml.safe_load(sys.stdin)['\(name)']['script'], sep='\\n')"
            let script = try run(["/usr/bin/python3", "-c", reader], input: Project.root + "/Recipes/gitlab-ci.yml")
            return try work.shell(script.checked()).status
        }
        #expect(try status(ofJob: "ipascan") == reporting)
        #expect(work.has("gl-sast-report.json") == (reporting == 0))
        #expect(try status(ofJob: "ipascan-gate") == gating)
    }
}
