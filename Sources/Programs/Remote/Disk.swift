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

    /// Changes when a file does, or any file below a folder, without reading them.
    static func stamp(of name: String) -> String {
        let path = Environment.absolutePath(name) ?? name
        let below =
            FileStatus(of: path)?.kind == .folder ? try? FileManager.default.subpathsOfDirectory(atPath: path) : nil
        let lines = ([path] + (below ?? []).sorted().map(path.appending(path:))).map { file in
            let attributes = try? FileManager.default.attributesOfItem(atPath: Environment.absolutePath(file) ?? file)
            let time = (attributes?[.modificationDate] as? Date)?.timeIntervalSinceReferenceDate
            return "\(file) \(FileStatus(of: file)?.size ?? -1) \(time ?? 0)"
        }
        return lines.joined(separator: "\n").sha256
    }

    static func text(at path: String) throws -> String {
        String(decoding: try File(reading: path).readToEnd().withView(\.decodedText), as: UTF8.self)
    }
}
