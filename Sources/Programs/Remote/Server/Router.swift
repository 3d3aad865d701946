import Platform
import Renderers
import Scanning
import Text

struct Route: Sendable {
    enum Kind {
        case api
        /// A stranger gets the sign-in page in its place.
        case page
        /// Takes a file.
        case upload
    }

    typealias Handler = @Sendable (Request) throws -> Response

    let method: String
    let path: String
    /// The least that it needs. Nil opens it to strangers.
    let role: Role?
    let kind: Kind
    let respond: Handler

    static func get(_ path: String, for role: Role?, _ kind: Kind = .api, _ respond: @escaping Handler) -> Route {
        Route(method: "GET", path: path, role: role, kind: kind, respond: respond)
    }

    static func post(_ path: String, for role: Role?, _ kind: Kind = .api, _ respond: @escaping Handler) -> Route {
        Route(method: "POST", path: path, role: role, kind: kind, respond: respond)
    }
}

/// Finds a request's route, and lets nobody reach it who lacks its role.
struct Router: RequestHandler {
    let routes: [Route]
    let access: Access
    let store: Store
    let metrics: Metrics
    let uploadLimit: Int

    func admit(_ request: inout Request) throws {
        let route = route(for: request)
        if route == nil || route?.role != nil { request.caller = try caller(of: request, for: route) }
        guard let route else {
            let methods = routes.filter { $0.path == request.path }.map(\.method)
            guard methods.isEmpty else { throw Response(status: 405).with("Allow", methods.joined(separator: ", ")) }
            throw Self.notFound
        }
        if let role = route.role, request.caller.role < role {
            let message = "This needs the role \(role.rawValue), and yours is \(request.caller.role.rawValue)."
            throw route.kind == .page ? Pages.notice(message, status: 403) : Response.failure(403, message)
        }
        if route.kind == .upload { request.file = try IncomingFile(at: store.scratchPath(), sizeLimit: uploadLimit) }
    }

    func respond(to request: Request) throws -> Response {
        guard let route = route(for: request) else { throw Self.notFound }
        do {
            return try route.respond(request)
        } catch let error as UsageError {
            throw Response.failure(422, error.description)
        } catch let failure as Response where route.kind == .page {
            throw Pages.notice(for: failure)
        }
    }

    func log(_ request: Request, status: Int?, taking duration: Duration) {
        let outcome = status.map(String.init) ?? "dropped"
        metrics.countRequest(to: route(for: request), outcome: outcome, taking: duration)
        let target = access.hidingKeys(in: request.method + " " + request.path).shortened(to: 200).inert
        let hash = request["hash"].flatMap { $0.isScanHash ? " " + access.hidingKeys(in: $0) : nil } ?? ""
        let milliseconds = Int(duration / .milliseconds(1))
        try? File.standardError.write("\(Service.now) \(request.peer) \(target) \(outcome) \(milliseconds)ms\(hash)\n")
    }

    private static let notFound = Response.failure(404, "There is no such route; see /openapi.json.")

    private func route(for request: Request) -> Route? {
        let method = request.method == "HEAD" ? "GET" : request.method
        return routes.first { $0.path == request.path && $0.method == method }
    }

    private func caller(of request: Request, for route: Route?) throws -> Caller {
        do {
            return try access.caller(of: request)
        } catch let refusal as Response where route?.kind == .page {
            guard refusal.status == 401 else { throw Pages.notice(for: refusal) }
            throw Pages.signIn(status: request.path == "/" ? 200 : 401)
        }
    }
}
