import Bytes
import CPlatform
import Text

// What a store needs so that its files outlive a crash.
extension File {
    package convenience init(creating path: String) throws {
        try self.init(path, in: AT_FDCWD, flags: O_WRONLY | O_CREAT | O_EXCL)
    }

    /// Nil if another process holds the lock. It is held as long as the result lives.
    package static func exclusiveLock(at path: String) throws -> File? {
        let file = try File(path, in: AT_FDCWD, flags: O_RDWR | O_CREAT)
        if lockf(file.descriptor, F_TLOCK, 0) == 0 { return file }
        guard [EACCES, EAGAIN].contains(ipascan_errno()) else { throw ReadError.lastSystemError }
        return nil
    }

    /// Returns once the contents are on the disk.
    package func synchronize() throws {
        guard ipascan_synchronize(descriptor) == 0 else { throw ReadError.lastSystemError }
    }

    /// Returns once the new name is on the disk.
    package static func moveDurably(from source: String, to destination: String) throws {
        guard rename(source, destination) == 0 else { throw ReadError.lastSystemError }
        try File(reading: destination.parentPath).synchronize()
    }
}
