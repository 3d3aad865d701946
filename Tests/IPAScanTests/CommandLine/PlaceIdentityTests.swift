import Policy
import Report
import Rules
import Scanning
import Testing
import Text

@testable import Renderers

/// What counts as the same place in a baseline, in a diff and under `accept`.
struct PlaceIdentityTests {
    private static let token = "sk_live_" + "9fQ2xLm7RtZ4bVn8KcD3wYh6"
    private static let secret = #"{"clientSecret": "q7Vd2LxR9mKc4TzHw5Bn"}"#

    private func report(_ files: [String: String]) throws -> Report {
        try files.reduce(AppFiles.minimal) { $0.setting($1.key, text: $1.value) }.audit()
    }

    /// The rules of the new places, on which the baseline and the diff must agree.
    private func newRules(from old: Report, to new: Report) -> [String] {
        var marked = new
        Baseline(forAnyApp: old).mark(&marked, input: "")
        let rules = marked.findings.flatMap { finding in
            finding.evidence.filter { $0.new == true }.map { _ in finding.rule }
        }
        #expect(
            ReleaseDiff(from: old, to: new).newFindings.flatMap { finding in finding.evidence.map { _ in finding.rule }
            } == rules)
        return rules
    }

    /// Stripped, so that nothing but the keys tells the calls apart.
    private func app(withKeys keys: [String]) throws -> Report {
        let calls = keys.map { "CCHmac(kCCHmacAlgSHA256, \"\($0)\", \($0.count), input.UTF8String, 16, out);" }
        return try ExampleApp([.code("uint8_t out[32];\n" + calls.joined(separator: "\n"))]).audit()
    }

    @Test(arguments: [
        ("www/main.1a2b3c4d.js", "www/main.9f8e7d6c.js"), ("assets/index-BxK3_a9Z.js", "assets/index-Di-wrgTd.js"),
        ("main-ABCDEFGH.js.map", "main-7QZ2LMNO.js.map"), ("a/0f3a9c1e77b2/app.js", "a/deadbeefcafe/app.js"),
        ("_next/static/Xy3kPq9LmZ0aBcD_eF-gH/pages.js", "_next/static/q9LmZ0aBcD_eF-gHXy3kP/pages.js"),
    ])
    func aBundlersHashIsNoChange(before: String, after: String) throws {
        let (old, new) = try (report([before: "k='\(Self.token)'"]), report([after: "k='\(Self.token)'"]))
        #expect(new.evidence(of: "secret.credential").map(\.path) == [after])
        #expect(newRules(from: old, to: new) == [])
    }

    @Test func anotherFileIsAChange() throws {
        let (old, new) = try (
            report(["app-settings.js": "k='\(Self.token)'"]), report(["app-checkout.js": "k='\(Self.token)'"])
        )
        #expect(newRules(from: old, to: new) == ["secret.credential"])
    }

    @Test func aPositionInAnArrayIsNoChange() throws {
        let (old, new) = try (report(["a.json": "[\(Self.secret)]"]), report(["a.json": "[{}, \(Self.secret)]"]))
        #expect(new.evidence(of: "secret.generic").map(\.keyPath) == ["[1].clientSecret"])
        #expect(newRules(from: old, to: new) == [])
    }

    @Test(arguments: [
        ("a.js", "u='postgres://demo:Xk92mQ7pLw@db.shop.dev'", "u='postgres://admin:Xk92mQ7pLw@db.shop.dev'"),
        ("a.js", "u='postgres://demo:Xk92mQ7pLw@db.shop.dev'", "u='postgres://demo:Rt5vB8nZq3@db.shop.dev'"),
        ("a.json", secret, secret.substituting("q7V", with: "Z3p")),
    ])
    func aSwappedSecretIsNewExceptToABaselineWithoutIdentities(path: String, before: String, after: String) throws {
        var old = try report([path: before])
        let new = try report([path: after])
        #expect(newRules(from: old, to: new).count == 1 && newRules(from: old, to: old) == [])
        old.editPlaces { $0.identity = nil }
        #expect(newRules(from: old, to: new) == [])
    }

    @Test func showingSecretsChangesNoIdentity() throws {
        let shown = try audit(Project.weakSample) { $0.showsSecrets = true }
        #expect(try newRules(from: shown, to: audit(Project.weakSample)) == [])
    }

    @Test func aRiseInSeverityIsNewAndAFallIsNot() throws {
        let old = try report(["a.json": Self.secret])
        var new = old
        try Policy(yaml: "severity: {secret.generic: critical}").apply(to: &new)
        #expect(newRules(from: old, to: new) == ["secret.generic"] && newRules(from: new, to: old) == [])
        #expect(ReleaseDiff(from: old, to: new).fixedFindings == [])
    }

    @Test func oneFingerprintDoesNotAcceptTwoKeys() throws {
        let (demo, real) = ("q7Vd2LxR9mKc4TzH", "Zp4Wn8Ks1BvX6hTd")
        let (one, two) = try (app(withKeys: [demo]), app(withKeys: [real, demo]))
        let place = try #require(one.evidence(of: "crypto.hardcoded-key").first)
        let (fingerprint, identity) = try (#require(place.fingerprint), #require(place.identity))
        func accepting(_ names: String, in scanned: Report) throws -> (count: Int, warnings: String) {
            let policy = try Policy(yaml: "accept: [{fingerprint: [\(names)], reason: The demo's}]")
            var report = scanned
            policy.apply(to: &report)
            policy.apply(to: &report)
            let warnings = policy.warnings(on: report.asOf, use: policy.entryUse(in: report), sawAllApps: true)
            return (report.suppressed.flatMap(\.evidence).count, warnings.joined())
        }
        #expect(try accepting(fingerprint, in: one) == (1, ""))
        #expect(try accepting(identity, in: two) == (1, ""))
        #expect(try accepting(fingerprint + ", " + fingerprint, in: two) == (2, ""))
        let shared = try accepting(fingerprint, in: two)
        #expect(shared.count == 0 && shared.warnings.includes("different secrets share a fingerprint"))
        #expect(try newRules(from: one, to: app(withKeys: [real])) == ["crypto.hardcoded-key"])
    }

    @Test func anEntryOfTheHTMLReportHoldsForItsOwnAppOnly() throws {
        let own = try report(["a.json": Self.secret])
        let finding = try #require(own.findings(of: "secret.generic").first)
        let entry = PolicyEntry.yaml(for: [finding], in: own)
        let policy = try Policy(yaml: entry.substituting(#"reason: """#, with: "reason: Ours"))
        for (bundleID, count) in [(own.app.bundleId, 1), ("dev.other", 0), (nil, 0)] {
            var report = own
            report.app.bundleId = bundleID
            policy.apply(to: &report)
            #expect(report.suppressed.count == count)
            #expect(policy.warnings(on: report.asOf, use: policy.entryUse(in: report), sawAllApps: true) == [])
        }
    }
}
