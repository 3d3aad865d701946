import Text

/// A URL that the app may connect to.
package struct Endpoint: Sendable, Hashable {
    package let scheme: String
    package let host: String
    /// Without its query, which may hold what no pattern knows to be secret.
    package let url: String

    package var isCleartext: Bool { ["http", "ws", "ftp"].contains(scheme) }

    /// Whether an endpoint can have this host.
    package static func isHostName(_ host: String) -> Bool { URLReader.isHostName(host) }
}

/// How far a host is from the device.
package enum HostScope: Sendable {
    case loopback
    case localNetwork
    case internet

    package init(of host: String) {
        let octets = Self.octets(of: host) ?? [1, 0]
        if host == "localhost" || host.ends(with: ".localhost") || ["::1", "[::1]"].contains(host)
            || [0, 127].contains(octets[0])
        {
            self = .loopback
        } else if host == "local" || host.ends(with: ".local") || octets[0] == 10 || octets.starts(with: [192, 168])
            || octets.starts(with: [169, 254]) || (octets[0] == 172 && (16..<32).contains(octets[1]))
        {
            self = .localNetwork
        } else {
            self = .internet
        }
    }

    package static func octets(of host: String) -> [UInt8]? {
        let pieces = host.pieces(separatedBy: ".")
        let octets = pieces.compactMap { UInt8($0) }
        return pieces.count == 4 && octets.count == 4 ? octets : nil
    }
}
