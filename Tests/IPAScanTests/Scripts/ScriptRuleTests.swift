import Foundation
import Renderers
import Report
import Testing

@Suite struct ScriptRuleTests {
    private static let key = "Vq7rT2mKx9Lw4ZpD"

    private func audit(_ script: [UInt8], at path: String = "www/js/app.js") throws -> Report {
        try AppFiles.minimal.setting("config.xml", text: "<widget/>").setting("www/cordova.js", text: "")
            .setting(path, to: script).audit()
    }

    private func audit(_ script: String, at path: String = "www/js/app.js") throws -> Report {
        try audit(Array(script.utf8), at: path)
    }

    private func findings(in report: Report) -> Set<String> {
        let scripted = report.findings.filter { $0.evidence.contains { $0.path.hasPrefix("www/") && $0.offset != nil } }
        return Set(scripted.map { "\($0.rule) \($0.severity)" })
    }

    @Test func aQuotationNamesItsCallOnce() throws {
        let report = try audit("localStorage.setItem('shop_token', f())")
        let evidence = try #require(report.evidence(of: "storage.sensitive-defaults").first)
        #expect(evidence.api != nil && evidence.quotation == evidence.excerpt)
    }

    @Test(arguments: [
        ("fetch('http://api.shop.dev/in?word=' + form.password)", ["network.secret-in-url high"]),
        ("fetch('http://api.shop.dev/in', {body: form.password})", []),
        ("localStorage.setItem('shop_token', f())", ["storage.sensitive-defaults medium"]),
        ("localStorage.setItem('push_token', f())", []),
        ("console.log('token:', f())", ["logging.sensitive medium"]),
        ("function handleOpenURL(u) { eval(u) }", ["webview.script-injection high"]),
        ("function handleOpenURL(u) { box.innerHTML = u }", ["webview.untrusted-content high"]),
        ("function handleOpenURL(u) { box.innerHTML = DOMPurify.sanitize(u) }", []),
        ("function handleOpenURL(u) { Linking.openURL(u) }", ["link.open-untrusted-url medium"]),
        ("if (form.password == '\(key)') go()", ["auth.hardcoded-credential high"]),
        ("C.MD5(form.password)", ["crypto.password-hash high", "crypto.weak-hash low"]),
        ("C.DES.encrypt(a, k, {mode: C.mode.ECB})", ["crypto.broken-cipher high", "crypto.ecb-mode high"]),
        (
            "const k = C.enc.Utf8.parse('\(key)'); C.AES.encrypt(a, k, {iv: k})",
            ["crypto.hardcoded-key high", "crypto.static-iv medium"]
        ),
        ("let k = '\(key)'; k = f(); C.AES.encrypt(a, k, {iv: g(), mode: C.mode.CBC})", []),
        ("C.PBKDF2(p, s, {iterations: 1e3})", ["crypto.weak-derivation medium"]),
        ("const t = '\(key)'; fetch(u, {headers: {a: `Bearer ${t}`}})", ["secret.generic medium"]),
        (
            "R.jsx(W.WebView, {webviewDebuggingEnabled: true, allowUniversalAccessFromFileURLs: !0})",
            ["webview.inspectable medium", "webview.file-origin-access high"]
        ),
        ("R.jsx(W.WebView, {webviewDebuggingEnabled: false})", []),
    ])
    func theRulesOfNativeCodeServeScripts(script: String, expected: [String]) throws {
        let report = try audit(script)
        #expect(findings(in: report) == Set(expected))
        #expect(try !String(decoding: JSONEncoder().encode(report), as: UTF8.self).contains(Self.key))
    }

    @Test(arguments: [String.Encoding.utf8, .utf16])
    func evidenceHasTheLineAnExcerptAndATrace(encoding: String.Encoding) throws {
        let script = "function keep(text) {\r\n  localStorage.setItem('last', text + 'x')\r\n}\r\nkeep(form.password)"
        let report = try audit(script.encoded(as: encoding))
        let finding = try #require(report.findings.first { $0.rule == "storage.sensitive-defaults" })
        let place = try #require(finding.evidence.first)
        #expect(finding.owner == .app && place.line == 2 && place.function == "keep")
        #expect(place.excerpt == #"localStorage.setItem("last", text + "…")"#)
        #expect(place.trace?.map(\.line) == [4, 4, 2])
        #expect(report.surface?.storage.map { [$0.name] + $0.sources } == [["last", "password"]])
    }

    @Test func aRemoteScriptInABridgedPageIsAFinding() throws {
        func found(_ attributes: String) throws -> Set<String> {
            try findings(in: audit("<script \(attributes)></script>", at: "www/index.html"))
        }
        #expect(try found("src='http://cdn.shop.dev/a.js'") == ["hybrid.open-navigation high"])
        #expect(try found("src='https://cdn.shop.dev/a.js'") == ["hybrid.open-navigation low"])
        #expect(try found("src='https://cdn.shop.dev/a.js' integrity='sha384-a'") == [])
        #expect(try found("src='js/a.js'") == [])
    }

    @Test func aURLBelongsToTheModuleThatHoldsIt() throws {
        let report = try audit(
            """
            __d(function(g,r,i,a,m,e,d){e.isAxiosError="http://relay.client.dev/v2"},0,[]);
            __d(function(g,r,i,a,m,e,d){e.base="http://api.shop.dev/v1?a="},1,[0]);__r(1);
            """, at: "main.jsbundle")
        let found = report.findings.filter { $0.rule == "network.cleartext-url" }
        #expect(found.map { $0.component ?? $0.owner.rawValue }.sorted() == ["app", "axios"])
    }

    @Test func aPlugInsScriptIsNotTheApps() throws {
        #expect(try findings(in: audit("console.log(a.password)", at: "www/plugins/pay/www/pay.js")) == [])
    }

    @Test(arguments: ["(", "[", "{", "a=>", "!", "new ", "x={a:", "`${", "function f(){", "class extends "])
    func deepNestingIsALimitation(opening: String) throws {
        let report = try audit(String(repeating: opening, count: 20_000))
        #expect(report.limitation(at: "www/js/app.js").contains("levels of nesting"))
        #expect(report.score.security?.provisional == true)
    }

    @Test func aLongChainOfCallsIsALimitation() throws {
        let report = try audit("a" + String(repeating: ".b()", count: 20_000))
        #expect(report.limitation(at: "www/js/app.js").contains("levels deep"))
    }

    @Test func anAnalysedScriptSettlesTheScoreButPassesNoRuleOnFlows() throws {
        let report = try audit("go()")
        #expect(report.limitations.isEmpty && report.score.security?.provisional == false)
        #expect(report.checks.first { $0.rule == "logging.sensitive" }?.status == .notAssessed)
    }
}
