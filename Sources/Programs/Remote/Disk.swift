import Bytes
import Platform
import Text

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

enum Disk {
    /// Removes a file, or a folder with all in it, if there is one.
    static func remove(_ path: String) { try? FileManager.default.removeItem(atPath: path) }

    static func text(at path: String) throws -> String {
        String(decoding: try File(reading: path).readToEnd().withView(\.decodedText), as: UTF8.self)
    }
}
