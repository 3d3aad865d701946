import Bytes
import Platform
import Text

/// A file or symbolic link, whether it is in an archive or a folder.
package struct FileEntry: Sendable {
    enum Storage: Sendable {
        case zip(ZipArchive, index: Int)
        case folder(Folder, route: [Folder.Name])
        case whole(ByteSource)
    }

    /// With `/` between components, in Unicode NFC.
    package var path: String
    package let size: Int
    package var isLink = false
    /// The name was not Unicode, so `path` is a guess.
    package var hasLegacyName = false
    let storage: Storage

    package var isInDebugSymbolBundle: Bool { path.parentPath.ends(with: "Contents/Resources/DWARF") }

    package var isArchived: Bool {
        if case .zip = storage { return true }
        return false
    }
}

/// Something that was not read, and why.
package struct Limitation: Sendable, Hashable {
    package let path: String
    package let reason: String
    /// The audit cannot count as complete.
    package let isFatal: Bool

    package init(_ path: String, _ reason: String, isFatal: Bool = false) {
        self.path = path
        self.reason = reason
        self.isFatal = isFatal
    }
}

/// The entries of one archive or folder, before the app among them is known.
struct Listing {
    /// Far beyond what iOS can install; it keeps work on paths linear.
    static let deepestPath = 100

    var entries: [FileEntry] = []
    var limitations: [Limitation] = []
}
