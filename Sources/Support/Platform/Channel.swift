import Bytes
import CPlatform

#if canImport(Darwin)
    import Darwin
#else
    import Glibc
#endif

/// One end of a two-way link between processes, which carries whole messages.
package struct Channel: Sendable {
    private static let longestMessage = 1 << 32

    package let file: File

    package init(_ file: File) { self.file = file }

    package static func pair() throws -> (Channel, Channel) {
        #if canImport(Darwin)
            let kind = SOCK_STREAM
        #else
            let kind = Int32(SOCK_STREAM.rawValue)
        #endif
        return try File.descriptorLock.update { _ in
            var ends: [Int32] = [-1, -1]
            guard socketpair(AF_UNIX, kind, 0, &ends) == 0 else { throw ReadError.lastSystemError }
            return (Channel(File(keepingFromChildren: ends[0])), Channel(File(keepingFromChildren: ends[1])))
        }
    }

    package func send(_ message: String) throws {
        try (withUnsafeBytes(of: message.utf8.count, Array.init) + message.utf8).withView(file.write)
    }

    /// Nil once the other end is closed. While nothing arrives, `onSilence` is called now and then, and may throw.
    package func receive(onSilence: () throws -> Void = {}) throws -> [UInt8]? {
        guard let length = try read(8, onSilence)?.withView({ $0.peek(Int.self, at: 0) }),
            (0...Self.longestMessage).contains(length)
        else { return nil }
        return try read(length, onSilence)
    }

    private func read(_ count: Int, _ onSilence: () throws -> Void) throws -> [UInt8]? {
        var bytes = [UInt8](repeating: 0, count: count)
        var done = 0
        while done < count {
            guard file.wait(for: POLLIN, milliseconds: 50) else {
                try onSilence()
                continue
            }
            let received = bytes.withUnsafeMutableBytes {
                recv(file.descriptor, $0.baseAddress?.advanced(by: done), count - done, 0)
            }
            guard received > 0 else { return nil }
            done += received
        }
        return bytes
    }
}

extension File {
    /// Held while a child is started, and while a new descriptor could still be inherited.
    static let descriptorLock = Monitor(())

    convenience init(keepingFromChildren descriptor: Int32) {
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        self.init(descriptor: descriptor)
    }

    func waitForHangUp() {
        #if canImport(Darwin)
            let events = POLLHUP
        #else
            let events: Int32 = 0
        #endif
        while !wait(for: events, milliseconds: -1) {}
    }

    fileprivate func wait(for events: Int32, milliseconds: Int32) -> Bool {
        var request = pollfd(fd: descriptor, events: Int16(events), revents: 0)
        return poll(&request, 1, milliseconds) > 0
    }
}
