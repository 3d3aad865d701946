import Bytes
import Platform
import Text

/// The files of one app, whatever they came in.
package struct AppTree: Sendable {
    package enum Packaging: Sendable {
        case bundle
        /// Signed again when it is exported.
        case xcodeArchive
        case bareBinary
    }

    /// The name of the input, without its folder.
    package let inputName: String
    /// The input's own bytes; nil for a folder.
    package let input: ByteSource?
    /// Such as "Shop.app"; empty when the bundle came without its folder.
    package var bundleName = ""
    package var packaging = Packaging.bundle
    /// With paths relative to the app, ordered by path.
    package var files: [FileEntry] = []
    /// On-demand resources beside the app, which users download later. Their paths begin with `../OnDemandResources`.
    package var assetPacks: [FileEntry] = []
    /// The archive's other entries, such as `SwiftSupport`. They are only checked for damage.
    package var siblings: [FileEntry] = []
    /// The DWARF files of the dSYMs beside the app, as in an Xcode archive.
    package var debugSymbols: [FileEntry] = []
    package var limitations: [Limitation] = []

    /// Opens a file, a folder, or standard input for "-".
    package init(opening path: String, limits: Limits) throws {
        let file = path == "-" ? File.standardInput : try File(reading: path)
        let status = try file.status
        let named = ["", ".", ".."].contains(path.fileName) ? Environment.absolutePath(path) ?? path : path
        let name = named.fileName.precomposed
        switch status.kind {
        case .folder:
            self.init(inputName: name, input: nil)
            var opener = Opener(limits: limits, inputSize: nil)
            try opener.find(in: Listing(folder: Folder(path), limits: limits), named: name, for: &self)
        case .file:
            try self.init(.file(file, count: status.size), named: name, limits: limits)
        default:
            guard !file.isTerminal else { throw ReadError(.notAnApp, "it is a terminal; pipe an app into it") }
            try self.init(ByteSource(limits: limits, spooling: file.forEachChunk), named: name, limits: limits)
        }
    }

    package init(_ source: ByteSource, named name: String, limits: Limits) throws {
        self.init(inputName: name, input: source)
        var opener = Opener(limits: limits, inputSize: source.count)
        try opener.open(source, named: name, for: &self)
    }

    /// One file of any kind, as if it were a bare binary. Nil for a folder or a stream.
    package init?(loneFile path: String) throws {
        guard let status = FileStatus(of: path), status.kind == .file else { return nil }
        let source = ByteSource.file(try File(reading: path), count: status.size)
        self.init(inputName: path.fileName, input: source)
        packaging = .bareBinary
        files = [FileEntry(path: path.fileName, size: status.size, storage: .whole(source))]
    }

    private init(inputName: String, input: ByteSource?) {
        self.inputName = inputName
        self.input = input
    }

    package func file(at path: String) -> FileEntry? { files.last { $0.path == path } }
}
