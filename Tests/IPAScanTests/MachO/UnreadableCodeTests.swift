import Bytes
import MachO
import Report
import Rules
import Testing
import Text

@Suite struct UnreadableCodeTests {
    /// As the App Store delivers it: `cryptid` set, and noise in the range that it covers.
    private func encrypted(_ binary: [UInt8]) throws -> [UInt8] {
        let (command, start, size) = try binary.withView { view in
            let image = try MachOFile.slices(of: view)[0]
            let bytes = try #require(image.command(.encryptionInfo64)).bytes
            return try (image.offset(of: bytes), bytes.uint32(at: 8), bytes.uint32(at: 12))
        }
        var random = SeededRandom(seed: 1)
        var bytes = binary
        bytes.store(UInt32(1), at: command + 16)
        for index in start..<start + size { bytes[index] = UInt8(truncatingIfNeeded: random.next()) }
        return bytes
    }

    @Test func anEncryptedExecutablePassesNothingThatItsCodeFailed() throws {
        let files = try AppFiles(at: Project.weakSample)
        let (plain, report) = try (files.audit(), files.setting("WeakShop", to: encrypted(files["WeakShop"])).audit())
        #expect(report.complete && report.score.provisional)
        #expect(report.limitation(at: "WeakShop").includes("encrypted"))
        #expect(report.score.assessed < plain.score.assessed)
        // The App Store encrypts only what it has accepted, so its own requirements no longer apply.
        for check in plain.checks where check.status == .fail && !check.rule.begins(with: "store.") {
            let after = report.checks.first { $0.rule == check.rule && $0.mastg == check.mastg }?.status
            #expect(after == .fail || after == .notAssessed, "\(check.rule)")
        }

        let slices = [plain, report].map { $0.binaries.first { $0.role == "main" }?.slices.first }
        #expect(slices.map { $0?.encrypted } == [false, true])
        #expect(slices[0]?.importCount == slices[1]?.importCount)
        #expect(plain.entitlements == report.entitlements)
    }

    @Test func debugSymbolsAloneAreNoApp() throws {
        var bytes = try AppFiles(at: Project.soundSample)["SoundShop"]
        bytes.store(UInt32(0xa), at: 12)
        let scratch = try Scratch()
        let error = #expect(throws: ReadError.self) { try audit(scratch.write("SoundShop", bytes)) }
        #expect(error?.code == .notAnApp)
    }

    @Test func theCodeChecksOfASoundEncryptedAppAreNotAssessed() throws {
        let files = try AppFiles(at: Project.soundSample)
        let report = try files.setting("SoundShop", to: encrypted(files["SoundShop"])).audit()
        for rule in ["secret.credential", "network.cleartext-url"] { #expect(report.status(of: rule) == .notAssessed) }
        for rule in ["binary.no-pie", "ats.arbitrary-loads"] { #expect(report.status(of: rule) == .pass) }
    }

    @Test(arguments: ["-fixup_chains", "-no_fixup_chains"]) func aCategoryKeepsTheNameOfItsImportedClass(flag: String)
        throws
    {
        let source = "@implementation NSObject (Shop)\n- (void)checkOut {}\n@end"
        let files = try AppFiles(building: [.declarations(source), .linkerFlags(flag)])
        let names = try files["Shop"].withView { try MachOFile.slices(of: $0)[0].objCCategories.map(\.name.string) }
        #expect(names == ["NSObject"])
    }

    @Test(arguments: 0..<4) func aGarbledBinaryEndsInAReport(seed: Int) throws {
        var random = SeededRandom(seed: seed)
        let sample = [Project.weakSample, Project.soundSample][seed % 2]
        let whole = try AppFiles(at: sample)[sample.fileStem]
        let used = whole.indices.dropFirst(4).filter { whole[$0] != 0 }
        for _ in 0..<4 {
            var bytes = whole
            for _ in 0..<60 { bytes[used.randomElement(using: &random) ?? 4] = .random(in: 0...255, using: &random) }
            let report = try audit(bytes: bytes)
            #expect(report.complete ? report.binaries.count == 1 : report.score.overall == nil)
        }
    }
}
