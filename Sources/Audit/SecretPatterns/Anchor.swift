import Vectorscan

/// A short pattern near which the scanner looks more closely for something that no one expression describes.
/// Apart from `derKey`, a pattern is only sought in runs of eight or more ASCII characters.
package enum Anchor: CaseIterable, Sendable {
    case url
    case pemKey
    case base64Key
    case derKey
    case webToken
    case assignment
    case selfLabelled
    case homeFolder

    var pattern: String {
        switch self {
        case .url: #"://[\w:\[]"#
        case .pemKey: "-----BEGIN [A-Z0-9 ]{0,12}PRIVATE KEY(?: BLOCK)?-----"
        case .base64Key: "MII[A-Za-z0-9+/]{3}IBA(?:DANBg|AKC|AKB)|MIG[HT]AgEAMBMG|MHcCAQEEI"
        case .derKey:
            #"\x02\x01\x00(?:\x02\x82[\x01\x02]|\x02\x81\x81\x00|\x30[\x0d\x10\x13]\x06)|\x30\x77\x02\x01\x01\x04\x20"#
        case .webToken: #"\.eyJ[\w-]"#
        case .assignment:
            #"(?i)(?:secret|passw|passphrase|token|credential|_pwd|_pass|key)\w{0,12}\\?["']?[ \t]{0,4}[:=]"#
        case .selfLabelled: "(?i)(?:secret|token|key|live)[_-][a-z0-9]{16}"
        case .homeFolder: "/(?:Users|home)/"
        }
    }
}

package enum SearchPatterns {
    /// The anchors, then the token formats, each of which takes in the byte that ends it.
    package static var expressions: [PatternSet.Expression] {
        Anchor.allCases.map { PatternSet.Expression($0.pattern, reportsStart: false) }
            + TokenFormat.all.map { PatternSet.Expression("(?:\($0.pattern))[^A-Za-z0-9_=-]", reportsStart: true) }
    }
}
