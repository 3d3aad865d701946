import Bytes
import Components
import Documents
import Report
import Rules
import Testing
import Text

@Suite struct RuntimeTests {
    /// It fills its object to the last byte, so the tags of the next one follow it at once.
    private static let url = "http://api.shop.dev/v1/baskets/a"

    private static func number(_ value: Int, size: Int) -> [UInt8] {
        (0..<size).map { UInt8(value >> (8 * $0) & 0xff) }
    }

    private static func snapshot(_ strings: [String], mode: String = "product", shift: Int = 12) -> [UInt8] {
        var bytes = number(0xdcdc_f5f5, size: 4) + number(76, size: 8) + number(3, size: 8)
        bytes += Array("830f4f59e7969c70b595182826435c19\(mode) arm64 ios".utf8)
        bytes += repeatElement(0, count: 128 - bytes.count)
        for text in (0..<8).map({ "filler \($0)" }) + strings + ["last"] {
            let isWide = text.utf8.count != text.utf16.count
            let body = isWide ? text.utf16.flatMap { number(Int($0), size: 2) } : Array(text.utf8)
            let units = (body.count + 31) / 16
            bytes +=
                number((isWide ? 95 : 94) << shift | units << 8 | 0x38, size: 8) + number(2 * text.utf16.count, size: 8)
            bytes += body + repeatElement(0, count: 16 * units - 16 - body.count)
        }
        return bytes
    }

    private func flutterApp(_ strings: [String], mode: String = "product", licensed: [String]? = nil) throws -> Report {
        let bytes = Self.snapshot(strings, mode: mode).map(String.init).joined(separator: ",")
        let dart = try ExampleApp([
            .declarations("__attribute__((aligned(64))) const unsigned char kDartIsolateSnapshotData[] = {\(bytes)};")
        ])
        let app = try ExampleApp([
            .plist("Frameworks/App.framework/Info.plist", ["CFBundleIdentifier": "io.flutter.flutter.app"])
        ])
        try app.scratch.write(
            "Shop.app/Frameworks/App.framework/App", withExtendedLifetime(dart) { try contents(of: dart.executable) })
        if let licensed {
            let text = licensed.map { $0 + "\n\nnot_a_name\n" }.joined(
                separator: String(repeating: "-", count: 80) + "\n")
            let path = try app.scratch.write("Shop.app/Frameworks/App.framework/flutter_assets/NOTICES", text: text)
            try run(["gzip", "-S", ".Z", path]).checked()
        }
        return try app.audit()
    }

    @Test(arguments: [12, 16]) func dartStringsHaveTheirExactEnds(shift: Int) throws {
        var found: [String] = []
        Self.snapshot([Self.url, "Käse → Korb"], shift: shift).withView { bytes in
            _ = DartSnapshot(bytes)?.forEachString { text, _ in found.append(text.string) }
        }
        #expect(found.suffix(3) == [Self.url, "Käse → Korb", "last"] && found.count == 11)
    }

    @Test func aFlutterAppHasItsURLsAndAProvisionalScore() throws {
        let report = try flutterApp([Self.url])
        #expect(report.findings(of: "network.cleartext-url").flatMap(\.evidence).map(\.excerpt) == [Self.url])
        #expect(report.score.security?.provisional == true && report.findings(of: "binary.debug-build").isEmpty)
        #expect(report.components.first?.evidence.first?.detail == "a Dart snapshot of Flutter 3.32.0 to 3.32.8")
        #expect(try flutterApp([], mode: "release").findings(of: "binary.debug-build").count == 1)
    }

    @Test func theLicencesTellPublishedPackagesAndStandInForObfuscatedOnes() throws {
        let licensed = ["dio\nskia", "path_provider_android", "build_runner", "uuid"]
        let plain = try flutterApp(["package:dio/dio.dart", "package:shop_core/cart.dart"], licensed: licensed)
        #expect(plain.components.map(\.purl) == ["pkg:pub/dio", "pkg:generic/flutter"])
        #expect(try flutterApp([], licensed: licensed).components.map(\.name) == ["dio", "Flutter", "uuid"])
    }

    @Test func anEngineGivesAVersionOnlyIfOneReleaseHasIt() {
        func version(_ commit: String) -> String? { FlutterClues.flutter(engine: commit, at: "")?.version }
        #expect(version("ef0cd000916d64fa0c5d09cc809fa7ad244a5767") == "3.32.8")
        #expect(version("78fc3012e45889657f72359b005af7beac47ba3d") == nil && version("") == nil)
    }

    @Test func kotlinsLiteralsAreSearched() throws {
        let literal = Example.Part.declarations(
            #"const struct { long header; unsigned short text[40]; } literal = {32, u"\#(Self.url)"};"#)
        let report = try ExampleApp([literal, .objCClass("SharedKListAsNSArray")]).audit()
        #expect(report.hosts.map(\.name) == ["api.shop.dev"] && report.score.security?.provisional == true)
    }

    @Test(arguments: [35, 39, 106]) func unitysLiteralsEndWhereTheNextBegins(version: Int) throws {
        func literals(starts: [Int]) throws -> [String] {
            let header = version < 38 ? [24, 12, 36, 8] : [32, 12, 3, 44, 8, 2]
            let file =
                ([0xfab1_1baf, version] + header + starts).flatMap { Self.number($0, size: 4) } + Array("onethree".utf8)
            var found: [String] = []
            try file.withView {
                try PackedStrings.unityMetadata.forEachString(in: $0) { text, _ in found.append(text.string) }
            }
            return found.filter { !$0.isEmpty }
        }
        #expect(try literals(starts: [0, 3, 8]) == ["one", "three"])
        #expect(throws: ReadError.self) { try literals(starts: [0, 8, 3]) }
    }

    @Test func aValueIsJudgedByTheNameBesideIt() throws {
        func findings(name: String) throws -> [Finding] {
            let configuration = #"{"headers": [{"name": "\#(name)", "value": "q8Zr2LmX7vTn4Kd9Wb3Hs6Yc"}]}"#
            return try ExampleApp([
                .plist("EXConstants.bundle/Info.plist", ["CFBundleIdentifier": "org.cocoapods.EXConstants"]),
                .file("EXConstants.bundle/app.config", configuration),
            ]).audit().findings(of: "secret.generic")
        }
        let found = try findings(name: "x-api-key")
        #expect(found.map(\.owner) == [.app] && found.first?.evidence.map(\.keyPath) == ["headers[0].value"])
        #expect(try findings(name: "x-request-id").isEmpty)
    }
}
