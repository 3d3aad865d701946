import Documents
import Report
import Rules
import Testing
import Text

/// The entries of Apple's tables, and of the hybrid frameworks', beyond each rule's own example.
@Suite struct AppleTableTests {
    private func codes(in report: Report) -> Set<String> {
        Set(report.evidence(of: "store.upload-rejection").compactMap { $0.detail?.pieces(separatedBy: ":").first })
    }

    @Test(
        arguments: [
            ("MinimumOSVersion", "12.0", 90068), ("CFBundleVersion", nil, 90056),
            ("CFBundleShortVersionString", nil, 90057),
            ("CFBundleVersion", "3b", 90058), ("CFBundleShortVersionString", "1.2.3.4", 90060),
            ("CFBundleIdentifier", "dev.my_shop", 90049), ("CFBundleSupportedPlatforms", ["iPhoneSimulator"], 90542),
            ("UIBackgroundModes", ["gps"], 90112), ("UIBackgroundModes", ["processing"], 90771),
            ("CFBundleURLTypes", [["CFBundleURLSchemes": ["my_shop"]]], 90158),
        ] as [(String, PlistValue?, Int)])
    func aKeyOfTheAppStopsAnUpload(key: String, value: PlistValue?, code: Int) throws {
        let added = try codes(in: AppFiles.minimal.settingInfo(key, to: value).audit())
            .subtracting(codes(in: AppFiles.minimal.audit()))
        #expect(added == ["ITMS-\(code)"])
    }

    @Test func aKeyOfANestedBundleStopsAnUpload() throws {
        let sharing: PlistValue = ["NSExtensionAttributes": ["NSExtensionActivationRule": "TRUEPREDICATE"]]
        let report = try ExampleApp([
            .extensionInfo(["CFBundleIdentifier": "dev.other", "NSExtension": sharing]),
            .plist("Frameworks/Lens.framework/Info.plist", ["CFBundleIdentifier": "org.vendor.lens"]),
            .plist("Icons.bundle/Info.plist", ["CFBundleExecutable": "Icons"]),
        ]).audit()
        #expect(codes(in: report).isSuperset(of: [90347, 90360, 90362, 90530, 90535].map { "ITMS-\($0)" }))
    }

    private func missingStrings(_ example: Example) throws -> Set<String> {
        Set(try ExampleApp(example).audit().evidence(of: "privacy.purpose-string").compactMap(\.keyPath))
    }

    @Test func healthKitNeedsBothStringsByItsClassOrItsEntitlement() throws {
        let reading = Example.Part.info(["NSHealthShareUsageDescription": "Your steps set the length of a walk."])
        let writing = Example.Part.info(["NSHealthUpdateUsageDescription": "Walks are saved as workouts."])
        for trigger: Example.Part in [
            .code("[HKHealthStore new];"), .entitlements(["com.apple.developer.healthkit": true]),
        ] {
            #expect(try missingStrings([trigger, reading]) == ["NSHealthUpdateUsageDescription"])
            #expect(try missingStrings([trigger, reading, writing]) == [])
        }
    }

    @Test(arguments: [
        ("$s8AlarmKit0A7ManagerCMa", "NSAlarmKit"), ("$s8MusicKit0A13AuthorizationVMa", "NSAppleMusic"),
        ("nw_browser_create", "NSLocalNetwork"), ("AudioQueueNewInput", "NSMicrophone"),
    ])
    func anImportNeedsItsString(symbol: String, key: String) throws {
        let declaration = Example.Part.declarations("void trigger(void) __asm__(\"_\(symbol)\");")
        let missing = try missingStrings([declaration, .code("trigger();"), .linkerFlags("-undefined dynamic_lookup")])
        #expect(missing == [key + "UsageDescription"])
    }

    @Test func aRetiredKeyIsNeededOnlyWhereItIsStillRead() throws {
        let use = Example.Part.code("[CBCentralManager new];")
        let old = Example.Part.linkerFlags("-arch arm64 -platform_version ios 12.0 26.0")
        #expect(
            try missingStrings([use, old]).subtracting(missingStrings([use])) == [
                "NSBluetoothPeripheralUsageDescription"
            ])
    }

    private func report(ats: PlistValue) throws -> Report {
        try AppFiles.minimal.settingInfo("NSAppTransportSecurity", to: ats).audit()
    }

    @Test(arguments: [
        ("10.0.0.0/8", Severity.low), ("172.20.0.0/16", .low), ("fd00::/8", .low), ("172.0.0.0/8", .medium),
        ("203.0.113.0/24", .medium), ("0.0.0.0/0", .high), ("::/0", .high),
    ])
    func aRangeOfAddressesIsRatedByItsReach(range: String, severity: Severity) throws {
        let domains = PlistValue.dictionary([range: ["NSExceptionAllowsInsecureHTTPLoads": true]])
        #expect(
            try report(ats: ["NSExceptionDomains": domains]).findings(of: "ats.insecure-domain").map(\.severity) == [
                severity
            ])
    }

    @Test func theNarrowestRangeDecidesOnAURL() throws {
        let domains: PlistValue = ["203.0.0.0/8": ["NSExceptionAllowsInsecureHTTPLoads": true], "203.7.0.0/16": [:]]
        let report = try AppFiles.minimal.settingInfo("NSAppTransportSecurity", to: ["NSExceptionDomains": domains])
            .setting("a.js", text: "'http://203.6.1.1/cart' 'http://203.7.1.1/cart'").audit()
        let allowed = report.evidence(of: "network.cleartext-url").filter { $0.detail != nil }
        #expect(allowed.map(\.excerpt) == ["http://203.6.1.1/cart"])
    }

    @Test func onlyTheKeysThatTheAppHasAreNamed() throws {
        let report = try report(ats: ["NSAllowsArbitraryLoads": true, "NSRequiresNIAPTLSPackageVersion": "recommended"])
        #expect(report.status(of: "ats.ineffective-key") == .pass)
        #expect(report.ats?.switches.filter(\.isOn).map(\.key) == ["NSAllowsArbitraryLoads"])
    }

    @Test(arguments: [
        ("webview.inspectable", #"{"ios": {"webContentsDebuggingEnabled": true}}"#, "false"),
        ("logging.verbose", #"{"loggingBehavior": "debug", "ios": {"loggingBehavior": "production"}}"#, "none"),
        ("webview.inspectable", #"<widget><preference name="inspectablewebview" value="true"/></widget>"#, "false"),
        (
            "webview.file-origin-access",
            #"<widget><preference name="AllowUniversalAccessFromFileURLs" value="true"/></widget>"#, "false"
        ),
    ])
    func aHybridSettingCountsAsItsCall(rule: String, weak: String, safeValue: String) throws {
        let path = weak.begins(with: "{") ? "capacitor.config.json" : "config.xml"
        func places(_ text: String) throws -> [String] {
            try AppFiles.minimal.setting(path, text: text).audit { $0.profile = .hardened }.evidence(of: rule).map(
                \.path)
        }
        #expect(try places(weak) == [path])
        #expect(
            try places(weak.substituting("true", with: safeValue).substituting("production", with: safeValue)) == [])
    }
}
