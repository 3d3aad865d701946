import Bytes
import COpenSSL

/// A CMS message: the wrapper of a provisioning profile, or the signature over a code directory.
package final class SignedMessage {
    private struct Parts {
        let rest: [UInt8]
        /// Still encoded. Decoding them is most of a message's cost, and an app repeats them in every binary.
        let certificates: [[UInt8]]
        /// The signed attributes, as the signer wrote them.
        let attributes: [UInt8]?
    }

    private static let mostCertificates = 16
    private static let messageDigest = "1.2.840.113549.1.9.4"

    private let message: OpaquePointer
    private let parts: Parts?

    package init(_ bytes: ByteView) throws {
        let parts = try? Self.parts(of: bytes)
        let decoded = (parts?.rest ?? bytes.array).withView { decode($0, with: { d2i_CMS_ContentInfo(nil, $0, $1) }) }
        guard let decoded else { throw ReadError(.malformed, "it is not a CMS message") }
        message = decoded
        self.parts = parts
    }

    deinit { CMS_ContentInfo_free(message) }

    private static func parts(of bytes: ByteView) throws -> Parts? {
        let wrapper = try DERElement(bytes).children()
        guard bytes.peek(0) == 0x30, wrapper.map(\.tag) == [0x06, 0xa0], wrapper[1].body.peek(0) == 0x30 else {
            return nil
        }
        let fields = try DERElement(wrapper[1].body).children()
        guard let list = fields.first(where: { $0.tag == 0xa0 }) else { return nil }
        var rest: [UInt8] = [0x30, 0x80] + wrapper[0].encoded.array + [0xa0, 0x80, 0x30, 0x80]
        for field in fields where field.tag != 0xa0 { rest += field.encoded.buffer }
        let attributes = try fields.last?.children().first?.children().first { $0.tag == 0xa0 }
        return Parts(
            rest: rest + [0, 0, 0, 0, 0, 0],
            certificates: try list.children().prefix(mostCertificates).map(\.encoded.array),
            attributes: attributes.map { [0x31] + $0.encoded.dropFirst() })
    }

    /// What was signed, unless that is kept elsewhere.
    package var content: [UInt8]? { CMS_get0_content(message)?.pointee.map { bytes(of: $0) } }

    private var signerInfo: OpaquePointer? {
        let list = CMS_get0_SignerInfos(message)
        ERR_clear_error()
        return OPENSSL_sk_num(list) == 1 ? OpaquePointer(OPENSSL_sk_value(list, 0)) : nil
    }

    /// A line for each certificate that it carries. Nothing is verified.
    package var certificateListing: [String] {
        defer { ERR_clear_error() }
        return (parts?.certificates ?? []).compactMap(Certificate.init).map { certificate in
            let isSigner = signerInfo.map { CMS_SignerInfo_cert_cmp($0, certificate.handle) == 0 } == true
            return (isSigner ? "signer: " : "certificate: ") + certificate.summary
        }
    }

    /// Who signed `detached`, or nil if the signature does not hold.
    package func signer(of detached: ByteView, in store: CertificateStore) -> Signer? {
        defer { ERR_clear_error() }
        let chain = store.chain(of: parts?.certificates ?? [])
        guard let signerInfo, let length = Int32(exactly: detached.count),
            let leaf = chain.certificates.first(where: { CMS_SignerInfo_cert_cmp(signerInfo, $0.handle) == 0 }),
            let input = BIO_new_mem_buf(detached.buffer.baseAddress, length)
        else { return nil }
        defer { BIO_free(input) }
        CMS_SignerInfo_set1_signer_cert(signerInfo, leaf.handle)
        let holds = CMS_verify(message, nil, nil, input, nil, UInt32(CMS_BINARY | CMS_NO_SIGNER_CERT_VERIFY)) == 1
        return holds || holdsAsWritten(signerInfo, over: detached, by: leaf) ? chain.signer(leaf) : nil
    }

    /// Some versions of `codesign` sign attributes that are out of DER's order, which OpenSSL sorts before it checks.
    private func holdsAsWritten(_ signerInfo: OpaquePointer, over detached: ByteView, by leaf: Certificate) -> Bool {
        var algorithm: UnsafeMutablePointer<X509_ALGOR>?
        CMS_SignerInfo_get0_algs(signerInfo, nil, nil, &algorithm, nil)
        let known: [Int32: Digest] = [NID_sha1: .sha1, NID_sha256: .sha256, NID_sha384: .sha384]
        let kind = OBJ_obj2nid(algorithm?.pointee.algorithm)
        guard let attributes = parts?.attributes, let digest = known[kind],
            signedAttribute(Self.messageDigest) == digest.hash(detached),
            let signature = CMS_SignerInfo_get0_signature(signerInfo).map({ bytes(of: $0) }),
            let key = X509_get0_pubkey(leaf.handle), let context = EVP_MD_CTX_new()
        else { return false }
        defer { EVP_MD_CTX_free(context) }
        return EVP_DigestVerifyInit_ex(context, nil, OBJ_nid2sn(kind), nil, nil, key, nil) == 1
            && EVP_DigestVerify(context, signature, signature.count, attributes, attributes.count) == 1
    }

    /// The octets of a signed attribute, by its dotted object identifier.
    package func signedAttribute(_ identifier: String) -> [UInt8]? {
        guard let signerInfo, let object = OBJ_txt2obj(identifier, 1) else { return nil }
        defer {
            ASN1_OBJECT_free(object)
            ERR_clear_error()
        }
        return CMS_signed_get0_data_by_OBJ(signerInfo, object, -1, V_ASN1_OCTET_STRING).map {
            bytes(of: $0.assumingMemoryBound(to: ASN1_STRING.self))
        }
    }
}
