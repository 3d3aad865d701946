import Time

/// Something of interest in a run of bytes.
package enum Discovery: Sendable, Hashable {
    case secret(Secret)
    case endpoint(Endpoint)
    /// Such as `/Users/jo`.
    case homeFolder(String)
}

package struct Secret: Sendable, Hashable {
    package enum Kind: Sendable {
        case criticalCredential
        case credential
        case privateKey
        case generic
        case publicIdentifier
    }

    package let kind: Kind
    /// What it is, such as "GitHub personal access token".
    package let label: String
    package let value: String
    /// The key, variable or symbol that holds it.
    package var name: String?
    /// A checksum or a parser has shown that it is real.
    package var isConfirmed = false
    /// A person may have chosen it, so not even its hash may be published.
    package var isGuessable = false
    package var expires: Timestamp?
}

package struct Match: Sendable {
    package var range: Range<Int>
    package let discovery: Discovery
}
