import Bytes
import Foundation
import MachO
import Renderers
import Report
import Scanning
import Testing
import Text

@testable import DebugSymbols

@Suite struct SourceLineTests {
    private static let source = """
        import CommonCrypto
        import Foundation
        import WebKit

        @inline(__always) func checksum(_ bytes: UnsafeRawPointer, into digest: UnsafeMutablePointer<UInt8>) {
            CC_MD5(bytes, 16, digest)
        }

        public final class Vault: NSObject {
            var page = WKWebView()
            var titles: [String: Int?] = [:]

            public func seal(_ bytes: UnsafeRawPointer, into digest: UnsafeMutablePointer<UInt8>) -> Int {
                checksum(bytes, into: digest)
                return Int(digest[0])
            }

            @objc(application:openURL:options:) public func open(_ app: NSObject, url: URL, options: NSObject) -> Bool {
                guard let query = url.query else { return false }
                page.evaluateJavaScript("show('" + query + "')", completionHandler: nil)
                return true
            }
        }
        """
    private static let built = Result { try ArchivedApp(source) }

    private func scan(_ input: String, dsym: String? = nil, root: String? = nil) throws -> Report {
        try audit(input) { auditor in
            let files = try? DebugSymbolFiles(loading: dsym.map { [$0] } ?? [], limits: Limits())
            auditor.debugSymbols = files ?? DebugSymbolFiles()
            auditor.sourceRoot = root
        }
    }

    private func hash(in report: Report) throws -> Evidence {
        try #require(report.findings.flatMap(\.evidence).first { $0.api == "CC_MD5" })
    }

    @Test(arguments: [(ExampleApp.SwiftLevel.debug, 5), (.speed, 4), (.size, 5)])
    func aFindingNamesItsFileAndLine(level: ExampleApp.SwiftLevel, dwarfVersion: Int) throws {
        let built = try ArchivedApp(Self.source, level: level, dwarfVersion: dwarfVersion)
        let (plain, named) = try (scan(built.app), scan(built.app, dsym: built.dsym))
        #expect(try hash(in: plain).function == nil && hash(in: plain).sourceFile == nil)

        let hash = try hash(in: named)
        #expect(hash.sourceFile == ArchivedApp.file)
        #expect(hash.sourceLine == built.line(with: "CC_MD5("))
        #expect(hash.function == "checksum(_:into:)")
        let script = try #require(named.evidence(of: "webview.script-injection").first)
        #expect(script.sourceLine == built.line(with: "evaluateJavaScript"))
        #expect(script.trace?.first { $0.detail == "URL.query" }?.sourceLine == built.line(with: "url.query"))
        #expect(named.surface?.flows.first { $0.sink == "script" }?.sourceLine == script.sourceLine)

        func identities(_ report: Report) -> [[String?]] {
            report.findings.flatMap(\.evidence).map { [$0.fingerprint, $0.identity] }
        }
        #expect(identities(named) == identities(plain))
    }

    @Test func anArchiveBringsItsOwn() throws {
        let built = try Self.built.get()
        let scratch = try Scratch()
        try run(["zip", "-qr", scratch["archive.zip"], "Shop.xcarchive"], in: built.scratch.path).checked()
        try run(["zip", "-qr", scratch["symbols.zip"], "dSYMs"], in: built.archive).checked()
        let reports = try [
            scan(built.archive), scan(scratch["archive.zip"]), scan(built.app, dsym: scratch["symbols.zip"]),
            scan(built.app, dsym: built.dwarfFile),
        ]
        for report in reports { #expect(try hash(in: report).sourceLine == built.line(with: "CC_MD5(")) }
    }

    @Test func sarifAndGitLabLandOnTheLine() throws {
        let built = try Self.built.get()
        let report = try scan(built.archive, root: built.scratch.path)
        let line = try #require(built.line(with: "CC_MD5("))
        func compact(_ format: Format) throws -> String { try format.render(report).filter { !$0.isWhitespace } }
        #expect(try compact(.sarif).includes(#"{"uri":"ios/Sources/Vault.swift"},"region":{"startLine":\#(line)}"#))
        #expect(try compact(.gitlab).includes(#"{"end_line":\#(line),"file":"ios/Sources/Vault.swift""#))
        #expect(try compact(.html).includes("ios/Sources/Vault.swift:\(line)"))
    }

    @Test func theDSYMOfAnotherBuildIsNotUsed() throws {
        let built = try Self.built.get()
        let report = try scan(built.app, dsym: Project.root + "/Tests/Fixtures/DWARF/version-5.dwarf")
        #expect(try hash(in: report).sourceFile == nil)
        #expect(report.limitation(at: "Shop").includes("no usable dSYM has its UUID"))
        let refusal = try ipascan("scan", built.app, "--dsym", built.app)
        #expect(refusal.status == 2 && refusal.errors.includes("it is not a dSYM"))
    }

    @Test func damagedDWARFCostsOnlyTheLines() throws {
        let built = try Self.built.get()
        var bytes = try contents(of: built.dwarfFile)
        let info = try #require(try bytes.withView { try MachOFile.slices(of: $0)[0].section(named: "__debug_info") })
        bytes.replaceSubrange(info.fileOffset..<info.fileOffset + 64, with: repeatElement(0x7f, count: 64))
        let scratch = try Scratch()
        let report = try scan(built.app, dsym: scratch.write("Shop", bytes))
        #expect(report.complete && report.limitation(at: "Shop").includes("its dSYM is damaged"))
        #expect(try hash(in: report).function == "Vault.seal(_:into:)")
    }

    /// Debian 12's libdwarf crashes on about one in twenty of these.
    @Test func noDamageToDWARFEndsTheProcess() throws {
        let whole = try contents(of: Project.root + "/Tests/Fixtures/DWARF/version-5.dwarf")
        let sections = try whole.withView { try MachOFile.slices(of: $0)[0].sections }
        let addresses = Set((0..<40).map { sections[0].address + 4 * $0 })
        var random = SeededRandom(seed: 1)
        var damagedCount = 0
        for _ in 0..<150 {
            let section = try #require(
                sections.filter { $0.name.begins(with: "__debug") }.randomElement(using: &random))
            var bytes = whole
            for _ in 0..<12 {
                bytes[section.fileOffset + .random(in: 0..<section.size, using: &random)] = random.next()
            }
            let info = try bytes.withView {
                DebugInfo(try MachOFile.slices(of: $0)[0], addresses: addresses, seconds: 1)
            }
            if !info.isWhole { damagedCount += 1 }
        }
        #expect((20..<150).contains(damagedCount))
    }

    @Test func everyInstructionHasTheLinesThatLLVMGives() throws {
        let built = try Self.built.get()
        let (addresses, info) = try contents(of: built.dwarfFile).withView { bytes in
            let image = try MachOFile.slices(of: bytes)[0]
            let text = try #require(image.section(named: "__text"))
            let addresses = Array(stride(from: text.address, to: text.address + UInt64(text.size), by: 4))
            return (addresses, DebugInfo(image, addresses: Set(addresses), seconds: 60))
        }
        let command = ["llvm-symbolizer-19", "--functions=none", "--obj", built.dwarfFile]
        let theirs = try run(command + addresses.map(\.hexAddress)).checked().pieces(separatedBy: "\n")
            .map { $0.fileName.pieces(separatedBy: ":").prefix(2).joined(separator: ":") }.filter {
                !$0.ends(with: ":0")
            }
        let ours = addresses.flatMap(info.frames).filter { $0.line > 0 }.map { "\($0.file.fileName):\($0.line)" }
        #expect(info.isWhole && ours.count > 100)
        #expect(ours == theirs)
    }

    @Test func showTakesNamesAndLinesFromIt() throws {
        let built = try Self.built.get()
        let address = try #require(try hash(in: scan(built.app)).address)
        let code = try ipascan("show", "code", built.archive, address).checked()
        #expect(code.begins(with: "; Vault.seal(_:into:), Shop"))
        #expect(code.includes("; \(ArchivedApp.file):\(built.line(with: "CC_MD5(") ?? 0)\n"))
        let classes = try ipascan("show", "classes", built.app, "--dsym", built.dsym).checked()
        for expected in ["objc class Shop.Vault : NSObject", "var titles: [String: Int?]", "func seal(_:into:)  0x"] {
            #expect(classes.includes(expected))
        }
        #expect(try ipascan("show", "symbols", built.archive).checked().includes("  Shop.Vault.seal(_:into:)"))
    }

    @Test(arguments: [
        (["/<compiler-generated>", "/b/App/A.swift", "/b/App/B.swift"], "App/A.swift"),
        (["/Xcode.app/iPhoneOS.sdk/usr/include/string.h", "/b/App/../A.m"], "A.m"),
        (["/b/Pods/Kit/Kit.h", "/b/A.m"], "A.m"), (["/b/Pods/Kit/Kit.m"], "Pods/Kit/Kit.m"),
        (["/d/SourcePackages/checkouts/Kit/K.swift"], "SourcePackages/checkouts/Kit/K.swift"),
        (["/b/Packages/Core/C.swift"], "Packages/Core/C.swift"), (["/elsewhere/E.swift"], "/elsewhere/E.swift"),
        (["/Users/runner/work/shop/shop/ios/A.swift"], "ios/A.swift"), (["./App/A.swift"], "App/A.swift"),
    ])
    func inlinedCodeGetsTheAppsOwnLine(files: [String], expected: String) {
        let folders: Set = [
            "/", "/b", "/b/Pods", "/b/Packages/Core", "/d/SourcePackages/checkouts/Kit",
            "/Users/runner/work/shop/shop/ios",
        ]
        let frames = files.map { DebugInfo.Frame(symbol: "", file: $0, line: 7) }
        #expect(SourceTree(root: nil, folders: folders).best(of: frames)?.file == expected)
    }
}
