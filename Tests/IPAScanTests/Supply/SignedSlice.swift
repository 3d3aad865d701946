import Bytes
import Cryptography
import Documents
import Signing
import Text

func bigEndianWords(_ values: Int...) -> [UInt8] {
    values.flatMap { value in [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) } }
}

/// Made-up code, signed in any of the layouts that `codesign` has used.
struct SignedSlice {
    var code = (0..<40_000).map { UInt8(truncatingIfNeeded: $0 * 7 + $0 >> 8) }
    var pageShift = 12
    var hashTypes: [UInt8] = [2]
    var team = ""

    var directories: [[UInt8]] {
        hashTypes.map { type in
            let digest: Digest = type == 1 ? .sha1 : type == 4 ? .sha384 : .sha256
            let pages = stride(from: 0, to: code.count, by: 1 << pageShift).map {
                digest.hash(Array(code[$0..<min($0 + 1 << pageShift, code.count)])).prefix(type == 3 ? 20 : 48)
            }
            var body = bigEndianWords(0x20400, 2, 89 + team.utf8.count, 0, 0, pages.count, code.count)
            body += [UInt8(pages[0].count), type, 0, UInt8(pageShift)] + bigEndianWords(0, 0, team.isEmpty ? 0 : 88)
            body += [UInt8](repeating: 0, count: 36) + Array(team.utf8) + [0]
            return Self.blob(0xfade_0c02, body + pages.joined())
        }
    }

    func bytes(directories: [[UInt8]]? = nil, message: [UInt8] = []) -> [UInt8] {
        let blobs =
            (directories ?? self.directories).enumerated().map { ($0 == 0 ? 0 : 0xfff + $0, $1) } + [
                (0x10000, Self.blob(0xfade_0b01, message))
            ]
        var (index, offset) = (bigEndianWords(blobs.count), 12 + 8 * blobs.count)
        for (slot, blob) in blobs {
            index += bigEndianWords(slot, offset)
            offset += blob.count
        }
        return code + Self.blob(0xfade_0cc0, index + blobs.flatMap(\.1))
    }

    func verify(_ bytes: [UInt8], store: CertificateStore = CertificateStore())
        -> SliceSignature
    {
        bytes.withView {
            SliceSignature(
                verifying: $0, at: code.count..<bytes.count, store: store, limits: Limits())
        }
    }

    private static func blob(_ magic: Int, _ body: [UInt8]) -> [UInt8] { bigEndianWords(magic, body.count + 8) + body }
}

/// A root, and a code-signing certificate that it issued, both made by `openssl`.
final class TestAuthority {
    private let scratch: Scratch

    init(usage: String = "codeSigning", organisation: String = "Shop") throws {
        scratch = try Scratch()
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        try openssl("\(request) -subj /CN=Root -keyout root.key -out root.pem")
        try openssl(
            "\(request) -subj /CN=Signer/OU=TEAM123456/O=\(organisation.substituting(" ", with: "~")) -keyout leaf.key -out leaf.pem -CA root.pem -CAkey root.key "
                + "-addext extendedKeyUsage=\(usage) -addext subjectKeyIdentifier=01:02")
    }

    /// `~` stands for a space within an argument.
    @discardableResult private func openssl(_ arguments: String, reading input: [UInt8] = []) throws -> [UInt8] {
        try scratch.write("out", [])
        try run(
            ["openssl"] + arguments.pieces(separatedBy: " ").map { $0.substituting("~", with: " ") }, in: scratch.path,
            input: scratch.write("in", input)
        )
        .checked()
        return try contents(of: scratch["out"])
    }

    func certificate(_ name: String) throws -> [UInt8] { try openssl("x509 -in \(name).pem -outform DER -out out") }

    var store: CertificateStore {
        get throws { CertificateStore(roots: [Digest.sha256.hash(try certificate("root")).hex: "Test Root"]) }
    }

    /// `root` takes the place of the real one among the message's certificates.
    func sign(_ content: [UInt8], claiming root: TestAuthority? = nil) throws -> [UInt8] {
        let chain = (root ?? self).scratch["root.pem"]
        return try openssl(
            "cms -sign -binary -signer leaf.pem -inkey leaf.key -certfile \(chain) -outform DER -out out",
            reading: content)
    }

    /// As `codesign` writes it: with open lengths, the list of cdhashes, and a set that is out of DER's order.
    func signLikeCodesign(_ content: [UInt8], listing identities: [[UInt8]]) throws -> [UInt8] {
        func der(_ tag: UInt8, _ parts: [UInt8]...) -> [UInt8] {
            let body = Array(parts.joined())
            let length = bigEndianWords(body.count).drop { $0 == 0 }
            return [tag] + (body.count < 0x80 ? [UInt8(body.count)] : [0x80 + UInt8(length.count)] + length) + body
        }
        let pkcs: [UInt8] = [0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01]
        let apple: [UInt8] = [0x2a, 0x86, 0x48, 0x86, 0xf7, 0x63, 0x64, 0x09]
        let sha256 = der(0x30, der(6, [0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, 0x01]))
        let list: PlistValue = ["cdhashes": .array(identities.map(PlistValue.data))]
        let attributes = Array(
            [
                der(0x30, der(6, pkcs, [9, 3]), der(0x31, der(6, pkcs, [7, 1]))),
                der(0x30, der(6, pkcs, [9, 4]), der(0x31, der(4, Digest.sha256.hash(content)))),
                der(0x30, der(6, apple, [2]), der(0x31, der(4, [2]), der(4, [1]))),
                der(0x30, der(6, apple, [1]), der(0x31, der(4, Array(list.xmlDocument.utf8)))),
            ].joined())
        let signature = try openssl("dgst -sha256 -sign leaf.key -out out", reading: der(0x31, attributes))
        let ecdsa = der(0x30, der(6, [0x2a, 0x86, 0x48, 0xce, 0x3d, 0x04, 0x03, 0x02]))
        let signer = der(0x30, der(2, [3]), der(0x80, [1, 2]), sha256, der(0xa0, attributes), ecdsa, der(4, signature))
        let parts: [[UInt8]] = try [
            [0x30, 0x80], der(6, pkcs, [7, 2]), [0xa0, 0x80, 0x30, 0x80], der(2, [3]), der(0x31, sha256),
            der(0x30, der(6, pkcs, [7, 1])), der(0xa0, certificate("root"), certificate("leaf")), der(0x31, signer),
            [0, 0, 0, 0, 0, 0],
        ]
        return Array(parts.joined())
    }
}
