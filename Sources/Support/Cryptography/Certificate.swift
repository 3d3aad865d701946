import Bytes
import COpenSSL
import Time

/// The holder of the certificate that made a signature.
package struct Signer: Sendable, Equatable {
    package let name: String?
    /// The organisational unit, where Apple puts the team's id.
    package let team: String?
    package let validFrom: Timestamp?
    package let validUntil: Timestamp?
    /// The certificate's SHA-256.
    package let fingerprint: [UInt8]
    /// The pinned root at which its chain ends.
    package let root: String?
    /// As for a download from the App Store or TestFlight.
    package let isApple: Bool
}

/// Never changed after decoding, so OpenSSL lets threads share it.
final class Certificate: @unchecked Sendable {
    let handle: OpaquePointer
    let fingerprint: [UInt8]

    init?(_ der: [UInt8]) {
        guard let handle = der.withView({ decode($0, with: { d2i_X509(nil, $0, $1) }) }) else { return nil }
        self.handle = handle
        fingerprint = Digest.sha256.hash(der)
    }

    deinit { X509_free(handle) }

    func signer(root: String?) -> Signer {
        Signer(
            name: subject(NID_commonName), team: subject(NID_organizationalUnitName),
            validFrom: Self.moment(X509_get0_notBefore(handle)), validUntil: Self.moment(X509_get0_notAfter(handle)),
            fingerprint: fingerprint, root: root, isApple: root != nil && subject(NID_organizationName) == "Apple Inc.")
    }

    var summary: String {
        let fields = [NID_commonName, NID_organizationalUnitName, NID_organizationName].compactMap(subject)
        let serial = X509_get0_serialNumber(handle).map { bytes(of: $0).hex }
        let dates = [X509_get0_notBefore(handle), X509_get0_notAfter(handle)].map { Self.moment($0)?.day ?? "?" }
        let issuer = Self.text(NID_commonName, in: X509_get_issuer_name(handle))
        return fields.joined(separator: ", ")
            + "; serial \(serial ?? "?"); \(dates[0]) to \(dates[1]); issued by \(issuer ?? "?")"
    }

    /// Dates are shown, not judged: a signature outlives its certificate. Apple marks its own extensions critical.
    func signsCode(under root: Certificate, through others: [Certificate]) -> Bool {
        let (store, context, untrusted) = (X509_STORE_new(), X509_STORE_CTX_new(), OPENSSL_sk_new_null())
        defer {
            X509_STORE_CTX_free(context)
            OPENSSL_sk_free(untrusted)
            X509_STORE_free(store)
            ERR_clear_error()
        }
        for other in others { OPENSSL_sk_push(untrusted, UnsafeRawPointer(other.handle)) }
        guard store != nil, context != nil, fingerprint != root.fingerprint,
            X509_STORE_add_cert(store, root.handle) == 1, X509_STORE_CTX_init(context, store, handle, untrusted) == 1
        else { return false }
        X509_STORE_CTX_set_flags(context, UInt(X509_V_FLAG_NO_CHECK_TIME | X509_V_FLAG_IGNORE_CRITICAL))
        return X509_verify_cert(context) == 1 && X509_get_extended_key_usage(handle) & UInt32(XKU_CODE_SIGN) != 0
    }

    private func subject(_ field: Int32) -> String? { Self.text(field, in: X509_get_subject_name(handle)) }

    private static func text(_ field: Int32, in name: OpaquePointer?) -> String? {
        guard let entry = X509_NAME_get_entry(name, X509_NAME_get_index_by_NID(name, field, -1)) else { return nil }
        var text: UnsafeMutablePointer<UInt8>?
        let length = ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(entry))
        defer { CRYPTO_free(text, nil, 0) }
        return length < 0 ? nil : String(decoding: UnsafeBufferPointer(start: text, count: Int(length)), as: UTF8.self)
    }

    private static func moment(_ time: UnsafePointer<ASN1_TIME>?) -> Timestamp? {
        var parts = tm()
        guard let time, ASN1_TIME_to_tm(time, &parts) == 1 else { return nil }
        return Timestamp(secondsSince1970: timegm(&parts))
    }
}
