import Bytes
import Components
import Container
import Cryptography
import Documents
import Facts
import Inspection
import Renderers
import Report
import Rules
import Testing
import Text

@Suite struct AdvisoryTests {
    private static let record = """
        {"id": "TEST-1", "aliases": ["CVE-2099-1"], "summary": "A flaw", "database_specific": {"severity": " HIGH "},
         "affected": [{"package": {"ecosystem": "SwiftURL", "name": "https://github.com/ALAMOFIRE/alamofire.git"},
          "ranges": [{"type": "SEMVER", "events": [
            {"introduced": "5.0.0"}, {"last_affected": "5.2.0"}, {"introduced": "0"}, {"fixed": "4.10.0"}]}]}]}
        """

    private func load(_ record: String = record) throws -> Components.Advisories {
        let scratch = try Scratch()
        return try withExtendedLifetime(scratch) {
            try Advisories(loading: scratch.write("a/TEST-1.json", text: record))
        }
    }

    private func component(_ name: String, _ version: String) throws -> Component {
        Component(try #require(Catalog.shared.sdk(named: name)), version: version, .init(.library, at: name, ""))
    }

    private func audit(version: String, advisories: Components.Advisories?) throws -> (
        findings: [Finding], checks: [Check]
    ) {
        let info: PlistValue = [
            "CFBundleIdentifier": "org.cocoapods.Alamofire", "CFBundleShortVersionString": .string(version),
        ]
        let example = try ExampleApp([.plist("Frameworks/Alamofire.framework/Info.plist", info)])
        let rule = try #require(Catalogue.rules.first { $0.description.id == "dependency.vulnerable" })
        let app = try withExtendedLifetime(example) {
            try Inspection(limits: Limits(), watchlist: rule.watchlist, threadCount: 1).run(
                on: AppTree(opening: example.path, limits: Limits()))
        }
        return rule.run(on: app, AuditContext(profile: .standard, asOf: .today, advisories: advisories))
    }

    @Test(arguments: [
        ("4.9.1", true), ("4.10.0-rc.1", true), ("4.10", false), ("5.0.0", true), ("5.2.0", true), ("5.2.1", false),
    ])
    func rangesEndAsTheirEventsSay(version: String, isAffected: Bool) throws {
        #expect(try load().matches(for: component("Alamofire", version)).count == (isAffected ? 1 : 0))
    }

    @Test func aMatchHasTheAdvisorysSeverityAndTheComponentsName() throws {
        let finding = try #require(audit(version: "4.9.1", advisories: load()).findings.first)
        #expect(finding.severity == .high && finding.component == "Alamofire" && finding.owner == .thirdParty)
        #expect(finding.evidence.map(\.detail) == ["TEST-1, CVE-2099-1: A flaw; fixed in 4.10.0"])
        #expect(finding.regulations.contains("PCI DSS 6.3.3"))
    }

    @Test func onlyAKnownVersionInACoveredEcosystemPasses() throws {
        let npm = try load(#"{"id": "N", "affected": [{"package": {"ecosystem": "npm", "name": "left"}}]}"#)
        #expect(try audit(version: "5.9.0", advisories: load()).checks.map(\.status) == [.pass])
        #expect(try audit(version: "1.0", advisories: load()).checks.map(\.status) == [.notAssessed])
        #expect(try audit(version: "5.9.0", advisories: npm).checks.map(\.status) == [.notAssessed])
        #expect(try audit(version: "5.9.0", advisories: nil).checks.map(\.status) == [.notAssessed])
    }

    @Test func scopedPackagesAndGitTagsMatch() throws {
        let advisories = try load(
            """
            [{"id": "N", "affected": [{"package": {"ecosystem": "npm", "name": "@capacitor/ios"}, "versions": ["5.1.0"]}]},
             {"id": "G", "affected": [{"ranges": [{"type": "GIT", "repo": "https://github.com/openssl/openssl"}],
                                       "versions": ["OpenSSL_1_1_1k"]}]},
             {"id": "W", "withdrawn": "2024-01-01T00:00:00Z",
              "affected": [{"package": {"ecosystem": "npm", "name": "@capacitor/ios"}, "versions": ["5.1.0"]}]}]
            """)
        #expect(advisories.matches(for: try component("Capacitor", "5.1.0")).map(\.id) == ["N"])
        #expect(advisories.matches(for: try component("OpenSSL", "1.1.1k")).map(\.id) == ["G"])
        #expect(advisories.matches(for: try component("OpenSSL", "1.1.1l")).isEmpty)
    }

    @Test func onlyRecordsThatCouldNameAComponentCoverIt() throws {
        func git(_ repository: String, versions: String) throws -> Components.Advisories {
            try load(
                """
                {"id": "G", "affected": [{"ranges": [{"type": "GIT", "repo": "https://github.com/\(repository)"}],
                                          "versions": [\(versions)]}]}
                """)
        }
        let (old, new) = try (component("libwebp", "1.2.4"), component("libwebp", "1.3.2"))
        #expect(try load().gap(for: old) != nil && load().gap(for: component("AFNetworking", "2.5.1")) != nil)
        #expect(try load().gap(for: component("Kingfisher", "7.0.0")) == nil)
        #expect(try git("curl/curl", versions: #""curl-8_4_0""#).gap(for: new) != nil)
        #expect(try git("curl/curl", versions: #""curl-8_4_0""#).gap(for: component("Kingfisher", "7.0.0")) != nil)
        #expect(
            try git("webmproject/libwebp", versions: "").gap(for: new) == "G names commits of libwebp, and no versions")
        let upstream = try git("webmproject/libwebp", versions: #""v1.2.4""#)
        #expect(upstream.matches(for: old).count == 1 && upstream.matches(for: new).isEmpty)
        #expect(upstream.gap(for: new) == nil)
        let nanopb = try git("nanopb/nanopb", versions: #""nanopb-0.3.9.9""#)
        #expect(try nanopb.matches(for: component("nanopb", "2.30909.0")).count == 1)
    }

    @Test(arguments: [("swift-crypto", "Swift Crypto"), ("github.com/pubnub/swift", "PubNub Swift")])
    func swiftRecordsReachTheirPackage(recordName: String, sdk: String) throws {
        let advisories = try load(
            #"{"id": "S", "affected": [{"package": {"ecosystem": "SwiftURL", "name": "\#(recordName)"}, "versions": ["6.1.0"]}]}"#
        )
        #expect(try advisories.matches(for: component(sdk, "6.1.0")).map(\.id) == ["S"])
    }

    @Test func theBillOfMaterialsHasWhatOtherScannersMatchBy() throws {
        func framework(_ name: String, _ version: String) -> Example.Part {
            .plist(
                "Frameworks/\(name).framework/Info.plist",
                ["CFBundleIdentifier": "org.cocoapods.\(name)", "CFBundleShortVersionString": "\(version)"])
        }
        let app = try ExampleApp([
            .advisory(Self.record), framework("Alamofire", "4.9.1"), framework("libwebp", "1.2.4"),
        ])
        let library = try contents(of: app.executable)
        try app.scratch.write("Shop.app/Frameworks/libwebp.framework/libwebp", library)
        let bom = try Format.cyclonedx.render(app.audit()).withView { try PlistValue(json: $0, limits: Limits()) }
        let components = try #require(bom["components"]?.array)
        #expect(
            components.map { $0["purl"] } == [
                "pkg:swift/github.com/Alamofire/Alamofire@4.9.1", "pkg:cocoapods/libwebp@1.2.4",
            ])
        #expect(components.map { $0["cpe"] } == [nil, "cpe:2.3:a:webmproject:libwebp:1.2.4:*:*:*:*:*:*:*"])
        #expect(components.last?["hashes"]?.items.first?["content"]?.string == library.withView(Digest.sha256.hash).hex)
        let flaw = try #require(bom["vulnerabilities"]?.array?.first)
        #expect(flaw["id"] == "TEST-1" && flaw["recommendation"] == "Update Alamofire to 4.10.0.")
        #expect(flaw["affects"]?.items.map { $0["ref"] } == [components.first?["bom-ref"]])
    }

    @Test func aFolderAndAZipLoadAlikeAndABadRecordIsNamed() throws {
        let scratch = try Scratch()
        try scratch.write("osv/deep/TEST-1.json", text: Self.record)
        try run(["zip", "-qr", "all.zip", "osv"], in: scratch.path).checked()
        for name in ["osv", "all.zip"] {
            #expect(try Advisories(loading: scratch[name]).matches(for: component("Alamofire", "5.1.0")).count == 1)
        }
        try scratch.write("osv/other.json", text: "{}")
        #expect(throws: ReadError(.malformed, "other.json: it is not an OSV record")) {
            try Advisories(loading: scratch["osv"])
        }
        #expect(throws: ReadError.self) { try Advisories(loading: scratch.write("empty/README", []).parentPath) }
    }

    @Test(.needsSharedData) func publishedRecordsMatch() throws {
        let advisories = try Advisories(loading: Project.sharedData + "/osv/records")
        let sdk = try #require(Catalog.shared.all.first { $0.repository == "github.com/grpc/grpc-swift" })
        #expect(advisories.matches(for: try component(sdk.name, "1.7.1")).map(\.id).contains("GHSA-r6ww-5963-7r95"))
        #expect(advisories.matches(for: try component(sdk.name, "1.7.2")).isEmpty)
    }

    @Test func versionsSort() throws {
        let texts = [
            "1.0.0-alpha", "1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0-beta", "1.0", "1.0.0a", "1.0.0za", "1.2", "1.10",
        ]
        let versions = try texts.map { try #require(PackageVersion($0)) }
        #expect(zip(versions, versions.dropFirst()).allSatisfy(<))
    }

    @Test(arguments: [
        ("AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", 9.8), ("AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H", 7.5),
        ("AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", 6.1), ("AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H", 10),
    ])
    func cvssVectorsScore(vector: String, score: Double) {
        #expect(AdvisoryRating.baseScore(of: "CVSS:3.1/" + vector) == score)
    }
}
