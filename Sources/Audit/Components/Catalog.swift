import Bytes
import Text

/// A row of `catalog.tsv`, whose head explains the columns.
package struct SDK: Sendable, Equatable {
    package let name: String
    package let category: String
    package let purl: String?
    package let repository: String?
    package let needsPrivacyManifest: Bool
    package let bundles: [String]
    package let classes: [String]
    package let prefixes: [String]
    package let modules: [String]
    package let hosts: [String]
    package let trackingHosts: [String]
    package let versionMarker: String?

    fileprivate init(row: ByteView) {
        let cells = row.string.pieces(separatedBy: "\t")
        func cell(_ index: Int) -> String? { index < cells.count && cells[index] != "-" ? cells[index] : nil }
        func list(_ index: Int) -> [String] { cell(index)?.pieces(separatedBy: " ") ?? [] }
        (name, category, purl, repository) = (cell(0) ?? "", cell(1) ?? "", cell(2), cell(3))
        needsPrivacyManifest = cell(4) != nil
        (bundles, classes, prefixes, modules) = (list(5), list(6), list(7), list(8))
        (hosts, trackingHosts, versionMarker) = (list(9), list(10), cell(11)?.substituting("~", with: " "))
    }
}

/// The SDKs that can be recognised. Every scan consults it, so only an index is built, and a row is read on a hit.
package struct Catalog: Sendable {
    private enum Column: Int {
        case name = 0
        case bundles = 5
        case classes = 6
        case modules = 8
        case tracking = 10
        case version = 11
    }

    package static let shared = Catalog()

    private let text = PackageResources.catalog_tsv
    private var rows: [Range<Int>] = []
    private var rowsByMark = [UInt64: Int](minimumCapacity: 2500)
    private var bundlePrefixes: [(prefix: Range<Int>, row: Int)] = []
    private var rowsWithMarker: [Int] = []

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
        guard column != .version else { return rowsWithMarker.append(rows.count) }
        let line = text.clamped(from: 0, to: cell.upperBound)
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
    package var withVersionMarker: [SDK] { rowsWithMarker.map(sdk(at:)) }

    package func sdk(named name: String) -> SDK? { sdk(marked: name, in: .name) { [$0.name] } }
    package func sdk(definingClass name: String) -> SDK? { sdk(marked: name, in: .classes, \.classes) }
    package func sdk(withModule name: String) -> SDK? { sdk(marked: name, in: .modules, \.modules) }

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
