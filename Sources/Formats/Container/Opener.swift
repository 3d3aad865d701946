import Bytes
import Documents
import Text

/// Works inwards from an input, through any archives around it, to the app.
struct Opener {
    /// Any archive may unpack to this much, however small it is.
    private static let freeExpansion = 256 << 20

    let limits: Limits
    let inputSize: Int?
    private var depth = 0
    private var unpackedSize = 0

    init(limits: Limits, inputSize: Int?) {
        self.limits = limits
        self.inputSize = inputSize
    }

    mutating func open(_ source: ByteSource, named name: String, for tree: inout AppTree) throws {
        let head = try source.bytes(at: 0, upTo: 4096)
        if head.withView(FileSignature.isMachO) {
            tree.packaging = .bareBinary
            tree.files = [FileEntry(path: name, size: source.count, storage: .whole(source))]
            return
        }
        depth += 1
        try limits.require(depth, within: .archiveDepth, "the nesting of archives")
        if let directory = try ZipDirectory(locatingIn: source, limits: limits) {
            return try find(in: listing(of: source, directory), named: "", for: &tree)
        }
        guard head.withView(FileSignature.isZip) else {
            throw ReadError(.notAnApp, "not an iOS app: " + head.withView(FileSignature.diagnose))
        }
        let reason = "the archive is cut off or its directory is damaged; download it again"
        tree.limitations.append(Limitation(".", reason, isFatal: true))
        do {
            try find(in: listing(of: source, ZipDirectory(salvaging: source, limits: limits)), named: "", for: &tree)
        } catch let error as ReadError where error.code != .limitExceeded {
            throw ReadError(.truncated, reason)
        }
    }

    private mutating func listing(of source: ByteSource, _ directory: ZipDirectory) throws -> Listing {
        let listing = try ZipArchive(source, directory: directory).listing()
        for entry in listing.entries where (try? entry.requireReadable()) != nil {
            unpackedSize += min(entry.size, limits[.unpackedSize] + 1)
            try limits.require(unpackedSize, within: .unpackedSize, "the unpacked size")
        }
        let packedSize = inputSize ?? source.count
        if unpackedSize > Self.freeExpansion, unpackedSize / limits[.expansion] > packedSize {
            throw limits.exceeded(.expansion, by: "unpacking \(packedSize.byteSize) to \(unpackedSize.byteSize)")
        }
        return listing
    }

    /// `name` is that of the folder which was listed; an archive has none.
    mutating func find(in listing: Listing, named name: String, for tree: inout AppTree) throws {
        let isBundle = ["app", "appex", "framework"].contains(name.fileExtension)
        let isWholeApp = isBundle && !listing.entries.contains { AppLocation.wrapsApp($0.path.pathComponents[...]) }
        let candidates =
            isWholeApp ? [""] : AppLocation.candidates(in: listing.entries, namesExecutable: namesExecutable)
        let installed = candidates.filter(AppLocation.isInPayload)
        let roots = installed.isEmpty ? candidates : installed
        if installed.isEmpty, roots != [""] {
            let inner = innerInputs(of: listing, outside: roots)
            try refuseSeveral(roots + inner.map(\.path))
            if let entry = inner.first {
                for other in listing.entries where other.path != entry.path { setAside(other, for: &tree) }
                tree.limitations += listing.limitations
                return try open(inner: entry, for: &tree)
            }
        }
        try refuseSeveral(roots)
        guard let root = roots.first else {
            throw ReadError(.notAnApp, "not an iOS app: " + AppLocation.diagnoseAbsence(in: listing.entries))
        }
        for other in candidates + ipas(in: listing, outside: candidates).map(\.path) where other != root {
            tree.limitations.append(Limitation(other, "this other app lies outside the payload and was not audited"))
        }
        adopt(root, of: listing, for: &tree)
        let folder = root.isEmpty ? name : root.fileName
        tree.bundleName = folder == ".." ? "" : folder
    }

    private mutating func open(inner entry: FileEntry, for tree: inout AppTree) throws {
        do {
            try open(entry.plainSource(limits: limits), named: entry.path.fileName, for: &tree)
        } catch let error as ReadError {
            throw ReadError(error.code, "\(entry.path): \(error.reason)")
        }
    }

    private func adopt(_ root: String, of listing: Listing, for tree: inout AppTree) {
        for var entry in listing.entries {
            if let path = entry.path.relative(to: root), !(AppLocation.isJunk(path) && path.fileName.begins(with: "._"))
            {
                entry.path = path
                tree.files.append(entry)
            } else {
                setAside(entry, for: &tree)
            }
        }
        tree.files.sort { $0.path < $1.path }
        tree.limitations += listing.limitations.map { limitation in
            let path = limitation.path.relative(to: root)
            return Limitation(path ?? limitation.path, limitation.reason, isFatal: limitation.isFatal)
        }
        if AppLocation.isInXcodeArchive(root) { tree.packaging = .xcodeArchive }
    }

    private func setAside(_ entry: FileEntry, for tree: inout AppTree) {
        var entry = entry
        if entry.isInDebugSymbolBundle, isContent(entry) { tree.debugSymbols.append(entry) }
        if let path = AppLocation.pathInAssetPack(entry.path) {
            entry.path = path
            tree.assetPacks.append(entry)
        } else if entry.isArchived {
            tree.siblings.append(entry)
        }
    }

    private func isContent(_ entry: FileEntry) -> Bool {
        !entry.isLink && !AppLocation.isJunk(entry.path) && !entry.path.fileName.begins(with: "._")
    }

    private func ipas(in listing: Listing, outside roots: [String]) -> [FileEntry] {
        let roots = Set(roots)
        return listing.entries.filter {
            $0.path.fileExtension == "ipa" && isContent($0) && !$0.path.lineage.contains(where: roots.contains)
        }
    }

    /// The IPAs inside a wrapper. Failing those and any app, its zips; failing those, a lone binary.
    private func innerInputs(of listing: Listing, outside roots: [String]) -> [FileEntry] {
        let named = ipas(in: listing, outside: roots)
        guard named.isEmpty, roots.isEmpty else { return named }
        let files = listing.entries.filter { isContent($0) && !$0.path.includes(".dSYM") }
        guard files.count <= 64, !files.contains(where: { $0.path.fileName == "AndroidManifest.xml" }) else {
            return []
        }
        for test in [FileSignature.isZip, FileSignature.isMachO] {
            let found = files.filter { (try? $0.head().withView(test)) == true }
            if !found.isEmpty { return found }
        }
        return []
    }

    private func refuseSeveral(_ apps: [String]) throws {
        guard apps.count > 1 else { return }
        let names = apps.sorted().prefix(5).joined(separator: ", ") + (apps.count > 5 ? ", …" : "")
        throw ReadError(.ambiguous, "it holds \(apps.count) apps (\(names)); unpack it and scan them one by one")
    }

    private func namesExecutable(_ entry: FileEntry) -> Bool {
        guard entry.size <= 1 << 20 else { return false }
        let info = try? EntryReader(limits: limits).withContents(of: entry) {
            try PlistValue(parsing: $0, limits: limits)
        }
        return info?["CFBundleExecutable"] != nil
    }
}
