import Bytes
import Cryptography
import Text

/// Reads private keys in their several wrappings. Only one that parses counts.
package enum KeyReader {
    /// What it costs to have OpenSSL try a key, in the steps that `TextScanner` reports.
    package static let steps = 2000

    /// A file or a plist value that is one DER structure.
    package static func readWhole(_ bytes: ByteView) -> Match? {
        couldBeWhole(bytes) ? match(bytes, at: 0..<bytes.count) : nil
    }

    /// Every form begins with a version number or an algorithm. PKCS#12 may leave its length open.
    package static func couldBeWhole(_ bytes: ByteView) -> Bool {
        guard bytes.peek(0) == 0x30, (48...1 << 20).contains(bytes.count) else { return false }
        guard let whole = try? DERElement(bytes) else { return bytes.starts(with: [0x30, 0x80, 2, 1, 3]) }
        let beginsAsKey = whole.body.starts(with: [2, 1]) || (whole.body.peek(0) == 0x30 && whole.body.peek(2) == 6)
        return beginsAsKey && bytes.count - whole.encoded.count <= 2
    }

    /// The anchor is the version field, a few bytes into the key.
    static func readDER(_ bytes: ByteView, near offset: Int) -> Match? {
        for start in max(0, offset - 11)..<offset - 5 where bytes.peek(start) == 0x30 {
            guard let key = try? DERElement(bytes.clamped(from: start, to: start + TextScanner.longestMatch)),
                (try? key.children().count) ?? 0 >= 3
            else { continue }
            if let match = match(key.encoded, at: start..<start + key.encoded.count) { return match }
        }
        return nil
    }

    static func readBase64(_ bytes: ByteView, near offset: Int, reach: inout Int) -> Match? {
        let start = bytes.startOfRun(before: offset, limit: 16) { $0.isAlphanumeric || $0.isOne(of: "+/") }
        let first = (start..<offset).first { bytes.matches("MI", at: $0) || bytes.matches("MH", at: $0) } ?? start
        let (text, end) = base64(in: bytes, from: first)
        reach = end
        // Whatever follows the key may have been taken for more of it.
        let decoded = Base64.decode(text) ?? Base64.decode(text.dropLast())
        return decoded?.withView { match($0, at: first..<end) }
    }

    /// Keys in PEM's plain forms are found by their Base64 too; this also knows the protected and foreign ones.
    static func readPEM(_ bytes: ByteView, bodyAt offset: Int, reach: inout Int) -> Match? {
        let header = bytes.clamped(from: offset - 32, to: offset)
        let preamble = bytes.clamped(from: offset, to: offset + 256)
        let lastField = ["DEK-Info:", "Comment:", "Version:"].compactMap { preamble.offset(ofText: $0) }.max()
        let start =
            lastField.map { bytes.endOfRun(from: offset + $0, limit: 200) { $0.isPrintable && !$0.is("\\") } } ?? offset
        let (text, end) = base64(in: bytes, from: start)
        reach = end
        guard let body = Base64.decode(text), body.count >= 48 else { return nil }
        return body.withView { body in
            if let match = match(body, at: offset..<end) { return match }
            let label: String
            if body.matches("openssh-key-v1\0") {
                label = "OpenSSH private key"
            } else if header.offset(ofText: "PGP") != nil, [0x94, 0x95, 0xc5].contains(body[0]) {
                label = "PGP private key"
            } else if preamble.offset(ofText: "DEK-Info:") != nil, body.count % 8 == 0 {
                label = "password-protected private key"
            } else {
                return nil
            }
            return match(label: label, key: body, at: offset..<end)
        }
    }

    /// Collects Base64 across line ends, their escapes, and the quotes and plus signs of source code.
    private static func base64(in bytes: ByteView, from start: Int) -> (text: [UInt8], end: Int) {
        var text: [UInt8] = []
        var position = start
        var isBetweenQuotes = false
        while position < bytes.count, position - start < TextScanner.longestMatch {
            let byte = bytes[position]
            if byte.is("\\") {
                position = bytes.endOfRun(from: position, limit: 8) { $0.is("\\") }
                if bytes.peek(position).is("/") { text.append(bytes[position]) }
            } else if bytes.matches("&#", at: position) {
                position = bytes.endOfRun(from: position, limit: 6) { !$0.is(";") }
            } else if byte.isOne(of: "\"'") {
                isBetweenQuotes.toggle()
            } else if isBetweenQuotes {
                guard byte.isWhitespace || byte.isOne(of: "+,") else { break }
            } else if byte.isAlphanumeric || byte.isOne(of: "+/") {
                text.append(byte)
            } else if !byte.isWhitespace {
                break
            }
            position += 1
        }
        return (text, min(position, bytes.count))
    }

    private static func match(_ der: ByteView, at range: Range<Int>) -> Match? {
        let key = (try? DERElement(der).encoded) ?? der
        guard let label = PrivateKey.describe(der), !Placeholder.isPublishedKey(key) else { return nil }
        return match(label: label, key: key, at: range)
    }

    private static func match(label: String, key: ByteView, at range: Range<Int>) -> Match {
        let value = Base64.encode(key.clamped(from: 0, to: TextScanner.longestMatch).array)
        return Match(
            range: range, discovery: .secret(Secret(kind: .privateKey, label: label, value: value, isConfirmed: true)))
    }
}
