import Container
import Foundation
import Report
import Testing
import Text

@Suite struct DamagedInputTests {
    private static let secret = "password = 'q8Zr2LmX7vTn4Kd9Wb3Hs6Yc'"

    private static let wrongFiles: [(cause: String, bytes: [UInt8])] = [
        ("is empty", []),
        ("HTML page", Array("\n<!DOCTYPE html><title>Sign in</title>".utf8)),
        ("HTML page", "<HTML>Sign in".encoded(as: .utf16)),
        ("Git LFS pointer", Array("version https://git-lfs.github.com/spec/v1\noid sha256:00\n".utf8)),
        ("server's error", Array(#"<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>"#.utf8)),
        ("install manifest", Array("<plist><dict><key>items</key><array/></dict></plist>".utf8)),
        ("gzip", [0x1f, 0x8b, 8, 0]),
        ("static library", Array("!<arch>\n".utf8)),
        ("did not finish", Array(repeating: 0, count: 9000)),
        ("cut off", Array("PK\u{3}\u{4}".utf8)),
        ("holds no files", ArchiveBuilder([]).bytes),
        ("Android app", ArchiveBuilder([.init("AndroidManifest.xml", [3]), .init("classes.dex", [1])]).bytes),
        ("Xcode project", ArchiveBuilder([.init("Shop/Shop.xcodeproj/project.pbxproj", [1])]).bytes),
        ("no .app folder", ArchiveBuilder([.init("Container/Documents/notes.txt", [1])]).bytes),
    ]

    @Test(arguments: wrongFiles.indices) func aWrongFileGetsOneLineWithItsCause(index: Int) throws {
        let (cause, bytes) = Self.wrongFiles[index]
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let result = try ipascan("scan", scratch.write("Shop.ipa", bytes))
        #expect(result.status == 3)
        #expect(result.output.isEmpty)
        #expect(result.errors.includes(cause))
        #expect(result.errors.pieces(separatedBy: "\n").count == 1)
    }

    /// A damaged app has its cause named, no score, and the findings of the files that are whole.
    private func expectIncomplete(
        _ bytes: [UInt8], at path: String, because cause: String, sourceLocation: SourceLocation = #_sourceLocation
    ) throws {
        let report = try audit(bytes: bytes)
        #expect(!report.complete, sourceLocation: sourceLocation)
        #expect(report.limitation(at: path).includes(cause), "\(report.limitations)", sourceLocation: sourceLocation)
        #expect(report.score.overall == nil && report.score.grade == nil, sourceLocation: sourceLocation)
        #expect(report.score.groups.values.allSatisfy { $0.score == nil }, sourceLocation: sourceLocation)
        #expect(report.evidence(of: "secret.generic").map(\.path) == ["A.txt"], sourceLocation: sourceLocation)
    }

    private var app: AppFiles { get throws { try AppFiles.minimal.setting("A.txt", text: Self.secret) } }

    @Test func aMissingOrDamagedExecutable() throws {
        let whole = try app["Shop"]
        let cases: [([UInt8]?, String)] = [
            (nil, "executable is missing"), ([], "executable is empty"), (Array("#!/bin/sh".utf8), "not a Mach-O"),
            (Array(whole.prefix(20)), "damaged Mach-O"), (Array(whole.prefix(400)), "cut off"),
            (whole.dropLast(), "cut off"),
        ]
        for (bytes, cause) in cases {
            try expectIncomplete(ArchiveBuilder(app.setting("Shop", to: bytes)).bytes, at: "Shop", because: cause)
        }
    }

    @Test func aMissingOrBrokenInfoPlist() throws {
        let cases: [(String?, String)] = [
            (nil, "Info.plist is missing"), ("", "empty"), ("<plist><array/></plist>", "not a dictionary"),
            ("<plist><dict>\n<key>a", "last tag is closed"), ("bplist00\u{1}", "cut-off binary"),
            ("<plist><dict>\n<<<<<<< HEAD\n</dict></plist>", "line 2"),
        ]
        for (text, cause) in cases {
            let files = try app.setting("Info.plist", to: text.map { Array($0.utf8) })
            try expectIncomplete(ArchiveBuilder(files).bytes, at: "Info.plist", because: cause)
        }
    }

    @Test func anExtensionWithoutItsCode() throws {
        let folder = "PlugIns/Kit.appex"
        let files = try app.setting(folder + "/Info.plist", text: "{CFBundleExecutable = Kit;}")
        try expectIncomplete(ArchiveBuilder(files).bytes, at: folder + "/Kit", because: "executable is missing")
    }

    /// The larger size is streamed.
    @Test(arguments: [100, 9 << 20], [0, 8]) func anEntryThatDiffersFromItsRecord(size: Int, method: Int) throws {
        let archive = try ArchiveBuilder(app.setting("B.bin", to: Array(repeating: 0, count: size)))
            .editing("B.bin") { $0.method = method }
        try expectIncomplete(archive.editing("B.bin") { $0.checksum = 1 }.bytes, at: "B.bin", because: "wrong CRC")
        for (lie, cause) in [(size - 1, "longer than"), (size + 1, "shorter than")] {
            try expectIncomplete(archive.editing("B.bin") { $0.declaredSize = lie }.bytes, at: "B.bin", because: cause)
        }
    }

    @Test func anEntryWithAnotherNameInItsHeader() throws {
        for name in ["B.bin", "é.bin"] {
            let archive = try ArchiveBuilder(app.setting(name, to: [1])).editing(name) {
                $0.localName = Array("Payload/Shop.app/Shop".utf8)
            }
            try expectIncomplete(archive.bytes, at: name, because: "different names")
        }
    }

    @Test func damageOutsideTheAppCountsToo() throws {
        let archive = try ArchiveBuilder(app).adding(.init("SwiftSupport/a", [1])).editing("/a") { $0.checksum = 1 }
        try expectIncomplete(archive.bytes, at: "SwiftSupport/a", because: "wrong CRC")
    }

    @Test(arguments: [false, true]) func aCutOffDownloadKeepsWhatArrived(usesDescriptors: Bool) throws {
        let bytes = try ArchiveBuilder(app).with { $0.usesDescriptors = usesDescriptors }.bytes
        try expectIncomplete(bytes.dropLast(300), at: ".", because: "cut off")
    }

    @Test func anIncompleteScanPrintsItsReportAndExitsWith3() throws {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let path = try scratch.write("Shop.ipa", ArchiveBuilder(app.setting("Shop", to: nil)).bytes)
        let result = try ipascan("scan", path, "--format", "json")
        #expect(result.status == 3)
        #expect(result.errors.includes("executable is missing"))
        #expect(try JSON.decode(Report.self, from: Array(result.output.utf8)).score.overall == nil)
    }

    @Test(arguments: [(93, 0, "Zstandard"), (9, 0, "Deflate64"), (8, 1, "password")])
    func anEntryThatCannotBeDecodedIsNamedWithAdvice(method: Int, flags: Int, cause: String) throws {
        func unreadable(_ name: String) throws -> [UInt8] {
            try ArchiveBuilder(app.setting("B.bin", to: [1])).editing(name) { ($0.method, $0.flags) = (method, flags) }
                .bytes
        }
        let report = try audit(bytes: unreadable("/B.bin"))
        #expect(report.complete)
        #expect(report.limitation(at: "B.bin").includes(cause))
        #expect(report.limitation(at: "B.bin").includes("scan the folder"))
        #expect(report.status(of: "secret.private-key") == .notAssessed)
        try expectIncomplete(unreadable("/Shop"), at: "Shop", because: cause)
    }

    @Test func aPasswordIsNamedWhereverTheAppLies() throws {
        let inner = try ArchiveBuilder(.minimal)
        for archive in [ArchiveBuilder([.init("Shop.ipa", inner.bytes)]), try ArchiveBuilder(.minimal, under: "")] {
            let error = readError { try AppTree(archive.editing { $0.flags = 1 }.bytes) }
            #expect(error?.reason.includes("password") == true)
        }
    }

    @Test(arguments: ["A.plist", "A.strings", "config.xml", "embedded.mobileprovision"])
    func aResourceThatDoesNotParseIsListedAndStillSearched(name: String) throws {
        let report = try AppFiles.minimal.setting(name, text: "<a \(Self.secret)").audit()
        #expect(report.complete)
        #expect(!report.limitation(at: name).isEmpty)
        #expect(report.evidence(of: "secret.generic").map(\.path) == [name])
    }

    @Test(arguments: 0..<8) func noChangedByteGoesUnnoticed(seed: Int) throws {
        var random = SeededRandom(seed: seed)
        let files = try app
        let whole = ArchiveBuilder(files).with { ($0.usesZip64, $0.usesDescriptors) = (seed & 1 == 0, seed & 2 == 0) }
            .bytes
        for _ in 0..<150 {
            var bytes = whole
            let position = Int.random(in: bytes.indices, using: &random)
            bytes[position] ^= .random(in: 1...255, using: &random)
            guard let tree = try? AppTree(bytes), tree.limitations.isEmpty, let read = try? AppFiles(tree),
                readError({ for entry in tree.siblings { try entry.forEachChunk { _ in } } }) == nil
            else { continue }
            #expect(read == files, "byte \(position)")
        }
    }

    @Test func noCutGoesUnnoticed() throws {
        let whole = try ArchiveBuilder(app).bytes
        for length in stride(from: whole.count - 1, to: 0, by: -7) {
            guard let tree = try? AppTree(Array(whole.prefix(length))) else { continue }
            #expect(tree.limitations.contains { $0.isFatal }, "\(length) bytes")
        }
    }
}
