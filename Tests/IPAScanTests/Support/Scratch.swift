import Foundation
import Text

/// A temporary folder that lasts as long as this object.
final class Scratch: Sendable {
    let path = NSTemporaryDirectory() + "ipascan-test-" + UUID().uuidString

    init() throws { try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true) }

    deinit { try? FileManager.default.removeItem(atPath: path) }

    subscript(name: String) -> String { path.appending(path: name) }

    /// Returns the file's path.
    @discardableResult func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
        try FileManager.default.createDirectory(atPath: self[name].parentPath, withIntermediateDirectories: true)
        try Data(bytes).write(to: URL(fileURLWithPath: self[name]))
        return self[name]
    }

    @discardableResult func write(_ name: String, text: String) throws -> String { try write(name, text.utf8) }
}
