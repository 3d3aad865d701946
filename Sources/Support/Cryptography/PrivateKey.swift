import Bytes
import COpenSSL

/// Recognises private keys by parsing them.
package enum PrivateKey {
    /// The object identifiers of a PKCS#12 key bag, plain and shrouded, differ in their last byte.
    private static let keyBagPrefix: [UInt8] = [0x06, 0x0b, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x0c, 0x0a, 0x01]
    /// 1.2.840.113549.1, under which the password-based encryption schemes sit.
    private static let pkcsPrefix: [UInt8] = [0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01]

    /// Names the key with which `der` begins, such as "RSA 2048 private key".
    package static func describe(_ der: ByteView) -> String? {
        if let key = decode(der, with: { d2i_AutoPrivateKey(nil, $0, $1) }) {
            defer { EVP_PKEY_free(key) }
            let algorithm = EVP_PKEY_get0_type_name(key).map { String(cString: $0) } ?? "unknown"
            return "\(algorithm) \(EVP_PKEY_get_bits(key)) private key"
        }
        if let store = decode(der, with: { d2i_PKCS12(nil, $0, $1) }) {
            PKCS12_free(store)
            let holdsKey = [1, 2].contains { bag in (keyBagPrefix + [bag]).withView { der.offset(of: $0) != nil } }
            return holdsKey ? "PKCS#12 file with a private key" : nil
        }
        return isEncryptedPKCS8(der) ? "password-protected private key" : nil
    }

    private static func isEncryptedPKCS8(_ der: ByteView) -> Bool {
        guard let parts = try? DERElement(der).children(), parts.map(\.tag) == [0x30, 0x04],
            let scheme = try? DERElement(parts[0].body), scheme.body.starts(with: pkcsPrefix)
        else { return false }
        return [5, 12].contains(scheme.body.peek(pkcsPrefix.count))
    }
}
