import Bytes

/// One slice of a Mach-O file. The load commands are read at once, every other table only when it is asked for.
package final class Image {
    /// A symbol names its section in one byte, so no linked file has more. It keeps look-ups short.
    private static let mostSections = 255

    package let bytes: ByteView
    /// Where the slice begins in its file.
    package let fileOffset: Int
    package let header: Header
    package private(set) var commands: [LoadCommand] = []
    @exclusivity(unchecked) package private(set) var segments: [Segment] = []
    @exclusivity(unchecked) package private(set) var sections: [Section] = []
    package private(set) var libraries: [String] = []
    package private(set) var runPaths: [String] = []
    package private(set) var target: BuildTarget?
    /// The offsets in the slice that the App Store has encrypted.
    @exclusivity(unchecked) package private(set) var encryptedRange: Range<Int>?
    package private(set) var signature: ByteView?
    @exclusivity(unchecked) package private(set) var symbols = SymbolTable()
    @exclusivity(unchecked) private(set) var fixups = Fixups.none
    /// The address of the header, from which offset-based pointers count.
    @exclusivity(unchecked) package private(set) var baseAddress: UInt64 = 0

    lazy var boundSymbols = fixups.boundSymbols(in: self)

    init(_ bytes: ByteView, fileOffset: Int) throws {
        self.bytes = bytes
        self.fileOffset = fileOffset
        var reader = ByteReader(bytes)
        header = try Header(parsing: &reader)
        var list = ByteReader(try table("load commands", at: reader.offset, count: header.commandsSize))
        for _ in 0..<header.commandCount { try add(LoadCommand(parsing: &list)) }
        guard !segments.isEmpty else { throw ReadError(.malformed, "it has no segments") }
        baseAddress = segments.first { $0.fileOffset == 0 && $0.fileSize > 0 }?.address ?? 0
    }

    private func add(_ command: LoadCommand) throws {
        commands.append(command)
        func field(_ index: Int) throws -> Int { try command.bytes.uint32(at: 8 + 4 * index) }
        func data(_ name: String, field index: Int, stride: Int = 1) throws -> ByteView {
            try table(name, at: field(index), count: field(index + 1) * stride)
        }
        switch command.kind {
        case .segment, .segment64: try add(Segment(command))
        case .loadDylib, .loadWeakDylib, .reexportDylib, .lazyLoadDylib, .loadUpwardDylib:
            libraries.append(command.path ?? "")
        case .runPath: runPaths.append(command.path ?? "")
        case .buildVersion, .minimumMacOS, .minimumIOS, .minimumTVOS, .minimumWatchOS:
            target = try target ?? BuildTarget(command, header: header)
        case .encryptionInfo, .encryptionInfo64:
            if try field(2) != 0 { encryptedRange = try field(0)..<field(0) + field(1) }
        case .codeSignature: signature = try data("code signature", field: 0)
        case .symbolTable:
            symbols = SymbolTable(
                entries: try data("symbol table", field: 0, stride: header.is64Bit ? 16 : 12),
                names: try data("symbol names", field: 2), is64Bit: header.is64Bit)
        case .dyldInfo, .dyldInfoOnly:
            fixups = .opcodes(BindOpcodes(eager: try data("bindings", field: 2), lazy: try data("bindings", field: 6)))
        case .chainedFixups: fixups = .chained(try ChainedFixups(data("fixups", field: 0)))
        default: break
        }
    }

    private func add(_ segment: Segment) throws {
        if header.fileType != .debugSymbols {
            _ = try table("segment \(segment.name)", at: segment.fileOffset, count: segment.fileSize)
        }
        segments.append(segment)
        sections += segment.sections
        guard segments.count <= Self.mostSections, sections.count <= Self.mostSections || header.fileType == .object
        else {
            throw ReadError(.malformed, "it has more segments or sections than a linker can write")
        }
    }

    private func table(_ name: String, at offset: Int, count: Int) throws -> ByteView {
        if count == 0 { return ByteView() }
        guard let table = try? bytes.slice(at: offset, count: count) else {
            throw ReadError(.truncated, "it is cut off before the end of its \(name)")
        }
        return table
    }

    package var pointerSize: Int { header.is64Bit ? 8 : 4 }

    package func command(_ kind: LoadCommand.Kind) -> LoadCommand? { commands.first { $0.kind == kind } }

    package func section(named name: String) -> Section? { sections.first { $0.name == name } }

    package func section(containing address: UInt64) -> Section? { sections.first { $0.contains(address) } }

    /// Empty where the section is encrypted or has no bytes in the file.
    package func contents(of section: Section) -> ByteView {
        section.isZeroFill ? ByteView() : memory(at: section.address).clamped(from: 0, to: section.size)
    }

    package func contents(ofSection name: String) -> ByteView { section(named: name).map(contents) ?? ByteView() }

    /// The readable bytes from `address` to the end of its segment.
    package func memory(at address: UInt64) -> ByteView {
        for index in segments.indices {
            let distance = address &- segments[index].address
            guard distance < UInt64(truncatingIfNeeded: segments[index].fileSize) else { continue }
            let whole = bytes.clamped(from: segments[index].fileOffset).clamped(from: 0, to: segments[index].fileSize)
            let rest = whole.clamped(from: Int(truncatingIfNeeded: distance))
            guard let encryptedRange, !rest.isEmpty else { return rest }
            let offset = segments[index].fileOffset + Int(truncatingIfNeeded: distance)
            return offset >= encryptedRange.upperBound
                ? rest : rest.clamped(from: 0, to: encryptedRange.lowerBound - offset)
        }
        return ByteView()
    }

    /// The offset in the slice at which `view`, a part of it, begins.
    package func offset(of view: ByteView) -> Int {
        guard let base = bytes.buffer.baseAddress, let start = view.buffer.baseAddress else { return 0 }
        return base.distance(to: start)
    }

    package func address(atOffset offset: Int) -> UInt64? {
        segments.first { offset >= $0.fileOffset && offset - $0.fileOffset < $0.fileSize }
            .map { $0.address &+ UInt64(offset - $0.fileOffset) }
    }
}
