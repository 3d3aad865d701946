import Platform
import Renderers
import Text

struct Route: Sendable {
    enum Kind {
        /// Needs no key.
        case open
        /// Shows the sign-in page in its place.
        case page
        case api
        /// Takes a file.
        case upload
    }

    let method: String
    let path: String
    let kind: Kind
    let respond: @Sendable (Request) throws -> Response

    static func get(_ path: String, _ kind: Kind = .api, _ respond: @escaping @Sendable (Request) throws -> Response)
        -> Route
    {
        Route(method: "GET", path: path, kind: kind, respond: respond)
    }

    static func post(_ path: String, _ kind: Kind = .api, _ respond: @escaping @Sendable (Request) throws -> Response)
        -> Route
    {
        Route(method: "POST", path: path, kind: kind, respond: respond)
    }
}

/// Finds a request's route, and lets nobody without the key reach one that needs it.
struct Router: RequestHandler {
    let routes: [Route]
    let access: Access
    let store: Store
    let uploadLimit: Int

    func admit(_ request: Request) throws -> IncomingFile? {
        let route = try route(for: request)
        return route.kind == .upload ? try IncomingFile(at: store.scratchPath(), sizeLimit: uploadLimit) : nil
    }

    func respond(to request: Request) throws -> Response { try route(for: request).respond(request) }

    func log(_ request: Request, from peer: String, status: Int?, taking duration: Duration) {
        let target = access.hidingKey(in: request.method + " " + request.path).shortened(to: 200).inert
        let hash = request["hash"].flatMap { $0.isScanHash ? " " + access.hidingKey(in: $0) : nil } ?? ""
        let outcome = "\(status.map(String.init) ?? "dropped") \(Int(duration / .milliseconds(1)))ms"
        try? File.standardError.write("\(Service.now) \(peer) \(target) \(outcome)\(hash)\n")
    }

    private func route(for request: Request) throws -> Route {
        let route = routes.first { $0.path == request.path }
        do {
            if route?.kind != .open { try access.require(for: request) }
        } catch {
            throw route?.kind == .page ? Pages.signIn(status: request.path == "/" ? 200 : 401) : error
        }
        guard let route else { throw Response.failure(404, "There is no such route; see /openapi.json.") }
        guard route.method == (request.method == "HEAD" ? "GET" : request.method) else {
            throw Response(status: 405).with("Allow", route.method)
        }
        return route
    }
}
