import Bytes
import Documents
import MachO
import Report
import Rules
import Testing
import Text

/// Reading less of an app must never make it look better in silence.
@Suite struct HiddenPartTests {
    enum Harm: CaseIterable, Sendable {
        case removed, emptied, lfsPointer, password, unknownMethod, wrongChecksum, compressed, onDemand
        case cutCode, cutFunctionStarts

        var needsCode: Bool { self == .cutCode || self == .cutFunctionStarts }
    }

    private static let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 5\n"
    private static let weak = Result { try AppFiles(at: Project.weakSample) }
    private static let failed = Result { try weak.get().audit().checks.filter { $0.status == .fail } }

    private func archive(of app: AppFiles, with path: String, _ harm: Harm, _ random: inout SeededRandom) throws
        -> ArchiveBuilder
    {
        var bytes = app[path]
        func editing(_ change: (inout ArchiveBuilder.Entry) -> Void) -> ArchiveBuilder {
            ArchiveBuilder(app).editing("Shop.app/" + path, change)
        }
        switch harm {
        case .removed: return ArchiveBuilder(app.setting(path, to: nil))
        case .password: return editing { $0.flags = 1 }
        case .unknownMethod: return editing { $0.method = 93 }
        case .wrongChecksum: return editing { $0.checksum = 1 }
        case .onDemand: return editing { $0.name = Array("Payload/OnDemandResources/a.assetpack/\(path)".utf8) }
        case .emptied: bytes = []
        case .lfsPointer: bytes = Array(Self.pointer.utf8)
        case .compressed: bytes = ArchiveBuilder([.init(path.fileName, bytes)]).bytes
        case .cutCode: bytes.removeLast(.random(in: 1..<bytes.count, using: &random))
        case .cutFunctionStarts:
            let table = try bytes.withView { view in
                let command = try #require(MachOFile.slices(of: view)[0].command(.functionStarts)).bytes
                return try command.uint32(at: 8)..<command.uint32(at: 8) + command.uint32(at: 12)
            }
            let used = bytes[table].prefix { $0 != 0 }.count
            for index in table.dropFirst(.random(in: 0..<used, using: &random)) { bytes[index] = 0 }
        }
        return ArchiveBuilder(app.setting(path, to: bytes))
    }

    @Test(arguments: Harm.allCases) func noFailureBecomesAPassWithoutALimitation(harm: Harm) throws {
        let app = try Self.weak.get()
        var random = SeededRandom(seed: Harm.allCases.firstIndex(of: harm) ?? 0)
        let code = app.byPath.keys.filter { app[$0].starts(with: [0xcf, 0xfa, 0xed, 0xfe]) }.sorted()
        let others = Set(app.byPath.keys).subtracting(code).sorted().shuffled(using: &random)
        for path in code + (harm.needsCode ? code : ["receipt-signing.pem"] + others.prefix(3)) {
            let report = try audit(bytes: archive(of: app, with: path, harm, &random).bytes)
            let passed = try Self.failed.get().filter { before in
                report.checks.contains { $0.rule == before.rule && $0.mastg == before.mastg && $0.status == .pass }
            }
            #expect(passed.isEmpty || !report.limitation(at: path).isEmpty, "\(path): \(passed.map(\.rule))")
            if code.contains(path), !passed.isEmpty { #expect(report.score.provisional || !report.complete, "\(path)") }
        }
    }

    @Test(arguments: ["", pointer, "<html>Not found</html>"]) func aLibraryWithoutCodeIsNotSound(text: String) throws {
        let report = try AppFiles.minimal.setting("Frameworks/libx.dylib", text: text).audit()
        #expect(report.score.provisional && !report.limitation(at: "Frameworks/libx.dylib").isEmpty)
        #expect(report.status(of: "crypto.hardcoded-key") == .notAssessed)
    }

    @Test func aFileThatMayNotBeOpenedLeavesTheScanIncomplete() throws {
        let work = try Workspace()
        try AppFiles.minimal.setting("key.pem", text: "x").write(to: "Shop.app", in: work.scratch)
        // Root reads anything, unless it gives up that right.
        let result = try work.shell(
            """
            chmod 0 Shop.app/key.pem
            [ "$(id -u)" != 0 ] || drop='setpriv --bounding-set=-dac_override,-dac_read_search'
            $drop ipascan scan Shop.app --format json
            """)
        #expect(try result.status == 3 && result.printedReport.limitations.map(\.path) == ["key.pem"])
    }

    @Test func codeOutsideTheTextSectionIsRead() throws {
        let source = """
            __attribute__((section("__TEXT,__secure,regular,pure_instructions")))
            void hide(char *x) { CCCrypt(0, 0, 1, "q8Zr2LmX7vTn4Kd9", 16, 0, x, 1, x, 1, 0); }
            """
        let report = try ExampleApp([.declarations(source)]).audit()
        #expect(report.status(of: "crypto.hardcoded-key") == .fail)
    }

    @Test(arguments: ["Payload/OnDemandResources", "OnDemandResources"])
    func anAssetPackBesideTheAppIsSearched(folder: String) throws {
        let levels = #"{"db": "postgres://shop:Vq7rT2mKx9@db.shop.dev/orders"}"#
        let archive = try ArchiveBuilder(AppFiles(at: Project.soundSample))
        let report = try audit(bytes: archive.adding(.init(folder + "/a.assetpack/levels.json", levels.utf8)).bytes)
        #expect(
            report.evidence(of: "secret.credential").map(\.path) == ["../OnDemandResources/a.assetpack/levels.json"])
        #expect(report.signature.status == .intact)
    }

    @Test func aCutListOfPackagesSaysSo() throws {
        let plugins = (0...2000).map { "\"plugin-\($0)\": \"1.0.0\"" }.joined(separator: ",")
        let report = try AppFiles.minimal.setting(
            "www/cordova_plugins.js", text: "module.exports.metadata = {\(plugins)}"
        ).audit()
        #expect(report.limitation(at: "www/cordova_plugins.js").includes("more than 2000 packages"))
    }

    @Test func aLazilyLoadedLibraryIsALimitation() throws {
        let app = try AppFiles.minimal
        var code = app["Shop"]
        let command = try code.withView { view in
            let image = try MachOFile.slices(of: view)[0]
            return try image.offset(of: #require(image.command(.dataInCode)).bytes)
        }
        code.store(LoadCommand.Kind.lazyLoadDylibInfo.rawValue, at: command)
        #expect(try app.setting("Shop", to: code).audit().limitation(at: "Shop").includes("lazily"))
    }

    @Test func aFrameworkThatIsLoadedMustBeThere() throws {
        let app = try Self.weak.get()
        var without = app
        without.byPath = app.byPath.filter { !$0.key.begins(with: "Frameworks/") && !$0.key.includes("_CodeSignature") }
        #expect(try without.audit().limitations.contains { $0.reason.includes("ParcelTrack, which is not in the app") })
        let binary = "Frameworks/ParcelTrack.framework/ParcelTrack"
        without.byPath = app.byPath.filter { $0.key != binary && !$0.key.includes("_CodeSignature") }
        #expect(try !without.audit().complete)
    }

    @Test(arguments: [("org.vendor.kit", true), ("io.flutter.flutter.app", false)])
    func anUnsignedAppMayEmbedAFrameworkWithoutCode(identifier: String, isComplete: Bool) throws {
        let info: PlistValue = ["CFBundleExecutable": "Kit", "CFBundleIdentifier": .string(identifier)]
        let report = try AppFiles.minimal.setting("Frameworks/Kit.framework/Info.plist", text: info.xmlDocument).audit()
        #expect(report.complete == isComplete && !report.limitation(at: "Frameworks/Kit.framework/Kit").isEmpty)
    }
}
