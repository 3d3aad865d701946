import Bytes
import Documents
import Foundation
import MachO
import Report
import Testing
import Text

@Suite struct TamperingTests {
    private static let library = UnpackedSample.framework + "/ParcelTrack"
    private let app: UnpackedSample

    init() throws { app = try UnpackedSample() }

    @Test(arguments: [false, true]) func anUntouchedAppIsIntact(zipped: Bool) throws {
        let report = try app.audit(zipped: zipped)
        #expect(report.signature.status == .intact)
        #expect(report.signature.teamId == "S0UND5H0P7")
        #expect(report.signature.signer != nil && report.signature.validUntil != nil)
        // Its certificate is self-signed.
        #expect(report.signature.assurance == .consistency && report.signature.root == nil)
        #expect(report.binaries.map(\.signature) == [.intact, .intact, .intact])
        #expect(report.status(of: "signing.modified") == .pass && report.status(of: "signing.mismatch") == .pass)
    }

    @Test(arguments: ["SoundShop", library, "PlugIns/CouponKeyboard.appex/CouponKeyboard"])
    func aFlippedByteOfCodeNamesItsBinary(path: String) throws {
        var bytes = try contents(of: app[path])
        let offset = try bytes.withView {
            try #require(MachOFile.slices(of: $0)[0].section(named: "__text")).fileOffset
        }
        bytes[offset] ^= 1
        try app.write(path, bytes)
        let report = try app.audit(zipped: true)
        #expect(report.signature.status == .modified)
        #expect(report.changes == ["\(path): its code was changed"])
        #expect(report.evidence(of: "signing.modified").first?.offset == offset / 4096 * 4096)
        #expect(report.binaries.filter { $0.signature == .modified }.map(\.path) == [path])
    }

    @Test(arguments: [
        ("Info.plist", "Your location"), ("PrivacyInfo.xcprivacy", "CA92.1"), ("embedded.mobileprovision", "Ltd"),
        (UnpackedSample.framework + "/Info.plist", "org.cocoapods"),
    ])
    func aFlippedByteOfAResourceNamesIt(path: String, text: String) throws {
        try app.flip(text, in: path)
        let report = try app.audit(zipped: true)
        #expect(report.signature.status == .modified)
        #expect(report.changes == ["\(path): it was changed"])
    }

    @Test(arguments: [
        "Frameworks/Hook.dylib", "Frameworks/__MACOSX/Hook.dylib", "_CodeSignature/Hook", ".DS_Store", "SC_Info/a.sinf",
    ])
    func anAddedLibraryIsNamedWhereverItHides(path: String) throws {
        try app.write(path, contents(of: app[Self.library]))
        #expect(try app.audit(zipped: true).changes == ["\(path): it was added"])
    }

    @Test func onlyLicencesMayBeAddedByTheStore() throws {
        try app.write("SC_Info/SoundShop.sinf", [1])
        #expect(try app.audit().signature.status == .intact)
        try app.write("SC_Info/hook.js", [1])
        #expect(try app.audit().changes == ["SC_Info/hook.js: it was added"])
    }

    @Test func aBinaryThatWasSealedWithABrokenSignatureIsNoChange() throws {
        let example = try ExampleApp([])
        try example.scratch.write("Shop.app/sample.bin", contents(of: app[Self.library]) + Array("trailer".utf8))
        try AdHocSigner.sign(bundle: example.path, executable: "Shop", entitlements: [:])
        let report = try example.audit()
        #expect(
            report.signature.status == .intact && report.evidence(of: "signing.mismatch").map(\.path) == ["sample.bin"])
    }

    @Test func aFrameworkThatWasSealedWithoutCodeIsComplete() throws {
        let info: PlistValue = ["CFBundleIdentifier": "com.vendor.kit", "CFBundleExecutable": "Kit"]
        #expect(try ExampleApp([.plist("Frameworks/Kit.framework/Info.plist", info)]).audit().complete)
        try app.remove(Self.library)
        #expect(try !app.audit().complete)
    }

    @Test func aRemovedLibraryIsNamed() throws {
        try app.remove(UnpackedSample.framework)
        let report = try app.audit()
        #expect(report.signature.status == .modified)
        #expect(report.changes.contains("\(Self.library): it was removed"))
    }

    @Test(arguments: ["Info.plist", "_CodeSignature/CodeResources"]) func whatTheExecutableVouchesForMustBeThere(
        path: String
    ) throws {
        try app.remove(path)
        #expect(try app.audit().changes == ["\(path): it was removed"])
    }

    @Test func aSealCannotBeRewrittenToMatch() throws {
        try app.flip("PrivacyInfo", in: "_CodeSignature/CodeResources")
        #expect(try app.audit().changes == ["_CodeSignature/CodeResources: it was changed"])
    }

    @Test func anExecutableThatItsSealListsIsHeldToIt() throws {
        let example = try ExampleApp([])
        let wrong: PlistValue = ["hash2": .data([UInt8](repeating: 1, count: 32))]
        try AdHocSigner.sign(bundle: example.path, executable: "Shop", entitlements: [:], alsoSealing: ["Shop": wrong])
        try run(["zip", "-qr", "App.ipa", "Shop.app"], in: example.scratch.path).checked()
        let report = try withExtendedLifetime(example) { try audit(example.scratch["App.ipa"]) }
        #expect(report.changes == ["Shop: it was changed"])
    }

    @Test func aLinkInPlaceOfAFileIsAChange() throws {
        try app.remove("PrivacyInfo.xcprivacy")
        try FileManager.default.createSymbolicLink(
            atPath: app["PrivacyInfo.xcprivacy"], withDestinationPath: "Info.plist")
        #expect(try app.audit().changes == ["PrivacyInfo.xcprivacy: it was changed"])
    }

    @Test func whatTheRulesOmitMayComeAndGo() throws {
        try app.write("Images/.DS_Store", [1, 2, 3])
        #expect(try app.audit().signature.status == .intact)
    }

    @Test func changedEntitlementsAreNamed() throws {
        try app.flip("applinks:", in: "SoundShop")
        let report = try app.audit()
        #expect(report.changes == ["SoundShop: its entitlements were changed"])
        #expect(report.details(of: "signing.mismatch") == ["the XML and DER entitlements differ"])
    }

    @Test func dataAfterTheSignatureIsAChange() throws {
        try app.write("SoundShop", contents(of: app["SoundShop"]) + Array("payload".utf8))
        #expect(try app.audit().changes == ["SoundShop: data was added after its signature"])
    }

    @Test func everySliceIsVerified() throws {
        let thin = try contents(of: app["SoundShop"])
        let size = (thin.count + 0x3fff) / 0x4000 * 0x4000
        func audit(_ edit: (inout [UInt8]) -> Void) throws -> Report {
            var fat = bigEndianWords(0xcafe_babe, 2, 0x100_000c, 0, 0x4000, thin.count, 14)
            fat += bigEndianWords(0x100_000c, 2, 0x4000 + size, thin.count, 14)
            fat += [UInt8](repeating: 0, count: 0x4000 - fat.count) + thin
            fat += [UInt8](repeating: 0, count: size - thin.count) + thin
            edit(&fat)
            try app.write("SoundShop", fat)
            return try app.audit()
        }
        #expect(try audit { _ in }.signature.status == .intact)
        #expect(
            try audit { $0[0x4000 + size + 0x4100] ^= 1 }.evidence(of: "signing.modified").map(\.offset) == [
                0x8000 + size
            ])
        #expect(try audit { $0[0x2000] = 1 }.changes == ["SoundShop: data was added outside its slices"])
    }

    @Test func aFrameworkOfAnotherTeamIsAMismatch() throws {
        let weak = try Scratch()
        try run(["unzip", "-q", Project.weakSample, "-d", weak.path]).checked()
        try app.write(Self.library, contents(of: weak["Payload/WeakShop.app/" + Self.library]))
        #expect(
            try app.audit().details(of: "signing.mismatch") == [
                "it is signed by team W3AK5H0P42, while the app's team is S0UND5H0P7"
            ])
    }

    @Test func anExecutableWithoutItsBundleIsNotAssessed() throws {
        let report = try withExtendedLifetime(app) { try audit(app["SoundShop"]) }
        #expect(report.signature.status == .notAssessed && report.signature.assurance == nil)
        #expect(report.status(of: "signing.modified") == .notAssessed)
    }

    @Test func aFileThatCannotBeReadIsNotAssessed() throws {
        let folder = app[""].parentPath.parentPath
        try run(["zip", "-qr", "Locked.ipa", "Payload"], in: folder).checked()
        try run(["zip", "-q", "-P", "word", "Locked.ipa", "Payload/SoundShop.app/PrivacyInfo.xcprivacy"], in: folder)
            .checked()
        let signature = try withExtendedLifetime(app) { try audit(folder + "/Locked.ipa").signature }
        #expect(signature.status == .notAssessed)
        #expect(signature.detail == "PrivacyInfo.xcprivacy: it could not be read")
    }

    @Test func anUnsignedAppIsNotCalledIntact() throws {
        let report = try ExampleApp([.unsigned]).audit()
        #expect(report.signature.status == .unsigned && report.status(of: "signing.modified") == .notAssessed)
    }

    @Test func anOldCodeDirectoryIsReported() throws {
        let example = try ExampleApp([])
        try AdHocSigner.sign(bundle: example.path, executable: "Shop", entitlements: [:], version: 0x20200)
        let report = try example.audit()
        #expect(report.signature.status == .intact)
        #expect(report.evidence(of: "signing.old-format").map(\.excerpt) == ["0x20200"])
    }
}
