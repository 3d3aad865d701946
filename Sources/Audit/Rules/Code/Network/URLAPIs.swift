import Bytes
import CallSites
import Text

enum URLAPIs {
    /// The calls that make a URL of a string.
    static let initialisers: [API] = [
        .function("$s10Foundation3URLV6stringACSgSSh_tcfC", as: "URL(string:)", Parameter("string", 0, .swiftPair)),
        .method("URLWithString:", Parameter("string", 2)),
    ]

    /// Nil unless the text starts with this scheme and a whole host name.
    static func host(of url: String, scheme: String) -> String? {
        guard let rest = url.removing(prefix: scheme + "://") else { return nil }
        let host = rest.prefix { !"/:?#".contains($0) }
        return host.contains(".") && host.utf8.allSatisfy { $0.isAlphanumeric || $0.isOne(of: ".-") }
            ? String(host).asciiLowercased : nil
    }
}
