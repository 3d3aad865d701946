import Bytes
import Container
import Cryptography
import Platform
import Text

/// An input as one file that can be read again for a retry. A folder is zipped, and a pipe is spooled.
struct Parcel {
    let name: String
    let file: File
    let size: Int

    init(input path: String) throws {
        let source = path == "-" ? File.standardInput : try File(reading: path)
        let named = ["", ".", ".."].contains(path.fileName) ? Environment.absolutePath(path) ?? path : path
        name = named.fileName.precomposed
        switch try source.status.kind {
        case .file: file = source
        case .folder: file = try Self.zip(path, named: name)
        default:
            guard !source.isTerminal else { throw ReadError(.notAnApp, "it is a terminal; pipe an app into it") }
            file = try File.unlinked()
            try source.forEachChunk(file.write)
        }
        size = try file.status.size
    }

    /// Why the server will have refused it as no app.
    var diagnosis: String {
        var head = [UInt8](repeating: 0, count: min(size, 4096))
        try? head.withUnsafeMutableBytes { try file.read(into: $0, at: 0) }
        return "not an iOS app: " + head.withView(FileSignature.diagnose)
    }

    private static func zip(_ folder: String, named name: String) throws -> File {
        let path = (Environment["TMPDIR"] ?? "/tmp") + "/ipascan-\(Password.randomText().prefix(16)).zip"
        defer { Disk.remove(path) }
        try Service.withPrivateFiles { try Folder.pack(folder, named: name, into: path, limits: Limits()) }
        return try File(reading: path)
    }
}
