import Bytes
import CHTTPServer
import Platform
import Text

/// One request and its answer. libmicrohttpd calls once for the head, once for each piece of the body, and once more.
final class Exchange {
    /// A client that is cut off while it sends never sees the refusal, so this much of a refused body is let pass.
    private static let mostDiscarded = 64 << 20

    private let handler: any RequestHandler
    private let deadlines: Deadlines
    private let connection: OpaquePointer?
    private let socket: Int32
    private let start = (instant: ContinuousClock.now, second: Environment.monotonicSeconds)
    private var request: Request
    private var form: FormReader?
    private var refusal: Response?
    private var bodySize = (received: 0, discarded: 0)
    private var status: Int?

    init(_ connection: OpaquePointer?, method: String, path: String, handler: any RequestHandler, deadlines: Deadlines)
    {
        (self.connection, self.handler, self.deadlines) = (connection, handler, deadlines)
        socket = ipascan_connection_socket(connection)
        var name = [CChar](repeating: 0, count: 128)
        ipascan_peer_name(socket, &name, 128)
        let peer = String(decoding: name.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
        request = Request(method: method, path: path, peer: peer)
        request.headers = Dictionary(values(ipascan_http_headers).map { ($0.asciiLowercased, $1) }) { first, _ in first
        }
        request.cookies = Dictionary(values(ipascan_http_cookies)) { first, _ in first }
        request.fields = Dictionary(values(ipascan_http_query)) { _, last in last }
    }

    func begin() -> MHD_Result {
        deadlines.expect(socket)
        let declaredSize = request.headers["content-length"].map { Int($0) ?? .max }
        do {
            try handler.admit(&request)
            form = try FormReader(
                contentType: request.headers["content-type"] ?? "", declaredSize: declaredSize, file: request.file)
        } catch {
            refuse(error)
            if request.headers["expect"] != nil || declaredSize ?? 0 > Self.mostDiscarded { return answer() }
        }
        return ipascan_http_yes
    }

    func receive(_ data: UnsafePointer<CChar>?, count: Int) -> MHD_Result {
        bodySize.received += count
        deadlines.expect(socket, toMove: bodySize.received, since: start.second)
        if refusal != nil { bodySize.discarded += count }
        do {
            try form?.read(ByteView(UnsafeRawBufferPointer(start: data, count: count)))
        } catch {
            refuse(error)
        }
        return bodySize.discarded > Self.mostDiscarded ? ipascan_http_no : ipascan_http_yes
    }

    func answer() -> MHD_Result {
        deadlines.lift(socket)
        let response = refusal ?? respond()
        request.file = nil
        form = nil
        status = response.status
        deadlines.expect(socket, toMove: response.body.count)
        let reply = response.body.withUnsafeBytes {
            MHD_create_response_from_buffer(
                $0.count, UnsafeMutableRawPointer(mutating: $0.baseAddress), ipascan_http_copy)
        }
        guard let reply else { return ipascan_http_no }
        defer { MHD_destroy_response(reply) }
        for (name, value) in response.headers { MHD_add_response_header(reply, name, value) }
        return MHD_queue_response(connection, UInt32(response.status), reply)
    }

    func end() {
        deadlines.expect(socket)
        handler.log(request, status: status ?? refusal?.status, taking: .now - start.instant)
    }

    private func respond() -> Response {
        do {
            request.fields.merge(try form?.finish() ?? [:]) { _, posted in posted }
            return try handler.respond(to: request)
        } catch {
            return Response(for: error)
        }
    }

    private func refuse(_ error: any Error) {
        refusal = Response(for: error)
        (form, request.file) = (nil, nil)
    }

    private func values(_ kind: MHD_ValueKind) -> [(String, String)] {
        var pairs: [(String, String)] = []
        withUnsafeMutablePointer(to: &pairs) { pairs in
            _ = MHD_get_connection_values(
                connection, kind,
                { context, _, name, value in
                    let pair = (name.map { String(cString: $0) } ?? "", value.map { String(cString: $0) } ?? "")
                    context?.assumingMemoryBound(to: [(String, String)].self).pointee.append(pair)
                    return ipascan_http_yes
                }, pairs)
        }
        return pairs
    }
}
