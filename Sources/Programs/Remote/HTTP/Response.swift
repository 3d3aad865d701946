import Report

/// Can be thrown, to answer early.
struct Response: Error {
    var status = 200
    var headers = [
        "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
        "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
        "Cross-Origin-Resource-Policy": "same-origin",
    ]
    var body: [UInt8] = []

    init(status: Int) { self.status = status }

    init(_ body: [UInt8], type: String, status: Int = 200) {
        (self.body, self.status) = (body, status)
        headers["Content-Type"] = type
    }

    static func json(_ value: JSONValue, status: Int = 200) -> Response {
        guard let text = try? JSON.text(of: value, snakeCase: false) else { return Response(status: 500) }
        return Response(Array(text.utf8), type: "application/json; charset=utf-8", status: status)
    }

    static func failure(_ status: Int, _ message: String) -> Response {
        .json(["error": .string(message)], status: status)
    }

    func with(_ header: String, _ value: String) -> Response {
        var response = self
        response.headers[header] = value
        return response
    }
}

extension Response {
    init(for error: any Error) { self = error as? Response ?? .failure(500, String(describing: error)) }
}
