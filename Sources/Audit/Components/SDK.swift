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
    package let strings: [String]
    private let versionCell: [String]
    private let records: String?
    /// Vendor and product.
    package let cpeName: String?

    init(row: ByteView) {
        let cells = row.string.pieces(separatedBy: "\t")
        func cell(_ index: Int) -> String? { index < cells.count && cells[index] != "-" ? cells[index] : nil }
        func list(_ index: Int) -> [String] { cell(index)?.pieces(separatedBy: " ") ?? [] }
        name = cell(0) ?? ""
        category = cell(1) ?? ""
        purl = cell(2)
        repository = cell(3)
        needsPrivacyManifest = cell(4) != nil
        bundles = list(5)
        classes = list(6)
        prefixes = list(7)
        modules = list(8)
        hosts = list(9)
        trackingHosts = list(10)
        versionCell = list(11).map { $0.substituting("~", with: " ") }
        strings = list(12).map { $0.substituting("~", with: " ") }
        records = cell(13)
        cpeName = cell(14)
    }

    package var versionPatterns: [VersionPattern] { versionCell.compactMap(VersionPattern.init) }

    package func hasVersionInInfoPlist(madeByCocoaPods: Bool) -> Bool {
        !versionCell.contains("!") && (madeByCocoaPods || !versionCell.contains("?"))
    }

    /// With those that prove nothing alone.
    package var ownedModules: [String] { modules.map { $0.removing(prefix: "?") ?? $0 } }

    /// The address under which Swift Package Manager and OSV's SwiftURL records know it.
    package var swiftPackage: String? { records == "swift" ? repository : nil }

    /// Where its source is developed, which for a C library in a pod is not where it is packaged.
    package var upstream: String? { isRepackaged ? records : repository }
    var isRepackaged: Bool { records?.includes("/") == true }
}
