struct Request {
    let method: String
    let path: String
    /// The address at the other end of the connection.
    let peer: String
    /// By their names in lower case.
    var headers: [String: String] = [:]
    var cookies: [String: String] = [:]
    /// Those of the query and of the form.
    var fields: [String: String] = [:]
    var file: IncomingFile?
    var caller = Caller.nobody

    /// A field that is present and not empty.
    subscript(name: String) -> String? { fields[name].flatMap { $0.isEmpty ? nil : $0 } }
}

protocol RequestHandler: Sendable {
    /// Judges a request by its head, before any of its body is read. Throws a `Response` to refuse it.
    /// It sets the caller, and where to put the form's file if the request may have one.
    func admit(_ request: inout Request) throws

    func respond(to request: Request) throws -> Response

    /// Called once for each request, with nil if the client left before there was an answer.
    func log(_ request: Request, status: Int?, taking duration: Duration)
}
