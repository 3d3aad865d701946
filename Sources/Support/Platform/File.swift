import Bytes
import CPlatform
import Text

/// An open file descriptor. Reads go by offset, so threads can share it.
package final class File: Sendable {
    package static let standardInput = File(descriptor: STDIN_FILENO, isOwned: false)
    package static let standardOutput = File(descriptor: STDOUT_FILENO, isOwned: false)
    package static let standardError = File(descriptor: STDERR_FILENO, isOwned: false)

    /// Darwin refuses to read or write 2 GiB or more in one call.
    private static let longestTransfer = 1 << 30

    let descriptor: Int32
    private let isOwned: Bool

    init(descriptor: Int32, isOwned: Bool = true) {
        self.descriptor = descriptor
        self.isOwned = isOwned
    }

    convenience init(_ name: UnsafePointer<CChar>, in folder: Int32, flags: Int32, mode: mode_t = 0o666) throws {
        let descriptor = ipascan_open(folder, name, flags, mode)
        guard descriptor >= 0 else { throw ReadError.lastSystemError }
        self.init(descriptor: descriptor)
    }

    package convenience init(reading path: String) throws { try self.init(path, in: AT_FDCWD, flags: O_RDONLY) }

    deinit {
        if isOwned { close(descriptor) }
    }

    /// A scratch file that has no name, and so vanishes with the process.
    package static func unlinked() throws -> File {
        let folder = Environment["TMPDIR"] ?? "/tmp"
        var template = Array((folder + "/ipascan.XXXXXX").utf8CString)
        return try descriptorLock.update { _ in
            let descriptor = mkstemp(&template)
            guard descriptor >= 0 else {
                throw ReadError(.system, "no scratch file can be made in \(folder): \(ReadError.lastSystemError)")
            }
            unlink(template)
            return File(keepingFromChildren: descriptor)
        }
    }

    package var status: FileStatus {
        get throws {
            var status = stat()
            guard fstat(descriptor, &status) == 0 else { throw ReadError.lastSystemError }
            return FileStatus(status)
        }
    }

    package var isTerminal: Bool { isatty(descriptor) == 1 }
    package var terminalColumns: Int { Int(ipascan_terminal_columns(descriptor)) }

    /// Fills all of `buffer`.
    package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws {
        var done = 0
        while let base = buffer.baseAddress, done < buffer.count {
            let wanted = min(buffer.count - done, Self.longestTransfer)
            let count = try retrying { pread(descriptor, base + done, wanted, off_t(offset + done)) }
            guard count > 0 else { throw ReadError(.truncated, "the file became shorter while it was being read") }
            done += count
        }
    }

    /// Reads from the current position to the end, which also works on a pipe.
    package func forEachChunk(_ body: (ByteView) throws -> Void) throws {
        var chunk = [UInt8](repeating: 0, count: 1 << 16)
        while true {
            let count = try retrying { CPlatform.read(descriptor, &chunk, chunk.count) }
            if count == 0 { return }
            try chunk.withView { try body($0.clamped(from: 0, to: count)) }
        }
    }

    package func readToEnd() throws -> [UInt8] {
        var contents: [UInt8] = []
        try forEachChunk { contents += $0.buffer }
        return contents
    }

    package func write(_ bytes: ByteView) throws {
        var done = 0
        while let base = bytes.buffer.baseAddress, done < bytes.count {
            let count = min(bytes.count - done, Self.longestTransfer)
            done += try retrying { CPlatform.write(descriptor, base + done, count) }
        }
    }

    package func write(_ text: String) throws { try text.withView(write) }

    private func retrying(_ call: () -> Int) throws -> Int {
        while true {
            let result = call()
            if result >= 0 { return result }
            if ipascan_errno() != EINTR { throw ReadError.lastSystemError }
        }
    }
}

package struct FileStatus: Sendable {
    package enum Kind: Sendable {
        case file
        case folder
        case link
        case special
    }

    package let kind: Kind
    package let size: Int

    init(_ status: stat) {
        size = Int(status.st_size)
        switch Int(status.st_mode) & Int(S_IFMT) {
        case Int(S_IFREG): kind = .file
        case Int(S_IFDIR): kind = .folder
        case Int(S_IFLNK): kind = .link
        default: kind = .special
        }
    }

    package init?(of path: String, followingLinks: Bool = true) {
        var status = stat()
        guard fstatat(AT_FDCWD, path, &status, followingLinks ? 0 : AT_SYMLINK_NOFOLLOW) == 0 else { return nil }
        self.init(status)
    }
}

extension ReadError {
    static var lastSystemError: ReadError { ReadError(systemCode: ipascan_errno()) }

    init(systemCode: Int32) {
        let message = String(cString: strerror(systemCode))
        self.init(.system, message.prefix(1).lowercased() + message.dropFirst())
    }

    package var isBrokenPipe: Bool { reason.asciiLowercased == String(cString: strerror(EPIPE)).asciiLowercased }
}
