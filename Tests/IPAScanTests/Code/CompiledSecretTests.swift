import Report
import Rules
import Testing

/// A key with no known prefix, in stripped Swift, is told by what it initialises and where it goes.
@Suite struct CompiledSecretTests {
    private static let key = "q7Vd2LxR9mKc4TzH8bNw3YfJ6sGp0X5e"
    private static let sending = """
        func send(_ request: URLRequest) { URLSession.shared.dataTask(with: request).resume() }

        """

    /// `NAME` stands for the name that gives the key away, and then for a harmless one.
    private static let shapes: [(secret: String, harmless: String, source: String)] = [
        (
            "X-Api-Key", "X-Trace",
            """
            final class Client {
                var value = "\(key)"
                @inline(never) func load(_ url: URL) {
                    var request = URLRequest(url: url)
                    request.setValue(value, forHTTPHeaderField: "NAME")
                    send(request)
                }
            }
            public func load(_ url: URL) { Client().load(url) }
            """
        ),
        (
            "appid", "city",
            """
            public func load(_ day: String) {
                let value = "\(key)"
                if let url = URL(string: "https://api.shop.dev/?day=\\(day)&NAME=\\(value)") { send(URLRequest(url: url)) }
            }
            """
        ),
        (
            "api_key", "product",
            """
            @inline(never) func post(_ url: URL, _ value: String) async throws {
                var request = URLRequest(url: url)
                let body: [String: Any] = ["NAME": value, "page": 1]
                request.httpBody = try JSONSerialization.data(withJSONObject: body)
                _ = try await URLSession.shared.data(for: request)
            }
            public func load(_ url: URL) async throws { try await post(url, "\(key)") }
            """
        ),
        (
            "mapToken", "mapStyle",
            """
            struct Map: View {
                let NAME = "\(key)"
                var body: some View { Button("Show") { print(NAME.hashValue) } }
            }
            public struct Home: View {
                public var body: some View { VStack { Text("Shops"); Map() } }
            }
            """
        ),
    ]

    @Test(arguments: shapes.indices, [ExampleApp.SwiftLevel.debug, .speed])
    func aKeyIsToldByItsName(index: Int, level: ExampleApp.SwiftLevel) throws {
        let shape = Self.shapes[index]
        let counts = try [shape.secret, shape.harmless].map { name in
            let source = Self.sending + shape.source.replacing("NAME", with: name)
            return try ExampleApp([.swift(source)], swiftLevel: level).audit().evidence(of: "secret.generic").count
        }
        #expect(counts == [1, 0])
    }
}
