import Bytes
import COpenSSL

/// Calls one of OpenSSL's `d2i` decoders, and leaves its error queue empty.
func decode<Object>(
    _ bytes: ByteView, with decoder: (UnsafeMutablePointer<UnsafePointer<UInt8>?>, Int) -> Object?
) -> Object? {
    _ = startOpenSSL
    var cursor = bytes.buffer.baseAddress?.assumingMemoryBound(to: UInt8.self)
    defer { ERR_clear_error() }
    return bytes.isEmpty ? nil : decoder(&cursor, bytes.count)
}

/// The machine's OpenSSL configuration must not change a report, and its error texts are never shown.
let startOpenSSL = OPENSSL_init_crypto(
    UInt64(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT | OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS), nil)

func bytes(of octets: UnsafePointer<ASN1_STRING>) -> [UInt8] {
    Array(UnsafeBufferPointer(start: ASN1_STRING_get0_data(octets), count: Int(ASN1_STRING_length(octets))))
}
