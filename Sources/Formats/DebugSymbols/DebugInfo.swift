import Bytes
import CDwarfLookup
import MachO
import Text

/// What one slice of a dSYM says about some addresses.
package struct DebugInfo: Sendable {
    /// A line of a function.
    package struct Frame: Sendable, Equatable {
        /// As the symbol table spells it. Empty where it is not known.
        package var symbol: String
        /// As it was on the build machine.
        package var file: String
        /// 0 for code that belongs to no line.
        package var line: Int
    }

    /// The function around an address and those that were inlined there, the outermost first.
    private struct Stack {
        /// With the place of the first one's declaration, and of each other's call.
        var scopes: [Frame] = []
        var row: Frame?
        /// The linker folds functions with the same code, and only the first of them is read.
        var isClosed = false
    }

    /// Those in which the compiler ran.
    package private(set) var folders: Set<String> = []
    /// False if the DWARF is damaged, so that lines may be missing.
    package private(set) var isWhole = true
    private var stacks: [UInt64: Stack] = [:]
    private var symbols: [UInt64: String] = [:]

    package init(_ image: Image, addresses: Set<UInt64>, seconds: Int) {
        for symbol in image.symbols where symbol.isDefined && addresses.contains(symbol.address) {
            symbols[symbol.address] = symbols[symbol.address] ?? image.symbols.name(of: symbol).string
        }
        let sought = addresses.sorted()
        let (answers, status) = Self.lookUp(sought, in: image, seconds: seconds)
        isWhole = status == 0
        let fields = answers.split(separator: 0, omittingEmptySubsequences: false).dropLast()
            .map { String(decoding: $0, as: UTF8.self) }
        for start in stride(from: 0, to: fields.count - 4, by: 5) {
            guard let kind = Int(fields[start]), let index = Int(fields[start + 1]), sought.indices.contains(index)
            else { continue }
            let frame = Frame(
                symbol: Self.symbol(named: fields[start + 4]), file: fields[start + 3],
                line: Int(Int32(fields[start + 2]) ?? 0))
            add(frame, kind: kind, at: sought[index])
        }
    }

    /// The symbol at this very address.
    package func symbol(at address: UInt64) -> String? { symbols[address] }

    /// The instruction's own line, and then each call that it was inlined at.
    package func frames(at address: UInt64) -> [Frame] {
        guard let stack = stacks[address] else { return [] }
        let places = stack.scopes.dropFirst() + [stack.row ?? Frame(symbol: "", file: "", line: 0)]
        return zip(stack.scopes, places).map { Frame(symbol: $0.symbol, file: $1.file, line: $1.line) }.reversed()
    }

    /// Where the function around an address is declared.
    package func declaration(around address: UInt64) -> Frame? { stacks[address]?.scopes.first }

    private mutating func add(_ frame: Frame, kind: Int, at address: UInt64) {
        var stack = stacks.removeValue(forKey: address) ?? Stack()
        switch kind {
        case IPASCAN_DWARF_FOLDER: folders.insert(frame.file)
        case IPASCAN_DWARF_FUNCTION where !stack.scopes.isEmpty: stack.isClosed = true
        case IPASCAN_DWARF_FUNCTION, IPASCAN_DWARF_INLINED: if !stack.isClosed { stack.scopes.append(frame) }
        default: stack.row = stack.row ?? frame
        }
        stacks[address] = stack
    }

    /// DWARF leaves out the underscore that Mach-O puts before all but Objective-C's methods.
    private static func symbol(named name: String) -> String {
        name.isEmpty || name.begins(with: "-[") || name.begins(with: "+[") ? name : "_" + name
    }

    private static let sectionNames: [(machO: String, elf: StaticString)] = [
        ("__debug_info", ".debug_info"), ("__debug_abbrev", ".debug_abbrev"), ("__debug_str", ".debug_str"),
        ("__debug_line", ".debug_line"), ("__debug_ranges", ".debug_ranges"), ("__debug_addr", ".debug_addr"),
        ("__debug_str_offs", ".debug_str_offsets"), ("__debug_line_str", ".debug_line_str"),
        ("__debug_rnglists", ".debug_rnglists"),
    ]

    private static func lookUp(_ addresses: [UInt64], in image: Image, seconds: Int) -> ([UInt8], status: Int32) {
        let sections = sectionNames.compactMap { machO, elf -> ipascan_dwarf_section? in
            guard let section = image.section(named: machO), section.size > 0 else { return nil }
            let bytes = image.bytes.clamped(from: section.fileOffset).clamped(from: 0, to: section.size)
            return ipascan_dwarf_section(
                name: UnsafeRawPointer(elf.utf8Start).assumingMemoryBound(to: CChar.self),
                bytes: bytes.buffer.baseAddress, size: bytes.count)
        }
        // Code that was compiled without debug information still has its symbols.
        guard image.section(named: "__debug_info")?.size ?? 0 > 0, !addresses.isEmpty else { return ([], 0) }
        var answers: [UInt8] = []
        let status = sections.withUnsafeBufferPointer { sections in
            addresses.withUnsafeBufferPointer { addresses in
                withUnsafeMutablePointer(to: &answers) { answers in
                    var query = ipascan_dwarf_query(
                        sections: sections.baseAddress, section_count: sections.count,
                        addresses: addresses.baseAddress, address_count: addresses.count)
                    return ipascan_dwarf_look_up(
                        &query, Int32(clamping: seconds),
                        { answers, bytes, count in
                            answers?.assumingMemoryBound(to: [UInt8].self).pointee +=
                                UnsafeRawBufferPointer(start: bytes, count: count)
                        }, answers)
                }
            }
        }
        return (answers, status)
    }
}
