import Bytes
import DataFlow
import Text

enum URLAPIs {
    /// The calls that make a URL of a string.
    static let initialisers: [API] = [
        .swift("Foundation.URL.init(string:)", as: "URL(string:)", Parameter("string", 0)),
        .method("URLWithString:", Parameter("string", 0)),
    ]

    /// Nil unless the text starts with this scheme and a whole host name.
    static func host(of url: String, scheme: String) -> String? {
        guard let rest = url.removing(prefix: scheme + "://") else { return nil }
        let host = rest.prefix { !"/:?#".contains($0) }
        return host.contains(".") && host.utf8.allSatisfy { $0.isAlphanumeric || $0.isOne(of: ".-") }
            ? String(host).asciiLowercased : nil
    }
}
