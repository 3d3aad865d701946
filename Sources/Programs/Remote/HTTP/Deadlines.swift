import CHTTPServer
import Platform

/// Ends connections that are too slow. An idle timeout alone would let a client stay for ever at a byte a second.
final class Deadlines: Sendable {
    private static let slowestBytesPerSecond = 8 << 10

    private let patience: Int
    /// By socket.
    private let deadlines = Monitor([Int32: Int]())

    init(patience seconds: Int) { patience = seconds }

    /// Gives the client time to move that many bytes, counted from `start`.
    func expect(_ socket: Int32, toMove byteCount: Int = 0, since start: Int = Environment.monotonicSeconds) {
        deadlines.update { $0[socket] = start + patience + byteCount / Self.slowestBytesPerSecond }
    }

    /// While the server is the one at work, and before the socket is closed.
    func lift(_ socket: Int32) { deadlines.update { $0[socket] = nil } }

    func enforce() {
        let now = Environment.monotonicSeconds
        deadlines.update { deadlines in
            for (socket, deadline) in deadlines where deadline < now { ipascan_hang_up(socket) }
        }
    }
}
