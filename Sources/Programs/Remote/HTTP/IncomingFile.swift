import Bytes
import Container
import Cryptography
import Platform

/// An upload on its way to the disk. What nobody has moved elsewhere is removed with this object.
final class IncomingFile {
    struct Digests {
        let md5: String
        let sha1: String
        let sha256: String
    }

    let path: String
    let sizeLimit: Int
    private(set) var size = 0
    /// As the client gave it. Nil until the file's part begins.
    var name: String?

    private let file: File
    private let md5 = RunningMD5()
    private var sha1 = RunningDigest(.sha1)
    private var sha256 = RunningDigest(.sha256)

    init(at path: String, sizeLimit: Int) throws {
        (self.path, self.sizeLimit) = (path, sizeLimit)
        file = try Self.storing { try File(creating: path) }
    }

    deinit { Disk.remove(path) }

    var tooLarge: Response {
        .failure(413, "The file is larger than this server's --max-upload of \(sizeLimit) bytes.")
    }

    func append(_ bytes: ByteView) throws {
        guard bytes.count <= sizeLimit - size else { throw tooLarge }
        try Self.storing { try file.write(bytes) }
        size += bytes.count
        md5.update(bytes)
        sha1.update(bytes)
        sha256.update(bytes)
    }

    /// Returns once the bytes are on the disk.
    func finish() throws -> Digests {
        try Self.storing(file.synchronize)
        return Digests(md5: md5.finish().hex, sha1: sha1.finish().hex, sha256: sha256.finish().hex)
    }

    /// Looks at signatures only, since parsing is for the workers. A zip may have other bytes before it.
    var mayBeApp: Bool {
        get throws {
            var (head, tail) = (
                [UInt8](repeating: 0, count: min(size, 8)), [UInt8](repeating: 0, count: min(size, 66 << 10))
            )
            let reader = try File(reading: path)
            try head.withUnsafeMutableBytes { try reader.read(into: $0, at: 0) }
            try tail.withUnsafeMutableBytes { try reader.read(into: $0, at: size - $0.count) }
            return head.withView { FileSignature.isZip($0) || FileSignature.isMachO($0) }
                || tail.withView { $0.offset(ofText: "PK\u{5}\u{6}") != nil }
        }
    }

    private static func storing<R>(_ body: () throws -> R) throws -> R {
        do {
            return try body()
        } catch {
            throw Response.failure(507, "The server cannot store the file: \(error).")
        }
    }
}
