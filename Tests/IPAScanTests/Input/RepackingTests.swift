import Bytes
import Container
import Foundation
import Report
import Testing
import Time

/// However an app is packed, its report is the same.
@Suite struct RepackingTests {
    private typealias Entry = ArchiveBuilder.Entry

    private static let original = Result { try audit(Project.weakSample).withoutInput }
    private static let app = "WeakShop.app"

    private let files: AppFiles
    private let plain: ArchiveBuilder

    init() throws {
        files = try AppFiles(at: Project.weakSample)
        plain = ArchiveBuilder(files, under: "Payload/" + Self.app)
    }

    private func expectSame(_ report: Report, sourceLocation: SourceLocation = #_sourceLocation) throws {
        let isSame = try report.withoutInput == Self.original.get()
        #expect(isSame, "\(report.limitations)", sourceLocation: sourceLocation)
    }

    @Test(arguments: [
        "payload/", "PAYLOAD/", "", "Shop 2.4/Payload/", "./Payload/", "/Payload/", "build/Release-iphoneos/",
        "Payload//", "Payload/Payload/", "Shop.app/Wrapper/", "Shop.app/Payload/",
    ])
    func findsTheAppUnder(folder: String) throws {
        try expectSame(audit(bytes: ArchiveBuilder(files, under: folder + Self.app).bytes))
    }

    @Test(arguments: ["", "Payload", "Renamed"]) func findsAnAppThatLostItsFolder(folder: String) throws {
        try expectSame(audit(bytes: ArchiveBuilder(files, under: folder).bytes))
    }

    @Test func ignoresWhatXcodeAndFinderAdd() throws {
        let appleDouble: [UInt8] = [0, 5, 0x16, 7, 0, 2, 0, 0]
        let archive = plain.adding(
            Entry("Payload/"), Entry("Payload/.DS_Store", [0, 0, 0, 1]), Entry("iTunesMetadata.plist", "{}".utf8),
            Entry("SwiftSupport/iphoneos/libswiftCore.dylib", files["WeakShop"]), Entry("Symbols/A.symbols", [1]),
            Entry("__MACOSX/Payload/._\(Self.app)", appleDouble),
            Entry("__MACOSX/Payload/\(Self.app)/._Info.plist", appleDouble),
            Entry("Payload/\(Self.app)/._Info.plist", appleDouble))
        try expectSame(audit(bytes: archive.bytes))
    }

    @Test(arguments: ["Shop.ipa", "build/outputs/Shop 1.IPA", "artifact"], [0, 8])
    func opensAnIPAInsideAZip(name: String, method: Int) throws {
        let outer = ArchiveBuilder([Entry(name, plain.bytes), Entry("Packaging.log", "done".utf8)])
        try expectSame(audit(bytes: outer.editing { $0.method = method }.bytes))
    }

    @Test(arguments: ["-9", "-0", "-fd", "-fz", "-Zbzip2", "-D"]) func readsInfoZip(option: String) throws {
        let scratch = try Scratch()
        try files.write(to: "Payload/" + Self.app, in: scratch)
        try run(["zip", "-qr", option, "Shop.zip", "Payload"], in: scratch.path).checked()
        try expectSame(audit(bytes: contents(of: scratch["Shop.zip"])))
    }

    @Test func readsFoldersAndStandardInput() throws {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let app = try files.write(to: "unpacked/Payload/" + Self.app, in: scratch)
        for path in [app, app + "/", app + "/.", scratch["unpacked"], try scratch.write("download", plain.bytes)] {
            try expectSame(audit(path))
        }
        let piped = try run([
            "sh", "-c", #"cat "$1" | "$0" scan - --format json --as-of "$2""#, Project.executable, Project.weakSample,
            Project.day,
        ])
        let report = try JSON.decode(Report.self, from: Array(piped.checked().utf8))
        #expect(try report.findings == Self.original.get().findings)
        #expect(try report.input.sha256 == audit(Project.weakSample).input.sha256)
    }

    @Test func readsAnUnsignedXcodeArchiveAsFolderAndZip() throws {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let (minimal, place) = (try AppFiles.minimal, "Shop.xcarchive/Products/Applications/Shop.app")
        try minimal.write(to: place, in: scratch)
        try scratch.write("Shop.xcarchive/Info.plist", text: "{ArchiveVersion = 2;}")
        let report = try audit(scratch["Shop.xcarchive"])
        #expect(report.complete)
        #expect(report.signature.status == .unsigned)
        #expect(report.score.grade == .a)
        #expect(try audit(bytes: ArchiveBuilder(minimal, under: place).bytes).withoutInput == report.withoutInput)
    }

    @Test func aBareBinaryIsCompleteWithItsBundleChecksNotAssessed() throws {
        let report = try audit(bytes: files["WeakShop"])
        #expect(report.complete)
        #expect(report.binaries.map(\.role) == ["main"])
        #expect(report.status(of: "ats.arbitrary-loads") == .notAssessed)
    }

    @Test(arguments: 0..<48) func anyMixOfFormsHoldsTheSameFiles(seed: Int) throws {
        var random = SeededRandom(seed: seed)
        var archive = plain
        archive.entries.shuffle(using: &random)
        archive.usesZip64 = .random(using: &random)
        archive.usesDescriptors = .random(using: &random)
        archive.offsetsCountPrefix = .random(using: &random)
        if .random(using: &random) { archive.prefix = Array("#!/bin/sh\nexit\n".utf8) }
        if .random(using: &random) { archive.comment = Array("PK\u{5}\u{6} is how this record begins".utf8) }
        archive = archive.editing { entry in
            entry.method = Bool.random(using: &random) ? 0 : 8
            entry.flags = Bool.random(using: &random) ? 0 : 0x800
            if .random(using: &random) { entry.mode = 0 }
            if .random(using: &random) { entry.extraFields = [0x55, 0x54, 0xff, 0, 1] }
            if .random(using: &random) { entry.name = entry.name.map { $0.is("/") ? UInt8(ascii: "\\") : $0 } }
        }
        let padding = [UInt8](repeating: 0, count: [0, 100, 70_000][seed % 3])
        let tree = try AppTree(archive.bytes + padding)
        #expect(tree.limitations.isEmpty)
        #expect(try AppFiles(tree) == files)
    }

    @Test func theNumberOfCoresChangesNothing() throws {
        for count in [1, 7] { try expectSame(audit(Project.weakSample) { $0.threadCount = count }) }
    }
}
