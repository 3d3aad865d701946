import Bytes
import Text

/// The SDKs that can be recognised. Every scan consults it, so only an index is built, and a row is read on a hit.
package struct Catalog: Sendable {
    private enum Column: Int {
        case name = 0
        case purl = 2
        case bundles = 5
        case classes = 6
        case modules = 8
        case tracking = 10
        case version = 11
        case strings = 12
    }

    package static let shared = Catalog()

    private let text = PackageResources.catalog_tsv
    private var rows: [Range<Int>] = []
    private var rowsByMark = [UInt64: Int](minimumCapacity: 4000)
    private var bundlePrefixes: [(prefix: Range<Int>, row: Int)] = []
    private var rowsWithLiterals: [Int] = []

    private init() {
        PackageResources.catalog_tsv.withView { text in
            var start = 0
            while let end = text.offset(of: 0x0a, from: start) {
                if end > start, !text[start].is("#"), !text.matches("name\t", at: start) { add(start..<end, of: text) }
                start = end + 1
            }
        }
    }

    private mutating func add(_ row: Range<Int>, of text: ByteView) {
        var (start, index) = (row.lowerBound, 0)
        while start < row.upperBound {
            let end = min(text.offset(of: 0x09, from: start) ?? .max, row.upperBound)
            if let column = Column(rawValue: index), end - start > 1 { add(start..<end, in: column, of: text) }
            (start, index) = (end + 1, index + 1)
        }
        rows.append(row)
    }

    private mutating func add(_ cell: Range<Int>, in column: Column, of text: ByteView) {
        let line = text.clamped(from: 0, to: cell.upperBound)
        if column == .version || column == .strings {
            if rowsWithLiterals.last != rows.count { rowsWithLiterals.append(rows.count) }
            return
        }
        if column == .purl {
            // Of several rows for one pod, the first is the main one.
            let key = Self.key(line.clamped(from: cell.lowerBound), in: .purl)
            if rowsByMark[key] == nil { rowsByMark[key] = rows.count }
            return
        }
        var start = cell.lowerBound
        while start < line.count {
            let end = (column == .name ? nil : line.offset(of: 0x20, from: start)) ?? line.count
            if line.peek(end - 1).is("*") {
                bundlePrefixes.append((start..<end - 1, rows.count))
            } else {
                rowsByMark[Self.key(line.clamped(from: start, to: end), in: column)] = rows.count
            }
            start = end + 1
        }
    }

    /// FNV-1a. A hit is confirmed against its row.
    private static func key(_ mark: ByteView, in column: Column) -> UInt64 {
        var hash = 0xcbf2_9ce4_8422_2325 &+ UInt64(column.rawValue) << 32
        for byte in mark.buffer { hash = (hash ^ UInt64(byte)) &* 0x100_0000_01b3 }
        return hash
    }

    private func sdk(at row: Int) -> SDK {
        text.withView { SDK(row: $0.clamped(from: rows[row].lowerBound, to: rows[row].upperBound)) }
    }

    private func sdk(marked mark: String, in column: Column, _ marks: (SDK) -> [String]) -> SDK? {
        guard let row = rowsByMark[mark.withView { Self.key($0, in: column) }] else { return nil }
        let found = sdk(at: row)
        return marks(found).contains(mark) ? found : nil
    }

    package var all: [SDK] { rows.indices.map(sdk(at:)) }
    /// Those that are known by their literals, or state their version in one.
    package var withLiterals: [SDK] { rowsWithLiterals.map(sdk(at:)) }

    package func sdk(named name: String) -> SDK? { sdk(marked: name, in: .name) { [$0.name] } }
    package func sdk(definingClass name: String) -> SDK? { sdk(marked: name, in: .classes, \.classes) }
    package func sdk(withModule name: String) -> SDK? { sdk(marked: name, in: .modules, \.modules) }

    package func sdk(withPurl purl: String) -> SDK? { sdk(marked: purl, in: .purl) { [$0.purl ?? ""] } }

    /// `name` is a pod's as an identifier, with `_` for its punctuation.
    package func sdk(withPod name: String) -> SDK? {
        let hyphenated = name.substituting("__", with: "%2B%2B").substituting("_", with: "-")
        let spellings = [name, hyphenated, name.substituting("_", with: ".")].uniqued()
        let byPurl = spellings.lazy.compactMap { sdk(withPurl: "pkg:cocoapods/" + $0) }.first
        return sdk(withBundle: name) ?? sdk(named: name) ?? sdk(named: hyphenated) ?? byPurl
    }

    /// `name` has no extension.
    package func sdk(withBundle name: String) -> SDK? {
        if let exact = sdk(marked: name, in: .bundles, \.bundles) { return exact }
        let matches = bundlePrefixes.filter { name.utf8.starts(with: text[$0.prefix]) }
        return matches.max { $0.prefix.count < $1.prefix.count }.map { sdk(at: $0.row) }
    }

    /// The SDK that tracks through `host`, and the catalogued domain that covers it.
    package func tracker(serving host: String) -> (sdk: SDK, domain: String)? {
        let labels = host.pieces(separatedBy: ".").suffix(5)
        return labels.indices.dropLast().lazy.compactMap { index in
            let domain = labels[index...].joined(separator: ".")
            return sdk(marked: domain, in: .tracking, \.trackingHosts).map { ($0, domain) }
        }.first
    }
}
