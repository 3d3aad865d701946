import Bytes
import CPlatform

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension Folder {
    /// Gives `body` the path of a new folder that only this user can open, and removes it afterwards.
    package static func withScratch<R>(_ body: (String) throws -> R) throws -> R {
        let parent = Environment["TMPDIR"] ?? "/tmp"
        var template = Array((parent + "/ipascan.XXXXXX").utf8CString)
        let made = template.withUnsafeMutableBufferPointer { buffer in
            buffer.baseAddress.flatMap { mkdtemp($0) }.map { String(cString: $0) }
        }
        guard let path = made.flatMap(Environment.absolutePath) else {
            throw ReadError(.system, "no scratch folder can be made in \(parent): \(ReadError.lastSystemError)")
        }
        defer { try? FileManager.default.removeItem(atPath: path) }
        return try body(path)
    }
}
