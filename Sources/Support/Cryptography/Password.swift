import Bytes
import COpenSSL

/// A secret that a caller must present. Only its digest is kept, so a comparison shows neither its bytes nor its length.
package struct Password: Sendable {
    private let digest: [UInt8]

    package init(_ text: String) { digest = text.withView(Digest.sha256.hash) }

    /// 256 bits from the system's secure generator, in hexadecimal.
    package static func randomText() -> String { (0..<32).map { _ in UInt8.random(in: 0 ... .max) }.hex }

    /// Takes the same time wherever the two differ.
    package func matches(_ text: String) -> Bool { CRYPTO_memcmp(digest, Password(text).digest, digest.count) == 0 }
}
