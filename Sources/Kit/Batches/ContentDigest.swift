import Bytes
import Cryptography
import Platform
import Text

enum ContentDigest {
    static func ofFile(_ path: String) throws -> String {
        var digest = RunningDigest(.sha256)
        try File(reading: path).forEachChunk { digest.update($0) }
        return digest.finish().hex
    }

    /// Of a file, or of the paths and contents of all files below a folder. Only links to files can be followed.
    static func of(_ path: String, followingLinks: Bool = false) throws -> String {
        guard FileStatus(of: path)?.kind == .folder else { return try ofFile(path) }
        var digest = RunningDigest(.sha256)
        try add(Folder(path), linksFrom: followingLinks ? path : nil, depth: 0, to: &digest)
        return digest.finish().hex
    }

    private static func add(_ folder: Folder, linksFrom base: String?, depth: Int, to digest: inout RunningDigest)
        throws
    {
        guard depth < 200 else { throw ReadError(.limitExceeded, "the folder is nested too deeply") }
        for (name, status) in try folder.children() {
            let size = status.kind == .folder ? 0 : status.size
            (name.bytes + "\0\(depth) \(status.kind) \(size)\0".utf8).withView { digest.update($0) }
            let path = base?.appending(path: name.text)
            switch status.kind {
            case .folder: try add(folder.folder(name), linksFrom: path, depth: depth + 1, to: &digest)
            case .file: try folder.open(name).forEachChunk { digest.update($0) }
            case .link:
                try folder.linkTarget(name).withView { digest.update($0) }
                if let path, FileStatus(of: path)?.kind == .file { try ofFile(path).withView { digest.update($0) } }
            case .special: break
            }
        }
    }
}
