/// The shape of one kind of token that a provider issues.
package struct TokenFormat: Sendable {
    package enum Exposure: Sendable {
        /// Controls money, infrastructure or source code.
        case critical
        /// Any other credential.
        case high
        /// Made to be shipped in an app.
        case publicIdentifier
    }

    /// What can be confirmed offline beyond the pattern.
    package enum Structure: Sendable {
        case none
        /// After a four-byte prefix, a body and then its CRC-32 as six base-62 digits.
        case base62CRC32
        /// Ends in the CRC-32 of all that precedes it, as eight hexadecimal digits.
        case hexCRC32
        /// Ends in an underscore and the CRC-32 of all that precedes it, as little-endian hexadecimal.
        case grafanaCRC32
        /// Ends in the CRC-32 of all that precedes it, as seven base-36 digits.
        case gitLabRoutable
        /// Carries a valid Bech32 checksum.
        case bech32
        /// After a five-byte prefix, a version 2 macaroon in Base64.
        case macaroon
        /// After a prefix of the given length, a JSON object in Base64.
        case base64JSON(after: Int)
        /// Starts with a decimal user ID in Base64.
        case discordUserID
        /// After an eight-byte prefix, a host name and a dollar sign in Base64.
        case clerkHost
        /// Base64 in which `Z`, `+`, `/` and `=` are written `ZA` to `ZD`.
        case facebookEscapes
        /// Not one of the published keys of Azure's local emulators, which its SDKs embed.
        case azureAccountKey
        /// After a prefix of the given length, too varied to be an identifier or encoded padding.
        /// This only rules out look-alikes of formats with a weak prefix; it confirms nothing.
        case random(after: Int)
    }

    package let provider: String
    package let name: String
    /// A Vectorscan expression for the whole token, without boundaries.
    package let pattern: String
    package let exposure: Exposure
    package let structure: Structure

    init(_ provider: String, _ name: String, _ pattern: String, _ exposure: Exposure, _ structure: Structure = .none) {
        self.provider = provider
        self.name = name
        self.pattern = pattern
        self.exposure = exposure
        self.structure = structure
    }
}
