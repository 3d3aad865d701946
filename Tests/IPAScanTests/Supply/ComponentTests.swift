import Bytes
import Components
import Documents
import Report
import Rules
import Testing
import Text

@Suite struct ComponentTests {
    private static let catalog = Catalog.shared

    private func framework(_ name: String, id: String? = nil, version: String, build: String = "1") -> Example.Part {
        .plist(
            "Frameworks/\(name).framework/Info.plist",
            [
                "CFBundleIdentifier": .string(id ?? "org.cocoapods." + name),
                "CFBundleShortVersionString": .string(version), "CFBundleVersion": .string(build),
            ])
    }

    private func purls(_ example: Example) throws -> [String] {
        try ExampleApp(example).audit().components.map { $0.purl ?? $0.name }
    }

    @Test func everyMarkLeadsToItsOwnRow() {
        let all = Self.catalog.all
        #expect(all.count >= 150 && all.count { $0.needsPrivacyManifest } == 86)
        for sdk in all {
            #expect(Self.catalog.sdk(named: sdk.name) == sdk)
            #expect(sdk.purl?.begins(with: "pkg:") == true, "\(sdk.name)")
            let found =
                sdk.bundles.map { Self.catalog.sdk(withBundle: $0.substituting("*", with: "x")) }
                + sdk.classes.map(Self.catalog.sdk(definingClass:)) + sdk.modules.map(Self.catalog.sdk(withModule:))
            #expect(found.allSatisfy { $0 == sdk }, "\(sdk.name)")
        }
    }

    @Test func frameworksHaveAVersionUnlessItIsAPlaceholder() throws {
        let found = try purls([
            framework("Alamofire", version: "5.9.1"), framework("Kingfisher", version: "1.0"),
            framework("Rare", version: "2.1.0"), framework("Vendor", id: "com.vendor.kit", version: "4.0"),
            framework("SnapKit", version: "1.2", build: "3"),
            framework("Lottie", id: "dev.shop.lottie", version: "2.0"),
            framework("Cordova", version: "6.1.0"), framework("share_plus", version: "0.0.2"),
        ])
        #expect(
            found == [
                "pkg:cocoapods/Alamofire@5.9.1", "pkg:npm/cordova-ios", "pkg:cocoapods/Kingfisher",
                "pkg:cocoapods/Rare@2.1.0", "pkg:pub/share_plus", "pkg:cocoapods/SnapKit", "Vendor",
            ])
    }

    @Test func aStaticSDKOwnsTheFindingsInItsClasses() throws {
        let classes = ["AFURLSessionManager", "AFCache", "AFfinity"].map {
            "@interface \($0) : NSObject @end\n@implementation \($0)\n"
                + "+ (id)defaults { return NSUserDefaults.standardUserDefaults; }\n@end"
        }
        let report = try ExampleApp([.declarations(classes.joined(separator: "\n"))]).audit()
        #expect(report.components.map(\.name) == ["AFNetworking"])
        let findings = report.findings(of: "privacy.undeclared-api")
        #expect(findings.map(\.owner) == [.app, .thirdParty] && findings.map(\.component) == [nil, "AFNetworking"])
        #expect(findings.first?.evidence.map(\.function) == ["+[AFfinity defaults]"])
    }

    @Test func aPrefixAloneProvesNothing() throws {
        #expect(try purls([.declarations("@interface AFCache : NSObject @end\n@implementation AFCache @end")]).isEmpty)
    }

    @Test(arguments: [
        ("OpenSSL 1.1.1k  25 Mar 2021", ["pkg:generic/openssl@1.1.1k"]), ("OpenSSL 1.1.1 (compatible; BoringSSL)", []),
        ("needs OpenSSL 3.0.0 or later", []), ("for RN 0.72.4", ["pkg:npm/react-native@0.72.4"]),
    ])
    func versionStringsAreRead(text: String, expected: [String]) throws {
        #expect(try purls([.code(#"NSLog(@"%s", "\#(text)");"#)]) == expected)
    }

    @Test func runtimesAreNamedWithTheirPackages() throws {
        let found = try purls([
            .file("main.jsbundle", "x.version={major:0,minor:73,patch:2,prerelease:null}"),
            .file("www/cordova.js", "var PLATFORM_VERSION_BUILD_LABEL = '7.1.0';"),
            .file("www/cordova_plugins.js", #"module.exports.metadata = {"@acme/scan": "2.0.1"};"#),
            .file("Data/globalgamemanagers", "\0\0\0\u{16}\u{0}2022.3.5f1\0"),
            .file("Frameworks/App.framework/flutter_assets/AssetManifest.bin", "x"),
            .file("Frameworks/App.framework/flutter_assets/packages/icons/a.ttf", "x"),
            framework("App", id: "io.flutter.flutter.app", version: "1.0"),
        ])
        #expect(
            found == [
                "pkg:npm/%40acme/scan@2.0.1", "pkg:npm/cordova-ios@7.1.0", "pkg:generic/flutter", "pkg:pub/icons",
                "pkg:npm/react-native@0.73.2", "pkg:generic/unity@2022.3.5f1",
            ])
    }

    @Test func aDartSnapshotNamesItsPackagesButNotTheApp() {
        let snapshot = "\u{1}package:shop/main.dart\u{2}package:dio/dio.dart package:flutter/a.dart package:shop/b.dart"
        #expect(
            snapshot.withView { FlutterClues.components(inSnapshotFile: $0, at: "App") }.map(\.purl) == ["pkg:pub/dio"])
    }

    @Test func aFrameworkCannotHideBehindItsIdentifier() throws {
        let found = try purls([
            .info(["CFBundleIdentifier": "jp.co.shop.app"]),
            framework("Capacitor", id: "jp.co.shop.app", version: "6.2.1"),
            framework("Own", id: "jp.co.shop.own", version: "2.0"),
            framework("Pay", id: "jp.co.vendor.pay", version: "2.0"),
            framework("Hook", id: "com.apple.Hook", version: "2.0"),
            framework("XCTest", id: "com.apple.dt.XCTest", version: "2.0"),
            framework("Alamofire_-1A2B3C4D_PackageProduct", id: "alamofire.Alamofire", version: "5.9.1"),
        ])
        #expect(found == ["pkg:cocoapods/Alamofire@5.9.1", "pkg:npm/%40capacitor/ios@6.2.1", "Hook", "Pay"])
    }

    @Test func capacitorsPluginsAreNpmPackages() throws {
        let found = try purls([
            .file(
                "capacitor.config.json", #"{"packageClassList": ["CAPCameraPlugin", "StatusBarPlugin", "OwnPlugin"]}"#),
            framework("CapacitorCamera", version: "6.1.0"),
        ])
        #expect(
            found == [
                "pkg:npm/%40capacitor/camera@6.1.0", "pkg:npm/%40capacitor/status-bar", "pkg:npm/%40capacitor/ios",
            ])
    }

    @Test func staticPodsAreNamedByTheirEmptyClasses() throws {
        let classes = ["Pods_Shop", "Pods_Shop_Old", "Rare", "rare_kit", "React_jsi", "RCT_Folly"].map {
            "@interface PodsDummy_\($0) : NSObject @end\n@implementation PodsDummy_\($0) @end"
        }
        #expect(
            try purls([.declarations(classes.joined(separator: "\n"))]) == [
                "pkg:cocoapods/RCT-Folly", "pkg:cocoapods/Old", "pkg:cocoapods/Rare", "rare_kit",
                "pkg:npm/react-native",
            ])
    }

    @Test func aPodIsOneComponentWhateverItsFrameworkIsCalled() throws {
        let classes = ["gRPC_C__", "leveldb_library", "PromisesObjC"].map { Example.Part.objCClass("PodsDummy_" + $0) }
        let found = try purls([
            classes[0], classes[1], classes[2], framework("grpcpp", version: "1.44.0"),
            framework("leveldb", version: "1.22.1"), framework("FBLPromises", version: "2.4.0"),
        ])
        #expect(
            found == [
                "pkg:cocoapods/PromisesObjC@2.4.0", "pkg:cocoapods/gRPC-C%2B%2B@1.44.0",
                "pkg:cocoapods/leveldb-library@1.22.1",
            ])
    }

    @Test func aVersionComesFromTheFieldThatHasIt() throws {
        let found = try purls([
            framework("FBSDKCoreKit", id: "com.facebook.sdk.FBSDKCoreKit", version: "1.0", build: "16.0.0"),
            framework("ReactorKit", id: "io.reactorKit.ReactorKit", version: "2.1.3"),
            framework("RxDataSources", version: "5.0.2"), framework("Capacitor", version: "7.4.2"),
            framework("Cordova", version: "7.4.2"),
        ])
        #expect(
            found == [
                "pkg:npm/%40capacitor/ios@7.4.2", "pkg:cocoapods/CapacitorCordova@7.4.2",
                "pkg:cocoapods/FBSDKCoreKit@16.0.0", "pkg:cocoapods/ReactorKit", "pkg:cocoapods/RxDataSources@5.0.2",
            ])
    }

    @Test func aLiteralIsAVersionOnlyBesideItsNeighbourAndWithItsSDK() throws {
        func literals(_ first: String, _ second: String) -> Example.Part {
            .code(#"NSLog(@"%s", "\#(first)"); NSLog(@"%s", "\#(second)");"#)
        }
        let warmUp = Example.Part.code(#"NSLog(@"%s", "x");"#)
        let sdk = Example.Part.objCClass("SentrySDK")
        #expect(try purls([warmUp, sdk, literals("7.31.5", "sentry.cocoa")]) == ["pkg:cocoapods/Sentry@7.31.5"])
        #expect(try purls([warmUp, sdk, literals("10.0.0.1", "sentry.cocoa")]) == ["pkg:cocoapods/Sentry"])
        #expect(try purls([warmUp, literals("7.31.5", "sentry.cocoa")]).isEmpty)
    }

    @Test(arguments: [
        ("/*! jQuery v3.4.1 | (c) JS Foundation */!function(){}", ["pkg:npm/jquery@3.4.1"]),
        ("\u{feff}/*\r\n AngularJS v1.5.3\r\n (c) Google\r\n*/", ["pkg:npm/angular@1.5.3"]),
        ("a();/** @license React v0.20.2\n * scheduler.production.min.js\n */", ["pkg:npm/scheduler@0.20.2"]),
        ("//! moment.js\n//! version : 2.29.1\n", ["pkg:npm/moment@2.29.1"]),
        ("/*! Slider 2.0\n * jQuery v1.7.2 or later is needed */", []), ("var a = 'jQuery v3.4.1';", []),
    ])
    func webLibrariesAreKnownByTheirBanners(script: String, expected: [String]) {
        let found = script.withView { RuntimeClues.components(inFile: "www/vendor.js", $0, limits: Limits()) }
        #expect(found.map(\.versionedPurl) == expected)
    }

    @Test func packagesInNodeModulesAreListed() throws {
        let found = try purls([
            .file("assets/node_modules/@react-navigation/elements/back.png", "x"),
            .file("www/node_modules/a/node_modules/left/package.json", #"{"name": "left", "version": "1.3.0"}"#),
        ])
        #expect(found == ["pkg:npm/%40react-navigation/elements", "pkg:npm/left@1.3.0"])
    }
}

extension Example.Part {
    static func objCClass(_ name: String, methods: String = "") -> Self {
        .declarations("@interface \(name) : NSObject @end\n@implementation \(name)\n\(methods)\n@end")
    }
}
