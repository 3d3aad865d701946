import Bytes
import Container
import Foundation
import Report
import Testing
import Text

@Suite struct InputLimitTests {
    private func limits(_ name: Limits.Name, _ value: Int) -> Limits {
        var limits = Limits()
        limits[name] = value
        return limits
    }

    @Test func eachArchiveLimitHoldsExactlyAndNamesItself() throws {
        let files = try AppFiles.minimal
        let archive = ArchiveBuilder(files).bytes
        let nested = ArchiveBuilder([.init("a.zip", ArchiveBuilder([.init("a.ipa", archive)]).bytes)]).bytes
        let size = files.byPath.values.reduce(0) { $0 + $1.count }
        let cases: [(Limits.Name, Int, [UInt8])] = [
            (.entries, 2, archive), (.unpackedSize, size, archive), (.archiveDepth, 3, nested),
        ]
        for (name, needed, bytes) in cases {
            #expect(try AppFiles(AppTree(bytes, limits: limits(name, needed))) == files)
            let error = readError { try AppTree(bytes, limits: limits(name, needed - 1)) }
            #expect(error?.code == .limitExceeded)
            #expect(error?.reason.includes("\(name.rawValue)=\(needed - 1); raise it with --limit") == true)
        }
    }

    @Test(arguments: [Limits.Name.entries, .unpackedSize]) func foldersHaveTheSameLimits(name: Limits.Name) throws {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let app = try AppFiles.minimal.write(to: "Shop.app", in: scratch)
        #expect(readError { try AppTree(opening: app, limits: limits(name, 1)) }?.code == .limitExceeded)
    }

    @Test func aBombIsRefusedBeforeItIsInflated() throws {
        let bombs = (0..<40).map { ArchiveBuilder.Entry("Payload/Shop.app/\($0)", [UInt8](repeating: 0, count: 9000)) }
        let archive = ArchiveBuilder(bombs).editing { ($0.method, $0.declaredSize) = (12, 9_000_000) }
        #expect(readError { try AppTree(archive.bytes) }?.reason.includes("expansion=100") == true)
        #expect(try AppTree(archive.bytes, limits: limits(.expansion, 2000)).files.count == 40)
    }

    @Test(arguments: [1 << 31, 1 << 40, Int.max, -2]) func aHugeDeclaredSizeIsNotBelieved(size: Int) throws {
        let archive = try ArchiveBuilder(.minimal).with { $0.usesZip64 = true }.editing("/Shop") {
            $0.declaredSize = size
        }
        let report = try audit(bytes: archive.bytes)
        #expect(!report.complete)
        #expect(report.limitation(at: "Shop").includes("shorter than"))
    }

    @Test func entriesThatShareTheirDataAreRefused() throws {
        let archive = try ArchiveBuilder(.minimal).editing { $0.headerOffset = 0 }
        #expect(readError { try AppTree(archive.bytes) }?.reason.includes("overlaps") == true)
    }

    @Test func aBinaryOverTheFileSizeLeavesTheScanIncomplete() throws {
        let report = try AppFiles.minimal.audit { $0.limits[.fileSize] = 2000 }
        #expect(!report.complete)
        #expect(report.limitation(at: "Shop").includes("file-size=2000"))
    }

    @Test func timeRunsOut() throws {
        let files = try AppFiles.minimal
        #expect(readError { try files.audit { $0.limits[.seconds] = -1 } }?.reason.includes("seconds=") == true)
    }

    @Test(arguments: ["list.txt", "list.json", "list.plist"]) func noNumberOfURLsHidesASecret(name: String) throws {
        let items = (0..<50).map { "https://shop.dev/\($0)" } + ["postgres://shop:Vq7rT2mKx9@db.shop.dev"]
        let list = items.map { "\"\($0)\"" }.joined(separator: ",")
        let files = try AppFiles.minimal.setting(name, text: name.ends(with: "plist") ? "(\(list))" : "[\(list)]")
        let report = try files.audit { $0.limits[.hits] = 10 }
        #expect(report.evidence(of: "secret.credential").count == 1)
        #expect(report.limitation(at: name).includes("hits=10"))
        #expect(report.status(of: "network.cleartext-url") == .notAssessed)
    }

    @Test func theOptionRaisesAndLowersALimit() throws {
        let refused = try ipascan("scan", Project.soundSample, "--limit", "unpacked-size=1K")
        #expect(refused.status == 3)
        #expect(refused.errors.includes("unpacked-size=1024"))
        #expect(try ipascan("scan", Project.soundSample, "--limit", "unpacked-size=1G").status == 0)
    }

    @Test func theManualStatesEveryLimit() throws {
        let page = try text(of: Project.root + "/docs/input.md")
        for name in Limits.Name.allCases {
            let value = name.defaultValue
            let unit = [(30, "G"), (20, "M")].first { value.isMultiple(of: 1 << $0.0) } ?? (0, "")
            #expect(page.includes("| `\(name.rawValue)` | \(value >> unit.0)\(unit.1) |"), "\(name)")
        }
    }
}
