import Bytes
import Platform

/// A file that holds some room on the disk. Deleting a row is a write too, so a full disk could never be freed.
struct Reserve: Sendable {
    private static let size = 256 << 10

    let path: String

    /// Gives the room to `body`, and then takes as much of it as there is.
    func lend<R>(_ body: () throws -> R) rethrows -> R {
        Disk.remove(path)
        defer { try? fill() }
        return try body()
    }

    /// With random bytes, since a file system may store zeros in no room.
    private func fill() throws {
        let words = (0..<Self.size / 8).map { _ in UInt64.random(in: 0 ... .max) }
        try words.withUnsafeBytes { try File(creating: path).write(ByteView($0)) }
    }
}
