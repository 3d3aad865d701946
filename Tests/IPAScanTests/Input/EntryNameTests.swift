import Compression
import Container
import Foundation
import Renderers
import Report
import Testing
import Text

@Suite struct EntryNameTests {
    private func app(named name: String, declared: String) throws -> AppFiles {
        let files = try AppFiles.minimal
        return try files.setting("Shop", to: nil).setting(name, to: files["Shop"])
            .settingInfo("CFBundleExecutable", to: .string(declared))
    }

    @Test(arguments: ["Δ Shop", "Café", "상점", "ショップ", "متجر", "🛒", "a\tb\u{1b}[0m"], [0, 0x800])
    func readsAnyScriptInEitherUnicodeForm(name: String, flags: Int) throws {
        let forms = [name.precomposedStringWithCanonicalMapping, name.decomposedStringWithCanonicalMapping]
        for (stored, declared) in zip(forms, forms.reversed()) {
            let archive = try ArchiveBuilder(app(named: stored, declared: declared), under: "Payload/\(stored).app")
            let report = try audit(bytes: archive.editing { $0.flags = flags }.bytes)
            #expect(report.complete)
            #expect(report.binaries.map { Array($0.path.utf8) } == [Array(forms[0].utf8)])
            #expect(report.binaries.first?.role == "main")
        }
    }

    @Test func findsAnExecutableNamedInAnUnknownCodePage() throws {
        let archive = try ArchiveBuilder(app(named: "X", declared: "商店")).editing("/X") {
            $0.name = $0.name.dropLast() + [0xc9, 0xcc, 0xb5, 0xea]
        }
        let report = try audit(bytes: archive.bytes)
        #expect(report.complete)
        #expect(report.binaries.map(\.role) == ["main"])
    }

    @Test func takesALegacyNameFromTheUnicodeFieldOrElseAsCodePage437() throws {
        var named = ArchiveBuilder.Entry("Payload/Shop.app/")
        named.name += [0xff]
        let unicode = Array("Payload/Shop.app/я".utf8)
        named.extraFields.appendFields(
            (0x7075, 2), (5 + unicode.count, 2), (1, 1), (Int(Checksum.crc32(named.name)), 4))
        named.extraFields += unicode
        var legacy = ArchiveBuilder.Entry("Payload/Shop.app/caf")
        legacy.name += [0x82]
        let tree = try AppTree(ArchiveBuilder(.minimal).adding(named, legacy).bytes)
        #expect(tree.files.map(\.path) == ["Info.plist", "Shop", "café", "я"])
    }

    @Test(arguments: [[0xff, 0xfe], [0x61, 0, 0x62], [0x0a, 0x1b, 0x5b], [0xed, 0xa0, 0x80]] as [[UInt8]])
    func oneOddNameLeavesEveryFormatValid(name: [UInt8]) throws {
        var odd = ArchiveBuilder.Entry("Payload/Shop.app/", "password = 'q8Zr2LmX7vTn4Kd9Wb3Hs6Yc'".utf8)
        (odd.name, odd.flags) = (odd.name + name, 0x800)
        let report = try audit(bytes: ArchiveBuilder(.minimal).adding(odd).bytes)
        #expect(report.complete)
        #expect(report.evidence(of: "secret.generic").count == 1)
        for format in Format.allCases {
            #expect(try !format.render(report).utf8.contains { $0 == 0 || $0 == 0x1b }, "\(format)")
        }
        let scratch = try Scratch()
        try run(["xmllint", "--noout", scratch.write("junit.xml", text: Format.junit.render(report))]).checked()
        #expect(try JSON.decode(Report.self, from: Array(JSON.text(of: report).utf8)).files == report.files)
    }

    @Test func followsALinkToTheExecutableOnlyInsideTheApp() throws {
        let files = try app(named: "bin/Real", declared: "Shop")
        for (target, isFollowed) in [("bin/Real", true), ("../Shop.app/bin/Real", false), ("Shop", false)] {
            let archive = ArchiveBuilder(files).adding(.link("Payload/Shop.app/Shop", to: target))
            #expect(try audit(bytes: archive.bytes).complete == isFollowed, "\(target)")
        }
    }

    @Test func twoEntriesOfOneNameAreNamed() throws {
        let files = try AppFiles.minimal
        for (bytes, isComplete) in [(files["Info.plist"], true), (files["Info.plist"] + [10], false)] {
            let report = try audit(
                bytes: ArchiveBuilder(files).adding(.init("Payload/Shop.app/Info.plist", bytes)).bytes)
            #expect(report.complete == isComplete)
            #expect(report.limitation(at: "Info.plist").includes("entries have this name"))
        }
    }

    @Test func twoAppsAreNamedAndNeitherIsPicked() throws {
        let (one, two) = try (ArchiveBuilder(.minimal), ArchiveBuilder(.minimal, under: "Payload/Other.app"))
        let apps = readError { try AppTree(ArchiveBuilder(one.entries + two.entries).bytes) }
        #expect(apps?.code == .ambiguous)
        #expect(apps?.reason.includes("Payload/Other.app, Payload/Shop.app") == true)
        let ipas = readError {
            try AppTree(ArchiveBuilder([.init("a.ipa", one.bytes), .init("b.ipa", two.bytes)]).bytes)
        }
        #expect(ipas?.reason.includes("2 apps (a.ipa, b.ipa)") == true)
    }

    @Test func anAppBesideThePayloadIsListedAsNotAudited() throws {
        let entries = try ArchiveBuilder(.minimal).entries + ArchiveBuilder(.minimal, under: "Extra/Other.app").entries
        let report = try audit(bytes: ArchiveBuilder(entries).bytes)
        #expect(report.limitation(at: "Extra/Other.app").includes("not audited"))
    }
}
