import Bytes
import COpenSSL

/// Only for names that other tools expect. Collisions are easy to make, so it must never stand for a file alone.
package final class RunningMD5 {
    private var state = MD5_CTX()

    package init() { MD5_Init(&state) }

    package func update(_ bytes: ByteView) { MD5_Update(&state, bytes.buffer.baseAddress, bytes.count) }

    package func finish() -> [UInt8] {
        var digest = [UInt8](repeating: 0, count: 16)
        MD5_Final(&digest, &state)
        return digest
    }
}
