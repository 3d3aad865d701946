import Bytes
import Container
import MachO
import Report
import Testing
import Text

/// Our Mach-O parser against LLVM's, on every binary of the samples: classic binding and chained fixups.
@Suite final class LLVMAgreementTests {
    private let scratch: Scratch
    private var paths: [String] = []

    init() throws {
        scratch = try Scratch()
        for sample in [Project.weakSample, Project.soundSample] {
            for (path, bytes) in try AppFiles(at: sample).byPath where bytes.withView(FileSignature.isMachO) {
                paths.append(try scratch.write(sample.fileStem + "/" + path.fileName, bytes))
            }
        }
        try #require(paths.count >= 6)
    }

    /// Hands over each binary, with the words of each line that the tool prints about it.
    private func compare(_ command: String, _ body: (Image, [[String]]) throws -> Void) throws {
        for path in paths {
            let lines = try run(command.pieces(separatedBy: " ") + [path]).checked().pieces(separatedBy: "\n")
            let rows = lines.map { $0.trimmed.pieces(separatedBy: " ") }.filter { !$0.isEmpty }
            try contents(of: path).withView { try body(MachOFile.slices(of: $0)[0], rows) }
        }
    }

    @Test func imports() throws {
        try compare("llvm-nm-19 -u") { image, rows in
            let (names, listedCount) = try image.imports()
            #expect(names == Set(rows.joined()))
            #expect(listedCount == rows.count)
        }
    }

    @Test func definedSymbols() throws {
        try compare("llvm-nm-19 --defined-only") { image, rows in
            let ours = image.symbols.filter(\.isDefined).map { "\($0.address) \(image.symbols.name(of: $0).string)" }
            let theirs = rows.map { "\(UInt64($0[0], radix: 16) ?? 0) \($0.dropFirst(2).joined(separator: " "))" }
            #expect(ours.sorted() == theirs.sorted())
        }
    }

    @Test func loadCommandsAndSections() throws {
        try compare("llvm-objdump-19 --macho --private-headers") { image, rows in
            func values(_ key: String) -> [String] { rows.filter { $0[0] == key }.map { $0[1] } }
            #expect(image.commands.map { String($0.bytes.count) } == values("cmdsize"))
            #expect(image.sections.map(\.name) == values("sectname"))
            #expect(image.sections.map(\.address) == values("addr").map { UInt64($0.dropFirst(2), radix: 16) })
            #expect(image.segments.map { String($0.fileSize) } == values("filesize"))
            #expect(image.runPaths == values("path"))
            let own = [image.command(.idDylib)?.path, image.command(.loadDynamicLinker)?.path]
            #expect(image.libraries == values("name").filter { !own.contains($0) })
        }
    }

    @Test func functionStarts() throws {
        try compare("llvm-objdump-19 --macho --function-starts") { image, rows in
            #expect(image.functionStarts == rows.compactMap { UInt64($0[0], radix: 16) })
        }
    }

    @Test func literals() throws {
        try compare("llvm-objdump-19 --macho --section=__TEXT,__cstring") { image, rows in
            var addresses: [UInt64] = []
            if let section = image.section(named: "__cstring") {
                image.forEachLiteral(in: section) { if !$0.bytes.isEmpty { addresses.append($0.address) } }
            }
            #expect(addresses == rows.filter { $0.count > 1 }.compactMap { UInt64($0[0], radix: 16) })
        }
    }

    @Test func classes() throws {
        try compare("llvm-nm-19 --defined-only") { image, rows in
            let symbols = Set(rows.compactMap { $0[2].removing(prefix: "_OBJC_CLASS_$_") })
            let ours = Set(image.objCClasses.map(\.name.string))
            // A stripped binary has no symbols for its classes, nor has a Swift class that Objective-C cannot name.
            let swiftOnly = ours.subtracting(symbols).filter { $0.hasPrefix("_Tt") }
            #expect(symbols.isEmpty ? !ours.isEmpty : ours == symbols.union(swiftOnly))
        }
    }

    @Test func aFatFileGivesEachSliceInOrder() throws {
        var intel = try contents(of: paths[0])
        intel.store(UInt64(0x3_0100_0007), at: 4)
        try run(["llvm-lipo-19", "-create", paths[0], scratch.write("intel", intel), "-output", scratch["fat"]])
            .checked()
        let expected = try run(["llvm-lipo-19", "-archs", scratch["fat"]]).checked().trimmed.pieces(separatedBy: " ")
        #expect(try audit(scratch["fat"]).binaries[0].slices.map(\.arch) == expected)
    }
}
