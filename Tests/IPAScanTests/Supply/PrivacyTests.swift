import Bytes
import Documents
import Report
import Rules
import Testing
import Text
import Time

@Suite struct PrivacyTests {
    private static let defaults = Example.Part.code("[NSUserDefaults standardUserDefaults];")
    private static let location = Example.Part.code("[[CLLocationManager new] requestWhenInUseAuthorization];")
    private static let locationKey = "NSLocationWhenInUseUsageDescription"

    private func manifest(in folder: String = "", _ content: PlistValue) -> Example.Part {
        .plist(folder.appending(path: "PrivacyInfo.xcprivacy"), content)
    }

    private func declaring(_ category: String, _ reasons: PlistValue) -> PlistValue {
        let entry: PlistValue = [
            "NSPrivacyAccessedAPIType": "NSPrivacyAccessedAPICategory\(category)",
            "NSPrivacyAccessedAPITypeReasons": reasons,
        ]
        return ["NSPrivacyAccessedAPITypes": [entry]]
    }

    private func sdk(_ version: String) -> Example.Part { .linkerFlags("-platform_version ios 12.0 \(version)") }

    private func codes(_ rule: String, _ example: Example) throws -> [String] {
        try ExampleApp(example).audit().details(of: rule).compactMap { detail in
            detail.withView { text in
                text.offset(ofText: "ITMS-").map { text.clamped(from: $0 + 5, to: $0 + 10).string }
            }
        }
    }

    @Test func pastingThePrintedEntryFixesTheFinding() throws {
        let entry = try #require(
            ExampleApp([Self.defaults]).audit().evidence(of: "privacy.undeclared-api").first?.excerpt)
        let text = "<plist><dict><key>NSPrivacyAccessedAPITypes</key><array>\(entry)</array></dict></plist>"
        let report = try ExampleApp([Self.defaults, .file("PrivacyInfo.xcprivacy", text)]).audit()
        #expect(
            report.status(of: "privacy.undeclared-api") == .pass
                && report.status(of: "privacy.invalid-manifest") == .pass)
    }

    @Test func eachBundleNeedsItsOwnDeclaration() throws {
        let declaration = declaring("UserDefaults", ["CA92.1"])
        let report = try ExampleApp([Self.defaults, .extensionInfo([:]), manifest(in: "Kit_Kit.bundle", declaration)])
            .audit()
        #expect(report.evidence(of: "privacy.undeclared-api").map(\.path) == ["PlugIns/Extra.appex/Extra"])
    }

    @Test func manifestsAreNotAskedOfOlderBuilds() throws {
        #expect(
            try ExampleApp([Self.defaults, sdk("16.4")]).audit().status(of: "privacy.undeclared-api") == .notApplicable)
        #expect(try ExampleApp([Self.defaults, sdk("17.0")]).audit().status(of: "privacy.undeclared-api") == .fail)
    }

    @Test func requiredReasonAPIsAreListedForAnyBuild() throws {
        let listed = try ExampleApp([Self.defaults, sdk("16.4")]).audit().privacy.requiredReasonApis
        #expect(listed == [Report.Privacy.AccessedAPI(category: "UserDefaults", paths: ["Shop"])])
    }

    @Test func anEmptyTrackingDomainCounts() throws {
        #expect(try codes("privacy.invalid-manifest", [manifest(["NSPrivacyTrackingDomains": [""]])]) == ["91064"])
    }

    @Test func askingForLocationAlwaysTakesBothKeys() throws {
        let report = try ExampleApp([
            .code("[[CLLocationManager new] performSelector:@selector(requestAlwaysAuthorization)];"),
            .info(["NSLocationAlwaysUsageDescription": "To tell you of shops nearby."]),
        ]).audit()
        #expect(
            report.evidence(of: "privacy.purpose-string").compactMap(\.keyPath).sorted() == [
                "NSLocationAlwaysAndWhenInUseUsageDescription", Self.locationKey,
            ])
    }

    @Test func aTrackingHostBelongsToTheSDKThatUsesIt() throws {
        let report = try ExampleApp([
            .declarations("@interface APMMeasurement : NSObject @end\n@implementation APMMeasurement @end"),
            .code(
                #"NSLog(@"https://www.googleadservices.com/pagead"); NSLog(@"https://www.adjust.com/terms/privacy-policy");"#
            ),
        ]).audit()
        let findings = report.findings(of: "privacy.tracker").filter { $0.severity > .info }
        #expect(findings.map(\.component) == ["GoogleAppMeasurement"] && findings.map(\.severity) == [.low])
    }

    @Test func eachFaultOfAManifestHasItsCode() throws {
        let found = try codes(
            "privacy.invalid-manifest",
            [
                manifest(in: "a", declaring("Clipboard", ["CA92.1"])),
                manifest(in: "b", declaring("DiskSpace", ["CA92.1"])),
                manifest(in: "c", declaring("DiskSpace", [])), manifest(in: "d", ["NSPrivacyTracking": true]),
                manifest(in: "e", ["NSPrivacyTrackingDomains": ["t.shop.dev"]]),
                manifest(in: "f", ["NSPrivacyTracking": "NO"]),
                .file("g/PrivacyInfo.xcprivacy", "<plist><dict>"),
            ])
        #expect(found == ["91054", "91055", "91056", "91064", "91064", "91056", "91056"])
    }

    @Test func declarationsAddUp() throws {
        func collecting(linked: Bool, for purpose: String) -> PlistValue {
            let entry: PlistValue = [
                "NSPrivacyCollectedDataType": "NSPrivacyCollectedDataTypeDeviceID",
                "NSPrivacyCollectedDataTypeLinked": .boolean(linked), "NSPrivacyCollectedDataTypeTracking": false,
                "NSPrivacyCollectedDataTypePurposes": ["NSPrivacyCollectedDataTypePurpose\(purpose)"],
            ]
            return [
                "NSPrivacyCollectedDataTypes": [entry], "NSPrivacyTracking": .boolean(linked),
                "NSPrivacyTrackingDomains": linked ? ["t.shop.dev"] : [],
            ]
        }
        let privacy = try ExampleApp([
            manifest(collecting(linked: false, for: "Other")),
            manifest(in: "Ads.bundle", collecting(linked: true, for: "Analytics")),
        ]).audit().privacy
        var expected = Report.Privacy.CollectedData(type: "DeviceID")
        (expected.linked, expected.purposes, expected.manifests) = (true, ["Analytics", "Other"], privacy.manifests)
        #expect(privacy.collectedData == [expected] && privacy.manifests.count == 2)
        #expect(privacy.tracking && privacy.trackingDomains == ["t.shop.dev"])
    }

    @Test(arguments: [
        ("", true), ("location", true), ("$(REASON)", true), ("查找附近门店", false),
        ("Todo lists remind you at the right place", false),
    ])
    func purposeStringsMustSaySomething(text: String, isFault: Bool) throws {
        let report = try ExampleApp([Self.location, .info([Self.locationKey: .string(text)])]).audit()
        #expect(report.findings(of: "privacy.purpose-string").map(\.severity) == (isFault ? [.medium] : []))
    }

    @Test func aTranslationOrTheHostAppCanHoldThePurpose() throws {
        let report = try ExampleApp([
            Self.location, .extensionInfo([:]), .info([Self.locationKey: .string(Self.locationKey)]),
            .file("en.lproj/InfoPlist.strings", #"\#(Self.locationKey) = "To find shops near you.";"#),
        ]).audit()
        #expect(report.status(of: "privacy.purpose-string") == .pass)
    }

    @Test func aClassWithoutARequestIsOnlyForReview() throws {
        let findings = try ExampleApp([.code("[CNContactStore new]; [CLLocationManager new];")]).audit().findings(
            of: "privacy.purpose-string")
        #expect(findings.map(\.severity) == [.low] && findings.map(\.confidence) == [.review])
        #expect(findings.flatMap(\.evidence).map(\.keyPath) == ["NSContactsUsageDescription"])
    }

    @Test func anAnalyticsSDKIsInformationAndViolatesNoTest() throws {
        let example: Example = [
            .declarations("@interface FIRAnalytics : NSObject @end\n@implementation FIRAnalytics @end")
        ]
        let findings = try ExampleApp(example).audit().findings(of: "privacy.tracker")
        #expect(findings.map(\.severity) == [.info] && findings.map(\.mastg) == [[]])
        #expect(findings.map(\.component) == ["FirebaseAnalytics"])
    }

    @Test func uploadRejectionsHaveTheirCodes() throws {
        let found = try codes(
            "store.upload-rejection",
            [
                sdk("18.0"), .code("[UIWebView new];"), .linkerFlags("-no_encryption"), .file("libkit.a", "!<arch>\n"),
                .plist("Frameworks/A.framework/Info.plist", ["CFBundleIdentifier": "dev.shop.a"]),
                .plist(
                    "Frameworks/A.framework/Frameworks/B.framework/Info.plist", ["CFBundleIdentifier": "dev.shop.a"]),
            ])
        #expect(Set(found) == ["90056", "90057", "90125", "90171", "90206", "90530", "90685", "90725", "90809"])
    }

    @Test func theRequiredSDKDependsOnTheDay() throws {
        let app = try ExampleApp([sdk("18.0")])
        let statuses = try ["2026-04-27", "2026-04-28"].map { day in
            try app.audit { $0.asOf = Timestamp(day) ?? .today }.status(of: "store.upload-rejection")
        }
        #expect(statuses == [.pass, .fail])
    }

    @Test func anEnterpriseBuildIsNotHeldToTheStoresRules() throws {
        let report = try ExampleApp([sdk("15.0"), .profile(["ProvisionsAllDevices": true])]).audit()
        #expect(report.status(of: "store.upload-rejection") == .notApplicable)
    }

    @Test func theWeakSampleBearsOnEveryRegulation() throws {
        let findings = try audit(Project.weakSample).findings
        for name in ["GDPR", "CCPA", "HIPAA", "PCI DSS", "SOC 2"] {
            #expect(findings.contains { $0.regulations.contains { $0.begins(with: name) } }, "\(name)")
        }
        #expect(findings.first { $0.rule == "ats.arbitrary-loads" }?.regulations.contains("PCI DSS 4.2.1") == true)
        #expect(findings.first { $0.rule == "store.export-compliance" }?.regulations == [])
    }

    @Test func theManualListsEveryClause() throws {
        let manual = try text(of: Project.root + "/docs/compliance.md")
        for clause in Compliance.clauses {
            let sources =
                clause.controls.compactMap { $0.removing(prefix: "MASVS-") } + clause.weaknesses.map { "CWE-\($0)" }
            let row = "| \(clause.name) | \(clause.subject) | \(sources.joined(separator: ", ")) |"
            #expect(manual.includes(row), "\(row)")
        }
    }
}
