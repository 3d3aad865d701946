import Bytes
import Documents
import MachO
import Report
import Rules
import Testing
import Text

/// False alarms and misses that users have reported against other scanners.
@Suite struct NoiseTests {
    private static let fillsABuffer = Example.Part.code(
        #"char name[32]; snprintf(name, 32, "%s", input.UTF8String); puts(name);"#)
    private static let cart = Example.Part.declarations(
        "@interface Cart : NSObject @end\n@implementation Cart\n- (id)total { return [NSObject new]; }\n@end")

    /// The minimal app with a framework made of `example`.
    private func app(framework name: String, id: String, _ example: Example, in host: AppFiles? = nil) throws
        -> AppFiles
    {
        let info: PlistValue = ["CFBundleExecutable": .string(name), "CFBundleIdentifier": .string(id)]
        let folder = "Frameworks/\(name).framework/"
        return try (host ?? .minimal).setting(folder + "Info.plist", text: info.xmlDocument)
            .setting(folder + name, to: AppFiles(building: example)["Shop"])
    }

    private func binaryFindings(_ report: Report) -> [String] {
        report.findings.map(\.rule).filter { $0.begins(with: "binary.") }
    }

    @Test func theMarkerThatStripLeavesIsNoDebugSymbol() throws {
        let marker = Example.Part.declarations("static int marker __attribute__((used)) = 1;")
        let files = try AppFiles(building: [marker, .unsigned])
        var bytes = files["Shop"]
        let table = try bytes.withView { view in
            try #require(MachOFile.slices(of: view)[0].command(.symbolTable)).bytes.uint32(at: 8)
        }
        // The first symbol becomes N_OPT, as radr://5614542 is, and then N_FUN.
        for (type, count) in [(UInt8(0x3c), 0), (0x24, 1)] {
            bytes[table + 4] = type
            let report = try files.setting("Shop", to: bytes).audit()
            #expect(report.binaries[0].slices[0].debugSymbolCount == count)
            #expect(report.findings(of: "binary.debug-symbols").count == count)
        }
    }

    @Test func strippingChangesOnlyTheSymbolCounts() throws {
        let reports = try ["-S", "-S -x"].map {
            try ExampleApp([Self.cart, Self.fillsABuffer, .code("[Cart new]; system(\"ls\");"), .linkerFlags($0)])
                .audit()
        }
        let slices = reports.map { $0.binaries[0].slices[0] }
        #expect(slices[0].localSymbolCount > slices[1].localSymbolCount)
        #expect(slices.allSatisfy { $0.canary == true && $0.arc == true && $0.debugSymbolCount == 0 })
        #expect(reports.map(binaryFindings) == [["binary.unsafe-function"], ["binary.unsafe-function"]])
    }

    @Test func swiftCodeNeedsNoCanaryAndNoARC() throws {
        let swift = Example.Part.declarations(
            #"__attribute__((used, section("__TEXT,__swift5_reflstr"))) static const char field[] = "total";"#)
        let report = try ExampleApp([swift, Self.fillsABuffer, .compilerFlags("-fno-stack-protector")]).audit()
        #expect(report.binaries[0].languages == ["swift"])
        #expect(report.status(of: "binary.no-stack-canary") == .notApplicable)
        #expect(report.status(of: "binary.no-arc") == .notApplicable)
    }

    @Test func aSmallCFrameworkNeedsNoCanaryARCOrPIE() throws {
        let flags = Example.Part.compilerFlags("-fno-stack-protector -fno-objc-arc")
        let library = Example.Part.linkerFlags("-dylib -install_name @rpath/nanopb.framework/nanopb")
        let report = try app(framework: "nanopb", id: "org.cocoapods.nanopb", [flags, library]).audit()
        #expect(report.binaries.map(\.role) == ["framework", "main"])
        #expect(binaryFindings(report) == [])
    }

    @Test func aDartSnapshotIsTheAppsAndNeedsNoCanary() throws {
        let report = try app(
            framework: "App", id: "io.flutter.flutter.app",
            [
                .declarations("const char kDartIsolateSnapshotData[] = {1};"), Self.fillsABuffer,
                .compilerFlags("-fno-stack-protector"), .linkerFlags("-dylib -install_name @rpath/App.framework/App"),
            ]
        ).audit()
        #expect(report.binaries[0].languages == ["dart"])
        #expect(report.binaries[0].owner == .app)
        #expect(binaryFindings(report) == [])
    }

    @Test func ordinaryCFunctionsAndRunPathsAreNoFindings() throws {
        let report = try ExampleApp([
            .code("char *copy = malloc(strlen(input.UTF8String)); memcpy(copy, input.UTF8String, 1); puts(copy);"),
            .linkerFlags("-rpath @executable_path/Frameworks -rpath @loader_path/Frameworks -rpath /usr/lib/swift"),
        ]).audit()
        #expect(binaryFindings(report) == [])
    }

    @Test func aFindingSaysWhoseCodeItIsAndWhere() throws {
        let report = try app(
            framework: "Vendor", id: "com.vendor.kit",
            [.code("system(input.UTF8String);"), .linkerFlags("-dylib -install_name @rpath/Vendor.framework/Vendor")]
        ).audit()
        let finding = try #require(report.findings(of: "binary.unsafe-function").first)
        #expect(finding.owner == .thirdParty && finding.component == "Vendor")
        let places = finding.evidence.map { [$0.path, $0.arch, $0.api] }
        #expect(places == [["Frameworks/Vendor.framework/Vendor", "arm64", "system"]])
    }

    @Test func everyFindingHasAPlaceAndARemedy() throws {
        for finding in try audit(Project.weakSample).findings {
            #expect(!finding.remedy.isEmpty && !finding.evidence.isEmpty, "\(finding.rule)")
            #expect(finding.evidence.allSatisfy { !$0.path.isEmpty && $0.fingerprint != nil }, "\(finding.rule)")
        }
    }

    @Test func aProfileIsReadWithoutAMac() throws {
        #expect(try audit(Project.weakSample).provisioning?.type == "development")
        #expect(try audit(Project.soundSample).provisioning?.type == "app-store")
    }

    @Test func anyTypeUnderAnyKeyOfInfoPlistLeavesTheScanComplete() throws {
        let weak = try AppFiles(at: Project.weakSample)["Info.plist"].withView {
            try PlistValue(parsing: $0, limits: Limits())
        }
        let wrong: [PlistValue] = ["é", 7, .real(.infinity), true, .data([1]), [], [[1]], [:], ["": [:]]]
        func spoil(_ value: PlistValue, _ random: inout SeededRandom) -> PlistValue {
            if Int.random(in: 0..<4, using: &random) == 0 { return wrong.randomElement(using: &random) ?? value }
            if let items = value.array { return .array(items.map { spoil($0, &random) }) }
            guard value.dictionary != nil else { return value }
            return .dictionary(Dictionary(uniqueKeysWithValues: value.entries.map { ($0, spoil($1, &random)) }))
        }
        for seed in 0..<30 {
            var random = SeededRandom(seed: seed)
            var info = Dictionary(uniqueKeysWithValues: weak.entries.map { ($0, spoil($1, &random)) })
            info["CFBundleExecutable"] = "Shop"
            let report = try AppFiles.minimal.setting("Info.plist", text: PlistValue.dictionary(info).xmlDocument)
                .audit()
            #expect(report.complete, "seed \(seed)")
            #expect(try !JSON.text(of: report).isEmpty)
        }
    }
}
