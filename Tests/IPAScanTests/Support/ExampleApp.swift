import Bytes
import Documents
import Foundation
import Report
import Rules
import Scanning
import Text

/// A minimal sound app with an example's changes, compiled and linked for real.
final class ExampleApp: Sendable {
    enum SwiftLevel: String, CaseIterable {
        case debug = "-Onone"
        case speed = "-O"
        case size = "-Osize"
    }

    private static let swiftImports = """
        AdSupport CommonCrypto Contacts CoreData CoreLocation CryptoKit HealthKit LocalAuthentication Network os SQLite3 \
        SwiftUI WebKit
        """
    private static let stripping = ["-S", "-x", "-exported_symbol", "__mh_execute_header"]
    private static let sdk = Project.root + "/Samples/SDK"
    static let stubs = ((try? FileManager.default.contentsOfDirectory(atPath: sdk)) ?? []).sorted()
        .filter { $0.fileExtension == "tbd" }.map { sdk + "/" + $0 }

    let scratch: Scratch
    var path: String { scratch["Shop.app"] }
    var executable: String { scratch["Shop.app/Shop"] }

    init(_ example: Example, swiftLevel: SwiftLevel = .speed) throws {
        scratch = try Scratch()
        var info: [String: PlistValue] = [
            "CFBundleExecutable": "Shop", "CFBundleIdentifier": "dev.shop", "CFBundleName": "Shop",
            "MinimumOSVersion": "18.0",
            "CFBundleShortVersionString": "1.2", "CFBundleVersion": "3",
        ]
        var (statements, declarations) = ("", "")
        var swift = ""
        var (compilerFlags, linkerFlags): ([String], [String]) = ([], [])
        var entitlements: PlistValue? = [:]
        for part in example.parts {
            switch part {
            case .info(let entries): info.merge(entries.dictionary ?? [:]) { _, new in new }
            case .entitlements(let entries): entitlements = entries
            case .unsigned: entitlements = nil
            case .code(let source): statements += source + "\n"
            case .declarations(let source): declarations += source + "\n"
            case .swift(let source): swift += source + "\n"
            case .compilerFlags(let flags): compilerFlags += flags.pieces(separatedBy: " ")
            case .linkerFlags(let flags): linkerFlags += flags.pieces(separatedBy: " ")
            default: try addResource(part)
            }
        }
        try scratch.write("Shop.app/Info.plist", text: PlistValue.dictionary(info).xmlDocument)
        let source = """
            #import "SDK.h"
            \(declarations)
            void run(NSString *input) {
            \(statements)}
            int main(void) { return 0; }
            """
        if example.hasSwift {
            linkerFlags += try compile(swift: swift, at: swiftLevel) + Self.stripping
        }
        try build(
            source, compilerFlags: compilerFlags,
            linkerFlags: linkerFlags + (entitlements == nil ? ["-no_adhoc_codesign"] : ["-adhoc_codesign"]))
        for part in example.parts { try editExecutable(part) }
        if let entitlements { try AdHocSigner.sign(bundle: path, executable: "Shop", entitlements: entitlements) }
    }

    func audit(configure: (inout Auditor) -> Void = { _ in }) throws -> Report {
        let record = scratch["advisory.json"]
        let advisories = FileManager.default.fileExists(atPath: record) ? try Advisories(loading: record) : nil
        return try withExtendedLifetime(self) {
            try IPAScanTests.audit(path) {
                $0.advisories = advisories
                configure(&$0)
            }
        }
    }

    /// Returns the files to link.
    private func compile(swift: String, at level: SwiftLevel) throws -> [String] {
        let imports = Self.swiftImports.pieces(separatedBy: " ").map { "import \($0)\n" }.joined()
        let source = try scratch.write("Shop.swift", text: imports + swift)
        let command = [Project.root + "/Samples/swift_build.py", "Shop", scratch["Shop.o"], source, level.rawValue]
        return try run(command).checked().pieces(separatedBy: "\n")
    }

    private func build(_ source: String, compilerFlags: [String], linkerFlags: [String]) throws {
        let compile =
            "clang -target arm64-apple-ios18.0 -Wno-incompatible-sysroot -Os -fobjc-arc -fno-builtin -fstack-protector-strong -c"
        let main = try scratch.write("main.m", text: source)
        try run(compile.pieces(separatedBy: " ") + ["-I", Self.sdk, main, "-o", scratch["main.o"]] + compilerFlags)
            .checked()
        let platform = linkerFlags.contains("-arch") ? "" : " -arch arm64 -platform_version ios 18.0 26.0"
        let link = "ld64.lld-19 -dead_strip_dylibs" + platform
        try run(link.pieces(separatedBy: " ") + [scratch["main.o"], "-o", executable] + Self.stubs + linkerFlags)
            .checked()
    }

    private func addResource(_ part: Example.Part) throws {
        switch part {
        case .file(let name, let text): try scratch.write("Shop.app/" + name, text: text)
        case .advisory(let record): try scratch.write("advisory.json", text: record)
        case .plist(let name, let entries): try scratch.write("Shop.app/" + name, text: entries.xmlDocument)
        case .profile(let entries):
            let content = try scratch.write("profile.plist", text: entries.xmlDocument)
            let profile = try scratch.write("Shop.app/embedded.mobileprovision", [])
            try run(["openssl", "cms", "-data_create", "-binary", "-outform", "DER", "-in", content, "-out", profile])
                .checked()
        case .keyFile(let name, let isPrivate):
            let key = try run(["openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256"])
                .checked()
            let publicHalf = try run(["openssl", "pkey", "-pubout"], input: scratch.write("key.pem", text: key))
                .checked()
            try scratch.write("Shop.app/" + name, text: isPrivate ? key : publicHalf)
        default: break
        }
    }

    private func editExecutable(_ part: Example.Part) throws {
        switch part {
        case .headerFlag(_, let bit, let isSet):
            var bytes = try contents(of: executable)
            let flags = try bytes.withView { try $0.load(UInt32.self, at: 24) }
            bytes.store(isSet ? flags | bit : flags & ~bit, at: 24)
            try scratch.write("Shop.app/Shop", bytes)
        case .extensionInfo(let entries):
            let base: [String: PlistValue] = ["CFBundleExecutable": "Extra", "CFBundleIdentifier": "dev.shop.extra"]
            let info = PlistValue.dictionary(base.merging(entries.dictionary ?? [:]) { _, new in new })
            try scratch.write("Shop.app/PlugIns/Extra.appex/Info.plist", text: info.xmlDocument)
            try scratch.write("Shop.app/PlugIns/Extra.appex/Extra", contents(of: executable))
            try AdHocSigner.sign(bundle: path + "/PlugIns/Extra.appex", executable: "Extra", entitlements: [:])
        default: break
        }
    }
}

extension Array where Element == UInt8 {
    /// Little-endian.
    mutating func store<T: FixedWidthInteger>(_ value: T, at offset: Int) {
        for index in 0..<T.bitWidth / 8 { self[offset + index] = UInt8(truncatingIfNeeded: value >> (8 * index)) }
    }
}
