import Documents
import Report
import Testing
import Text

/// App Transport Security is judged by its effect.
@Suite struct TransportPrecedenceTests {
    private static let everything = "NSAllowsArbitraryLoads"
    private static let http = "NSExceptionAllowsInsecureHTTPLoads"

    private func audit(_ settings: PlistValue, minimumOS: String = "18.0") throws -> Report {
        try AppFiles.minimal.settingInfo("NSAppTransportSecurity", to: settings)
            .settingInfo("MinimumOSVersion", to: .string(minimumOS))
            .setting("a.js", text: "get('http://api.shop.dev/cart')").audit()
    }

    private func verdicts(_ report: Report) -> Set<String> {
        Set(
            report.findings.compactMap { finding in
                finding.rule.removing(prefix: "ats.").map { "\($0) \(finding.severity)" }
            })
    }

    @Test(arguments: [
        (everything, true, "arbitrary-loads high"),
        ("NSAllowsArbitraryLoadsInWebContent", true, "partial-arbitrary-loads medium"),
        ("NSAllowsArbitraryLoadsForMedia", true, "partial-arbitrary-loads medium"),
        ("NSAllowsLocalNetworking", true, "insecure-domain low"),
        (http, true, "insecure-domain medium"),
        ("NSThirdPartyExceptionAllowsInsecureHTTPLoads", true, "insecure-domain medium"),
        ("NSTemporaryExceptionAllowsInsecureHTTPLoads", true, "insecure-domain medium"),
        ("NSExceptionRequiresForwardSecrecy", false, "weak-tls medium"),
    ])
    func eachKeyWithEachKindOfValue(key: String, weakValue: Bool, verdict: String) throws {
        let mistake = "ineffective-key low"
        let cases: [(PlistValue?, Set<String>)] = [
            (.boolean(weakValue), [verdict]), (.integer(weakValue ? 1 : 0), [verdict]), (.boolean(!weakValue), []),
            (nil, []), (weakValue ? "YES" : "NO", [verdict, mistake]), (weakValue ? "NO" : "YES", [mistake]),
            ([true], [mistake]),
        ]
        for (value, expected) in cases {
            let entry = PlistValue.dictionary(value.map { [key: $0] } ?? [:])
            let report = try audit(key.includes("Exception") ? ["NSExceptionDomains": ["shop.dev": entry]] : entry)
            #expect(verdicts(report) == expected, "\(String(describing: value))")
        }
    }

    @Test(arguments: [
        "NSAllowsArbitraryLoadsInWebContent", "NSAllowsArbitraryLoadsForMedia", "NSAllowsLocalNetworking",
    ])
    func aNarrowKeyCancelsTheWideOneEvenAsFalseButNotOnIOS9(key: String) throws {
        let settings = PlistValue.dictionary([Self.everything: true, key: false])
        #expect(try verdicts(audit(settings)) == ["ineffective-key low"])
        #expect(try audit(settings).ats?.arbitraryLoads == false)
        #expect(try verdicts(audit(settings, minimumOS: "9.3")) == ["arbitrary-loads high"])
    }

    /// Whether all loads are allowed, the exceptions as (host, with subdomains, allows HTTP), and the effect.
    @Test(
        arguments: [
            (false, [], false), (true, [], true), (true, [("api.shop.dev", false, false)], false),
            (false, [("API.shop.dev", false, true)], true), (false, [("shop.dev", false, true)], false),
            (false, [("shop.dev", true, true)], true), (false, [("hop.dev", true, true)], false),
            (false, [("shop.dev", true, true), ("api.shop.dev", false, false)], false),
            (false, [("dev", true, false), ("shop.dev", true, true)], true),
            (false, [("*.shop.dev", true, true)], false),
        ] as [(Bool, [(String, Bool, Bool)], Bool)])
    func theClosestExceptionDecides(allowsAll: Bool, exceptions: [(String, Bool, Bool)], isLetThrough: Bool) throws {
        let domains = exceptions.map {
            ($0, PlistValue.dictionary(["NSIncludesSubdomains": .boolean($1), Self.http: .boolean($2)]))
        }
        let report = try audit([
            Self.everything: .boolean(allowsAll),
            "NSExceptionDomains": .dictionary(Dictionary(uniqueKeysWithValues: domains)),
        ])
        #expect(report.findings(of: "network.cleartext-url").map(\.severity) == [isLetThrough ? .medium : .low])
    }

    @Test(
        arguments: [
            ("shop.dev", ["NSExceptionMinimumTLSVersion": "TLSv1.1"], ["weak-tls medium"]),
            ("shop.dev", ["NSExceptionMinimumTLSVersion": "TLSv1.2"], []),
            ("shop.dev", ["NSExceptionMinimumTLSVersion": "1.0"], ["ineffective-key low"]),
            ("localhost", [http: true], ["insecure-domain low"]),
            ("com", [http: true, "NSIncludesSubdomains": true], ["insecure-domain high"]),
            ("http://shop.dev", [http: true], ["ineffective-key low"]), ("shop.dev", true, ["ineffective-key low"]),
        ] as [(String, PlistValue, Set<String>)])
    func anExceptionIsRatedByWhatItOpens(host: String, entry: PlistValue, expected: Set<String>) throws {
        #expect(try verdicts(audit(["NSExceptionDomains": [host: entry]])) == expected)
    }
}
