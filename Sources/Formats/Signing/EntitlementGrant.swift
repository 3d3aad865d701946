import Cryptography
import Documents
import Text

extension ProvisioningProfile {
    /// The keys of the entitlements that claim more than the profile allows.
    package func ungranted(among claimed: PlistValue) -> [String] {
        claimed.entries.filter { key, value in
            guard value != false, value != [] else { return false }
            return !value.items.allSatisfy { item in
                entitlements[key]?.items.contains { Self.grant($0, allows: item) } ?? false
            }
        }.map(\.key)
    }

    private static func grant(_ grant: PlistValue, allows claim: PlistValue) -> Bool {
        guard let stem = grant.string?.removing(suffix: "*") else { return grant == claim }
        return stem.isEmpty || claim.string?.begins(with: stem) == true
    }

    /// Nil when the profile lists no certificates.
    package func lists(_ signer: Signer) -> Bool? {
        content["DeveloperCertificates"]?.array?.contains {
            $0.data.map { Digest.sha256.hash($0) } == signer.fingerprint
        }
    }
}
