import Platform
import Text

/// An IPv4 or IPv6 address, or a range of them in CIDR notation.
struct AddressRange {
    private static let localRanges = [
        "10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16", "0.0.0.0", "::1", "fc00::/7",
        "fe80::/10",
    ].compactMap(AddressRange.init)

    private let address: [UInt8]
    let prefixLength: Int

    init?(_ text: String) {
        let parts = text.pathComponents
        guard parts.count <= 2, let address = parts.first.flatMap(IPAddress.bytes),
            let length = parts.count == 2 ? Int(parts[1]) : 8 * address.count, (0...8 * address.count).contains(length)
        else { return nil }
        self.address = address
        prefixLength = length
    }

    var isLocal: Bool { Self.localRanges.contains { $0.contains(self) } }

    /// More than any one organisation has.
    var isVast: Bool { prefixLength < 8 && !isLocal }

    func contains(_ other: AddressRange) -> Bool {
        guard other.address.count == address.count, other.prefixLength >= prefixLength else { return false }
        return (0..<prefixLength).allSatisfy { bit in
            (address[bit / 8] ^ other.address[bit / 8]) & (0x80 >> (bit % 8)) == 0
        }
    }
}
