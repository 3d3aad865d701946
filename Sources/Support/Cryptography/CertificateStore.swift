import Bytes
import COpenSSL

/// Decodes and verifies each chain of certificates once, however many of an app's binaries carry it.
package final class CertificateStore: @unchecked Sendable {
    /// By the SHA-256 of each certificate. A signature carries its root, so only the hash need be known.
    package static let appleRoots = [
        "b0b1730ecbc7ff4505142c49f1295e6eda6bcaed7e2c68c5be91b5a11001f024": "Apple Root CA",
        "c2b9b042dd57830e7d117dac55ac8ae19407d38e41d88f3215bc3a890444a050": "Apple Root CA - G2",
        "63343abfb89a6a03ebb57e9b3f5fa7be7c4f5c756f3017b3a8c488c3653e9179": "Apple Root CA - G3",
        "0d83b611b648a1a75eb8558400795375cad92e264ed8e9d7a757c1f5ee2bb22d": "Apple Root Certificate Authority",
        "fb3f6cf69467b5fa9ffa2b3b392b6e5e775bbb09c77b6e759e9038e26bbf9049": "Apple Platform Backport RSA Root CA - G1",
        "eda23b3f224f45e0952f20e4d2b33e000d49c8044c1168de47b443cd2b3536dc": "Apple Platform Backport ECC Root CA - G1",
    ]

    struct Chain {
        let certificates: [Certificate]
        fileprivate let key: [UInt8]
        fileprivate let store: CertificateStore

        func signer(_ leaf: Certificate) -> Signer { store.signer(leaf, in: self) }
    }

    private let roots: [String: String]
    private let lock = CRYPTO_THREAD_lock_new()
    private var decoded: [[UInt8]: [Certificate]] = [:]
    private var signers: [[UInt8]: Signer] = [:]

    package init(roots: [String: String] = appleRoots) { self.roots = roots }

    deinit { CRYPTO_THREAD_lock_free(lock) }

    func chain(of encoded: [[UInt8]]) -> Chain {
        let key = encoded.flatMap { Digest.sha256.hash($0) }
        return locked {
            let certificates = decoded[key] ?? encoded.compactMap(Certificate.init)
            decoded[key] = certificates
            return Chain(certificates: certificates, key: key, store: self)
        }
    }

    private func signer(_ leaf: Certificate, in chain: Chain) -> Signer {
        locked {
            if let known = signers[chain.key + leaf.fingerprint] { return known }
            let root = chain.certificates.first {
                roots[$0.fingerprint.hex] != nil && leaf.signsCode(under: $0, through: chain.certificates)
            }
            let signer = leaf.signer(root: root.flatMap { roots[$0.fingerprint.hex] })
            signers[chain.key + leaf.fingerprint] = signer
            return signer
        }
    }

    private func locked<Result>(_ body: () -> Result) -> Result {
        _ = CRYPTO_THREAD_write_lock(lock)
        defer { CRYPTO_THREAD_unlock(lock) }
        return body()
    }
}
