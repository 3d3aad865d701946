import Bytes
import CKernels
import COpenSSL

package enum Digest: Sendable, Hashable {
    case sha1
    case sha256
    case sha384

    package func hash(_ bytes: ByteView) -> [UInt8] {
        var hasher = RunningDigest(self)
        hasher.update(bytes)
        return hasher.finish()
    }

    package func hash(_ bytes: [UInt8]) -> [UInt8] { bytes.withView(hash) }

    /// Gives `body` the index and the hash of each page, in order. The last page may be short.
    package func forEachPage(of bytes: ByteView, size: Int, _ body: (Int, ByteView) -> Void) {
        var index = 0
        var batch = [UInt8](repeating: 0, count: 32 * ipascan_page_lanes)
        while self == .sha256, let pages = try? bytes.slice(at: index * size, count: ipascan_page_lanes * size),
            ipascan_hash_pages(pages.buffer.baseAddress, size, &batch)
        {
            batch.withView { hashes in
                for lane in 0..<ipascan_page_lanes {
                    body(index + lane, hashes.clamped(from: 32 * lane, to: 32 * lane + 32))
                }
            }
            index += ipascan_page_lanes
        }
        for start in stride(from: index * size, to: bytes.count, by: size) {
            hash(bytes.clamped(from: start).clamped(from: 0, to: size)).withView { body(start / size, $0) }
        }
    }
}

/// A digest of bytes that arrive in pieces.
package struct RunningDigest {
    private let digest: Digest
    private var sha1 = SHA_CTX()
    private var sha256 = SHA256_CTX()
    private var sha384 = SHA512_CTX()

    package init(_ digest: Digest) {
        self.digest = digest
        switch digest {
        case .sha1: SHA1_Init(&sha1)
        case .sha256: SHA256_Init(&sha256)
        case .sha384: SHA384_Init(&sha384)
        }
    }

    package mutating func update(_ bytes: ByteView) {
        switch digest {
        case .sha1: SHA1_Update(&sha1, bytes.buffer.baseAddress, bytes.count)
        case .sha256: SHA256_Update(&sha256, bytes.buffer.baseAddress, bytes.count)
        case .sha384: SHA384_Update(&sha384, bytes.buffer.baseAddress, bytes.count)
        }
    }

    package mutating func finish() -> [UInt8] {
        [UInt8](unsafeUninitializedCapacity: 48) { output, count in
            switch digest {
            case .sha1: (_, count) = (SHA1_Final(output.baseAddress, &sha1), 20)
            case .sha256: (_, count) = (SHA256_Final(output.baseAddress, &sha256), 32)
            case .sha384: (_, count) = (SHA384_Final(output.baseAddress, &sha384), 48)
            }
        }
    }
}
