import CommandSupport
import Platform
import Scanning
import Text

/// The proxies whose word is taken on who a client is. There are none by default.
struct TrustedProxies: Sendable {
    private let addresses: Set<[UInt8]>
    /// In lower case.
    private let userHeader: String?

    init(_ arguments: Arguments) throws {
        addresses = Set(
            try arguments.all(.trustedProxy).map { text in
                guard let address = Self.address(text) else {
                    throw UsageError("--trusted-proxy takes an IP address, not '\(text)'")
                }
                return address
            })
        userHeader = arguments[.userHeader]?.asciiLowercased
        guard userHeader == nil || !addresses.isEmpty else {
            throw UsageError("--sso-header needs --trusted-proxy, or any client could claim any name")
        }
    }

    /// The name under which the proxy has signed the client in.
    func user(of request: Request) -> String? {
        guard let userHeader, isTrusted(request), let name = request.headers[userHeader]?.trimmed else { return nil }
        return name.isEmpty ? nil : name.precomposed
    }

    /// What guesses are counted by: the client's address, or its /64 in IPv6, where one client has many.
    func origin(of request: Request) -> String {
        let forwarded = isTrusted(request) ? request.headers["x-forwarded-for"]?.pieces(separatedBy: ",").last : nil
        let address = forwarded.flatMap { Self.address($0.trimmed) } ?? Self.address(request.peer) ?? []
        return address.prefix(8).description
    }

    private func isTrusted(_ request: Request) -> Bool { Self.address(request.peer).map(addresses.contains) ?? false }

    /// A server that listens on IPv6 sees an IPv4 client as `::ffff:10.0.0.1`.
    private static func address(_ text: String) -> [UInt8]? {
        let mapped = [UInt8](repeating: 0, count: 10) + [0xff, 0xff]
        return IPAddress.bytes(of: text).map { $0.starts(with: mapped) ? Array($0.suffix(4)) : $0 }
    }
}
