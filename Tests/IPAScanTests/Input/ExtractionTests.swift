import Foundation
import Report
import Testing
import Text

/// Nothing is read or written outside the folder that the user named.
@Suite final class ExtractionTests {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func extract(_ archive: ArchiveBuilder) throws -> Finished {
        try ipascan("extract", scratch.write("Shop.ipa", archive.bytes), scratch["a/b/out"])
    }

    private func link(_ name: String, to target: String) throws {
        try FileManager.default.createSymbolicLink(atPath: scratch[name], withDestinationPath: target)
    }

    @Test func writesWhatUnzipWrites() throws {
        try ipascan("extract", Project.weakSample, scratch["ours"]).checked()
        try run(["unzip", "-q", Project.weakSample, "-d", scratch["theirs"]]).checked()
        try run(["diff", "-r", scratch["ours"], scratch["theirs/Payload"]]).checked()
    }

    @Test func noNameOrLinkLeadsOut() throws {
        let app = "Payload/Shop.app/"
        let archive = try ArchiveBuilder(.minimal).adding(
            .init(app + "../../escaped", [1]), .init(app + "x\\..\\..\\..\\escaped", [1]),
            .init(scratch["escaped"], [1]),
            .link(app + "up", to: "../.."), .init(app + "up/kept", [1]), .link(app + "absolute", to: scratch.path),
            .link(app + "here", to: "."), .link(app + "late", to: "here/.."), .link(app + "here/deep", to: ".."),
            .link(app + "inside", to: "Info.plist"))
        let result = try extract(archive)
        #expect(result.status == 3)
        #expect(result.errors.includes("leads out"))
        let written = try run(["find", ".", "!", "-type", "d", "!", "-name", "Shop.ipa"], in: scratch.path).checked()
        let expected = ["Info.plist", "Shop", "here", "inside", "up/kept"].map { "./a/b/out/Shop.app/" + $0 }
        #expect(written.pieces(separatedBy: "\n").sorted() == expected)
    }

    @Test func replacesNoFileAndFollowsNoLinkThatWasThere() throws {
        try scratch.write("a/b/out/Shop.app/Shop", text: "mine")
        try scratch.write("elsewhere/file", text: "mine")
        try link("a/b/out/Shop.app/www", to: scratch["elsewhere"])
        try link("a/b/out/Shop.app/Info.plist", to: scratch["elsewhere/file"])
        #expect(try extract(ArchiveBuilder(AppFiles.minimal.setting("www/new", text: "theirs"))).status == 3)
        #expect(try text(of: scratch["a/b/out/Shop.app/Shop"]) == "mine")
        #expect(try text(of: scratch["elsewhere/file"]) == "mine")
        #expect(try FileManager.default.contentsOfDirectory(atPath: scratch["elsewhere"]) == ["file"])
    }

    @Test func leavesNoDamagedFile() throws {
        #expect(try extract(ArchiveBuilder(.minimal).editing("/Shop") { $0.checksum = 1 }).status == 3)
        #expect(try FileManager.default.contentsOfDirectory(atPath: scratch["a/b/out/Shop.app"]) == ["Info.plist"])
    }

    @Test func aFolderScanFollowsNoLinkAndOpensNoPipe() throws {
        let app = try AppFiles.minimal.write(to: "Shop.app", in: scratch)
        let secret = try scratch.write("outside/.env", text: "PASSWORD=q8Zr2LmX7vTn4Kd9Wb3Hs6Yc\n")
        try link("Shop.app/file", to: secret)
        try link("Shop.app/folder", to: "../outside")
        try link("Shop.app/loop", to: ".")
        try run(["mkfifo", app + "/pipe"]).checked()
        let report = try audit(app)
        #expect(report.evidence(of: "secret.generic").isEmpty)
        #expect(report.files.map(\.path) == ["Info.plist", "Shop", "file", "folder", "loop"])
        #expect(report.limitation(at: "pipe").includes("not a file"))
    }
}
