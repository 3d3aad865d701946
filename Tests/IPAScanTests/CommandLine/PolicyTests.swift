import Policy
import Report
import Scanning
import Testing
import Text
import Time

@testable import Renderers

struct PolicyTests {
    private static let weak = Result { try audit(Project.weakSample) }

    private func applying(_ yaml: String) throws -> Report {
        var report = try Self.weak.get()
        try Policy(yaml: yaml).apply(to: &report)
        return report
    }

    @Test(arguments: [
        ("gate:\n  fail_on: high", "line 2: unknown key 'fail_on'; did you mean fail-on?"),
        ("\n\nacept: []", "line 3: unknown key 'acept'; did you mean accept?"),
        ("gate:\n  fail-on: hihg", "line 2: unknown value of fail-on 'hihg'; did you mean high?"),
        ("gate: {min-score: 101}", "from 0 to 100"), ("gate: {allow-provisional: maybe}", "true or false"),
        ("gate: high", "'key: value' lines"),
        ("profile: hardened\nprofile: standard", "line 2: profile is given twice"),
        ("severity:\n  ats.weak-tsl: low", "line 2: unknown rule 'ats.weak-tsl'; did you mean ats.weak-tls?"),
        ("accept:\n- rule: ats.weak-tls", "line 2: the entry needs a reason"),
        ("accept:\n- reason: Ours", "must say what it accepts"),
        ("accept: [{path: [], reason: a}]", "path needs a value"),
        ("accept: [{path: a, reason: b, expires: soon}]", "takes a date"), ("accept: &a [*a]", "'key: value' lines"),
        ("rules: [{id: mine, host: a.dev}]", "custom."),
        ("rules: [{id: custom.a, host: a.dev, sdk: b}]", "exactly one of"),
        ("rules:\n- id: custom.a\n  secret: 'a(b'", "line 3: the search patterns do not compile"),
        ("rules: [{id: custom.a, host: a.dev}, {id: custom.a, sdk: b}]", "two rules"),
        ("rules: [{id: custom.a, host: a.dev, masvs: MASVS-CODE-9}]", "unknown MASVS control"),
        ("version: 2", "newer ipascan"), ("gate:\n\tfail-on: high", "line 2: not valid YAML"),
        ("fail-on: high", "belongs under gate:"), ("accept:\n- path: *.json", "put quotes around"),
        ("rules: [{id: custom.a, host: 'https://a.dev'}]", "not a URL"),
        ("rules: [{id: custom.a, secret: 'a*'}]", "empty text"),
        ("gate:\n---\naccept:", "one YAML document"),
    ])
    func aMistakeIsAnErrorWithItsLine(yaml: String, message: String) {
        let error = #expect(throws: PolicyError.self) { try Policy(yaml: yaml) }
        #expect(error?.description.includes(message) == true, "\(String(describing: error))")
    }

    @Test(arguments: [
        ("", "[", "nested more than"), ("", "{a: ", "nested more than"), ("", "- ", "nested more than"),
        ("]]]] ", "[", "nested more than"), ("[", "&a b, ", "anchors"), ("", "%TAG !a! b\n", "directives"),
    ])
    func whatWouldSlowTheParserIsRefused(start: String, repeated: String, message: String) {
        let error = #expect(throws: PolicyError.self) {
            try Policy(yaml: start + String(repeating: repeated, count: 2000))
        }
        #expect(error?.description.includes(message) == true, "\(String(describing: error))")
    }

    @Test func aComponentIsStillAcceptedByItsFrameworkOnceItHasAnotherName() throws {
        var report = try Self.weak.get()
        report.findings.editEach { if $0.component == "ParcelTrack" { $0.component = "Parcel SDK" } }
        try Policy(yaml: "accept: [{component: ParcelTrack, reason: Not ours}]").apply(to: &report)
        #expect(Set(report.suppressed.map(\.component)) == ["Parcel SDK"])
    }

    @Test func aliasesMayRepeatOnlySoMuch() throws {
        func policy(aliases count: Int) throws -> Policy {
            let entry = "&a {reason: \(String(repeating: "x", count: 100_000)), path: a}"
            return try Policy(yaml: "accept: [\(entry)\(String(repeating: ", *a", count: count))]")
        }
        #expect(try policy(aliases: 10).shapesReports)
        let error = #expect(throws: PolicyError.self) { try policy(aliases: 200) }
        #expect(error?.description == "line 1: its aliases repeat too much")
    }

    @Test(arguments: ["", "# nothing yet", "---\n", "version: 1\ngate:\naccept:\nrules: []"])
    func anEmptyPolicyChangesNothing(yaml: String) throws { #expect(try applying(yaml) == Self.weak.get()) }

    @Test func theExamplesOfTheDocsLoad() throws {
        let blocks = try text(of: Project.root + "/docs/policy.md").split(separator: "```yaml\n").dropFirst()
        #expect(blocks.count >= 3)
        for block in blocks { _ = try Policy(yaml: String(block.split(separator: "```")[0])) }
    }

    @Test func theEntriesOfTheHTMLReportNeedOnlyTheirReasons() throws {
        let before = try Self.weak.get()
        let yaml = before.findings.map { PolicyEntry.yaml(for: [$0], in: before) }.joined(separator: "\n")
        let error = #expect(throws: PolicyError.self) { try Policy(yaml: yaml) }
        #expect(error?.description.includes("needs a reason") == true)
        let after = try applying(yaml.substituting(#"reason: """#, with: "reason: Ours"))
        #expect(after.findings == [] && after.score.overall == 100)
        #expect(after.suppressed.flatMap(\.evidence).count == before.findings.flatMap(\.evidence).count)
    }

    @Test func anEntryTakesOnlyThePlacesThatMeetAllItsConditions() throws {
        let report = try applying(
            """
            accept:
              - {rule: signing.debuggable, path: ./PlugIns/*.appex/, reason: A keyboard}
              - {rule: binary.*, component: parceltrack, reason: Not ours}
            """)
        #expect(report.evidence(of: "signing.debuggable").map(\.path) == ["WeakShop"])
        #expect(report.findings(of: "binary.unsafe-function").map(\.owner) == [.app])
        #expect(
            report.suppressed.allSatisfy { $0.cost == 0 && $0.reason == ($0.owner == .app ? "A keyboard" : "Not ours") }
        )
    }

    @Test func anEntryHoldsThroughItsLastDay() throws {
        func yaml(_ day: String) -> String { "accept: [{rule: ats.weak-tls, reason: Ours, expires: \(day)}]" }
        #expect(try applying(yaml(Project.day)).suppressed.map(\.acceptedUntil?.day) == [Project.day])
        let expired = try applying(yaml("2026-11-30"))
        #expect(expired.suppressed == [])
        #expect(
            try Policy(yaml: yaml("2026-11-30")).warnings(on: expired.asOf, use: EntryUse(), sawAllApps: true).first?
                .includes("expired") == true
        )
    }

    @Test func changedSeveritiesJoinFindingsAndMoveTheScore() throws {
        let yaml = "severity: {'*': info, secret.credential: low}\naccept: [{path: Info.plist, reason: Ours}]"
        let report = try applying(yaml)
        #expect(report.findings(of: "secret.credential").map(\.severity) == [.low] && report.score.overall == 98)
        #expect(
            try report.evidence(of: "secret.credential").count
                == Self.weak.get().evidence(of: "secret.credential").count)
        var again = report
        try Policy(yaml: yaml).apply(to: &again)
        #expect(again == report)
    }
}

struct CustomRuleTests {
    private static let token = "acme_4f9c0b7e2d615a83c7e1"

    private func scan(_ path: String, forbidding what: String) throws -> Report {
        let rules = try Policy(yaml: "rules: [{id: custom.test, \(what)}]").customRules
        return try audit(path) { $0.customRules = rules }
    }

    @Test(arguments: [
        ("import: UIWebView", "WeakShop"), ("import: _strcpy", "WeakShop"), ("import: [gets, strcp*]", "WeakShop"),
        ("host: '*.WeakShop.dev'", "WeakShop"),
        ("entitlement: get-task-allow", "WeakShop"), ("entitlement: aps-environment, value: development", "WeakShop"),
        ("plist: NSAppTransportSecurity.NSAllowsArbitraryLoads, value: yes", "Info.plist"),
        ("plist: CFBundleURLTypes.CFBundleURLSchemes, value: weak*", "Info.plist"),
        ("secret: 'help\\.weakshop\\.[a-z]+'", "WeakShop"),
    ])
    func aRuleFiresOnTheWeakSampleOnly(what: String, path: String) throws {
        #expect(try scan(Project.weakSample, forbidding: what).evidence(of: "custom.test").contains { $0.path == path })
        #expect(try scan(Project.soundSample, forbidding: what).status(of: "custom.test") == .pass)
    }

    @Test(arguments: [
        "import: 'evaluateJavaScript:completionHandler:'", "import: 'strcpy()'", "import: UIDevice.identifierForVendor",
        "import: libsqlite3.tbd", "import: 'gets|strcpy'", "sdk: 'ParcelTrack < 99'", "sdk: Alamofire 5.4",
        "sdk: 'lodash@4.17.0'", "sdk: 'pkg:cocoapods/Alamofire'", "host: 'shop.dev:8080'", "host: .shop.dev",
        "host: shop.dev.", "host: staging", "host: '*.shop.staging'", "host: [shop.dev, '^api\\.']",
        "plist: 'UIBackgroundModes[0]'", "plist: 'UIFileSharingEnabled = YES'", "entitlement: ':aps-environment'",
    ])
    func aRuleThatCanNeverMatchIsAnError(what: String) {
        let error = #expect(throws: PolicyError.self) { try Policy(yaml: "rules: [{id: custom.test, \(what)}]") }
        #expect(error?.description.includes("can never match") == true)
    }

    @Test(arguments: [
        "import: [libz.1, AdSupport.framework, '$s9CryptoKit*', '_OBJC_CLASS_$_UIWebView', /usr/lib/libc++.1.dylib]",
        "sdk: ['@sentry/react-native', Auth0, Google Mobile Ads, Socket.IO]",
        "host: ['*staging*', '10.*', '*.1', 10.0.0.1, localhost, '*.Corp']",
        "plist: ['UISupportedInterfaceOrientations~ipad', '*.NSExceptionDomains']",
    ])
    func aRuleThatCanMatchLoads(what: String) throws {
        #expect(try Policy(yaml: "rules: [{id: custom.test, \(what)}]").customRules.count == 1)
    }

    @Test func aForbiddenSDKCostsPointsUnderItsName() throws {
        let report = try scan(Project.soundSample, forbidding: "sdk: parcel*, severity: high")
        #expect(report.findings(of: "custom.test").map(\.component) == ["ParcelTrack"])
        #expect(try report.score.overall == audit(Project.soundSample).score.overall.map { $0 - 20 })
    }

    @Test func secretsAreFoundInAnyEncodingAndAtAnySizeAndMasked() throws {
        let work = try Workspace()
        try work.shell("ipascan extract sound.ipa .").checked()
        try work.write("SoundShop.app/a.js", "\n\nfetch('https://shop.dev/\(Self.token)')")
        try work.write(
            "SoundShop.app/b.plist", "<plist><dict><key>Id</key><string>\(Self.token)</string></dict></plist>")
        try work.scratch.write("SoundShop.app/c.txt", [0xff, 0xfe] + Self.token.utf8.flatMap { [$0, 0] })
        let padding = [UInt8](repeating: 0, count: (33 << 20) - 10)
        try work.scratch.write("SoundShop.app/d.bin", padding + Array(Self.token.utf8) + padding.prefix(5000))
        let report = try scan(work.scratch["SoundShop.app"], forbidding: "secret: 'acme_[0-9a-f]{16,}'")
        let places = report.evidence(of: "custom.test")
        #expect(places.map(\.path) == ["a.js", "b.plist", "c.txt", "d.bin"])
        #expect(
            places.first?.line == 3 && places.compactMap(\.keyPath) == ["Id"] && places.last?.offset == padding.count)
        #expect(try places.allSatisfy { $0.excerpt == "acme********" } && !JSON.text(of: report).includes(Self.token))
    }

    @Test func whatCannotBeSeenDoesNotPass() throws {
        let work = try Workspace()
        try work.shell("ipascan extract sound.ipa .; mv SoundShop.app/SoundShop bare").checked()
        #expect(try scan(work.scratch["bare"], forbidding: "plist: Key").status(of: "custom.test") == .notAssessed)
        #expect(
            try scan(work.scratch["SoundShop.app"], forbidding: "import: gets").status(of: "custom.test")
                == .notAssessed)
    }
}
