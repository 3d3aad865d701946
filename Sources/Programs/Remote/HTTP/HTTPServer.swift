import Bytes
import CHTTPServer
import Platform
import Text

/// libmicrohttpd with a thread for each connection, so that a handler may block.
final class HTTPServer: Sendable {
    /// Both in PEM.
    struct Identity {
        let certificate: String
        let key: String
    }

    let port: Int
    private let listener: Int32
    private let handler: any RequestHandler
    private let timeout: Int
    private let deadlines: Deadlines
    private let openRequests = Monitor(0)
    private let daemon = Monitor<OpaquePointer?>(nil)

    /// Port 0 takes a free one.
    init(host: String, port: Int, timeout seconds: Int, handler: any RequestHandler) throws {
        var problem: UnsafePointer<CChar>?
        listener = ipascan_listen(host, String(port), &problem)
        guard listener >= 0 else {
            let cause = problem.map { String(cString: $0).asciiLowercased } ?? ""
            throw ReadError(.system, "cannot listen on \(host) port \(port): \(cause)")
        }
        self.port = Int(ipascan_local_port(listener))
        (self.handler, timeout, deadlines) = (handler, seconds, Deadlines(patience: seconds))
    }

    var isIdle: Bool { openRequests.update { $0 == 0 } }

    /// To be called about once a second.
    func dropSlowClients() { deadlines.enforce() }

    /// To be called about once a second.
    func returnFreeMemory() { ipascan_return_free_memory() }

    /// Serves until the process ends. False if it cannot, as when the certificate does not fit its key.
    func start(connectionLimit: Int, identity: Identity?) -> Bool {
        let started = ipascan_start_daemon(
            listener, UInt32(connectionLimit), UInt32(timeout), identity.flatMap { strdup($0.certificate) },
            identity.flatMap { strdup($0.key) }, Unmanaged.passRetained(self).toOpaque(),
            { context, connection, _, event in
                let (deadlines, socket) = (HTTPServer.at(context)?.deadlines, ipascan_connection_socket(connection))
                if event == ipascan_http_connected { deadlines?.expect(socket) } else { deadlines?.lift(socket) }
            },
            { context, connection, path, method, _, data, count, slot in
                guard let server = HTTPServer.at(context), let path, let method, let count, let slot else {
                    return ipascan_http_no
                }
                guard let known = slot.pointee else {
                    let exchange = Exchange(
                        connection, method: String(cString: method), path: String(cString: path),
                        handler: server.handler, deadlines: server.deadlines)
                    slot.pointee = Unmanaged.passRetained(exchange).toOpaque()
                    server.openRequests.update { $0 += 1 }
                    return exchange.begin()
                }
                let exchange = Unmanaged<Exchange>.fromOpaque(known).takeUnretainedValue()
                defer { count.pointee = 0 }
                return count.pointee == 0 ? exchange.answer() : exchange.receive(data, count: count.pointee)
            },
            { context, _, slot, _ in
                guard let known = slot?.pointee else { return }
                slot?.pointee = nil
                Unmanaged<Exchange>.fromOpaque(known).takeRetainedValue().end()
                HTTPServer.at(context)?.openRequests.update { $0 -= 1 }
            })
        daemon.update { $0 = started }
        return started != nil
    }

    func stopAccepting() {
        daemon.update { _ = MHD_quiesce_daemon($0) }
        ipascan_hang_up(listener)
    }

    private static func at(_ context: UnsafeMutableRawPointer?) -> HTTPServer? {
        context.map { Unmanaged<HTTPServer>.fromOpaque($0).takeUnretainedValue() }
    }
}
