import Bytes
import DataFlow
import MachO
import Renderers
import Text

// What `ipascan show` prints about one slice.
extension Image {
    package var loadCommandListing: [String] {
        var remainingSegments = segments[...]
        let summary =
            "\(header.architecture) \(header.fileType.name), flags \(UInt64(header.flags.rawValue).hexAddress)"
        return [summary]
            + commands.flatMap { command -> [String] in
                let name = (command.kind?.name ?? UInt64(command.number).hexAddress).padded(to: 24)
                guard [.segment, .segment64].contains(command.kind), let segment = remainingSegments.popFirst() else {
                    return [(name + " " + (command.path ?? details(of: command) ?? "")).trimmed]
                }
                let protection = zip([1, 2, 4], ["r", "w", "x"]).map { segment.protection & $0 == 0 ? "-" : $1 }
                    .joined()
                return ["\(name) \(segment.name) \(segment.address.hexAddress) size \(segment.size) \(protection)"]
                    + segment.sections.map { "    \($0.name.padded(to: 20)) \($0.address.hexAddress) size \($0.size)" }
            }
    }

    private func details(of command: LoadCommand) -> String? {
        func field(_ index: Int) -> Int { (try? command.bytes.uint32(at: 8 + 4 * index)) ?? 0 }
        switch command.kind {
        case .uuid: return command.bytes.clamped(from: 8, to: 24).hex
        case .encryptionInfo, .encryptionInfo64: return "offset \(field(0)) size \(field(1)) cryptid \(field(2))"
        case .symbolTable: return symbols.count.counting("symbol")
        case .codeSignature, .functionStarts, .chainedFixups, .exportsTrie, .dataInCode:
            return "offset \(field(0)) size \(field(1))"
        case .buildVersion, .minimumIOS, .minimumMacOS, .minimumTVOS, .minimumWatchOS:
            return target.map {
                "\($0.system)\($0.isSimulator ? " simulator" : "") \($0.minimumVersion), SDK \($0.sdkVersion)"
            }
        default: return nil
        }
    }

    /// In order of address. The letter is as in `nm`: a capital marks an exported symbol.
    package func definedSymbols() throws -> [DefinedSymbol] {
        var budget = NameBudget(for: self)
        return try symbols.filter(\.isDefined).sorted { $0.address < $1.address }.map { symbol in
            let isCode =
                sections.indices.contains(symbol.sectionNumber - 1) && sections[symbol.sectionNumber - 1].holdsCode
            let letter = isCode ? "t" : "s"
            let name = try budget.string(symbols.name(of: symbol))
            return (symbol.address, symbol.isExported ? letter.uppercased() : letter, name)
        }
    }

    /// `defined` are the slice's own, or those of its dSYM.
    package func symbolListing(_ defined: [DefinedSymbol]) throws -> [String] {
        func spelt(_ name: String) -> String { name + (name.readableSymbol.map { "  " + $0 } ?? "") }
        return try defined.map { "\($0.address.hexAddress.padded(to: 12)) \($0.letter) \(spelt($0.name))" }
            + imports().names.sorted().map { "".padded(to: 12) + " U " + spelt($0) }
    }

    package var stringListing: [String] {
        var lines: [String] = []
        for section in sections
        where !["__objc_methtype", "__objc_methname", "__objc_classname"].contains(section.name) {
            forEachLiteral(in: section) { lines.append("\($0.address.hexAddress) \($0.text)") }
        }
        return lines + inlineStrings.map { "\($0.address.hexAddress) \($0.text)" }
    }

    package func classListing(_ defined: [DefinedSymbol]) throws -> [String] {
        try TypeListing(self, symbolSource: defined.map { ($0.address, $0.name) }).lines
    }
}

package typealias DefinedSymbol = (address: UInt64, letter: String, name: String)

extension LoadCommand.Kind {
    /// As `loader.h` spells it.
    fileprivate var name: String {
        let names: [Self: String] = [
            .segment: "SEGMENT", .symbolTable: "SYMTAB", .unixThread: "UNIXTHREAD", .dynamicSymbolTable: "DYSYMTAB",
            .loadDylib: "LOAD_DYLIB", .idDylib: "ID_DYLIB", .loadDynamicLinker: "LOAD_DYLINKER",
            .loadWeakDylib: "LOAD_WEAK_DYLIB", .segment64: "SEGMENT_64", .uuid: "UUID", .runPath: "RPATH",
            .codeSignature: "CODE_SIGNATURE", .segmentSplitInfo: "SEGMENT_SPLIT_INFO", .reexportDylib: "REEXPORT_DYLIB",
            .lazyLoadDylib: "LAZY_LOAD_DYLIB", .encryptionInfo: "ENCRYPTION_INFO", .dyldInfo: "DYLD_INFO",
            .dyldInfoOnly: "DYLD_INFO_ONLY", .loadUpwardDylib: "LOAD_UPWARD_DYLIB", .minimumMacOS: "VERSION_MIN_MACOSX",
            .minimumIOS: "VERSION_MIN_IPHONEOS", .functionStarts: "FUNCTION_STARTS", .main: "MAIN",
            .dataInCode: "DATA_IN_CODE", .sourceVersion: "SOURCE_VERSION", .encryptionInfo64: "ENCRYPTION_INFO_64",
            .minimumTVOS: "VERSION_MIN_TVOS", .minimumWatchOS: "VERSION_MIN_WATCHOS", .buildVersion: "BUILD_VERSION",
            .exportsTrie: "DYLD_EXPORTS_TRIE", .chainedFixups: "DYLD_CHAINED_FIXUPS",
        ]
        return "LC_" + (names[self] ?? String(rawValue, radix: 16))
    }
}
