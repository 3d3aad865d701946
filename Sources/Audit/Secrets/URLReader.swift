import Bytes
import Text

/// Reads a URL for the password in it or, failing that, as an endpoint.
enum URLReader {
    private static let webSchemes: Set = ["http", "https", "ws", "wss", "ftp"]
    /// Text that merely follows "http://" in a table of strings rarely ends in one of these.
    private static let genericDomains = Set(
        """
        com net org edu gov mil int info biz name pro mobi asia app dev cloud xyz top site online tech store shop club \
        live life link click page run work world today news media network services systems solutions digital games \
        game studio social chat email health bank finance money exchange market zone space website fun vip win wang \
        ltd group team tools host one ninja rocks travel aero cat goog google apple aws microsoft local internal lan \
        corp home intranet localhost onion
        """.pieces(separatedBy: " "))
    private static let standInPasswords: Set = [
        "password", "pass", "passwd", "pwd", "secret", "pw", "bar", "test", "token", "key", "apikey", "x-oauth-basic",
        "mypassword", "guest", "anonymous", "user", "username", "port",
    ]

    static func read(_ bytes: ByteView, authorityAt authority: Int, reach: inout Int) -> Match? {
        var start = bytes.startOfRun(before: authority - 3, limit: 16) { $0.isLetter || $0.is("+") }
        if bytes.peek(start - 1).is("\\") { start += 1 }
        let authorityEnd = bytes.endOfRun(from: authority, limit: 512) {
            $0.isPrintable && !$0.isOne(of: " \"'`<>\\/?#")
        }
        let at = bytes.clamped(from: authority, to: authorityEnd).lastIndex { $0.is("@") }.map { authority + $0 }
        let hostStart = at.map { $0 + 1 } ?? authority
        let hostEnd = bytes.endOfRun(from: hostStart, limit: 254) { $0.isAlphanumeric || $0.isOne(of: ".-_") }
        reach = hostEnd
        let host = bytes.clamped(from: hostStart, to: hostEnd).string.asciiLowercased
        let scheme = bytes.clamped(from: start, to: authority - 3).string.asciiLowercased
        guard !scheme.isEmpty, !host.isEmpty, !bytes.peek(hostEnd).isOne(of: "%${*"), !UninformativeURL.isStandIn(host)
        else {
            return nil
        }
        if let at, let secret = password(in: bytes.clamped(from: authority, to: at), scheme: scheme, host: host) {
            return Match(range: authority - 3..<at + 1, discovery: .secret(secret))
        }

        let end = bytes.endOfRun(from: hostEnd, limit: 300) { $0.isPrintable && !$0.isOne(of: " \"'`<>\\?#),;|") }
        let rest = bytes.clamped(from: hostEnd, to: end).string
        guard webSchemes.contains(scheme), isHostName(host), !UninformativeURL.isIdentifier(host: host, path: rest),
            !isProse(before: start, in: bytes), !isCertificateField(start..<hostEnd, in: bytes)
        else { return nil }
        return Match(
            range: start..<end,
            discovery: .endpoint(Endpoint(scheme: scheme, host: host, url: "\(scheme)://\(host)\(rest)")))
    }

    private static func password(in userInfo: ByteView, scheme: String, host: String) -> Secret? {
        guard let colon = userInfo.offset(of: UInt8(ascii: ":")) else { return nil }
        let password = userInfo.clamped(from: colon + 1)
        guard password.count >= 4, !standInPasswords.contains(password.string.asciiLowercased),
            !Placeholder.isTemplate(password),
            !Placeholder.isStandIn(password), !password.contains(where: { $0.isOne(of: "(){}[],;") }),
            !password.allSatisfy({ $0.isUppercase || $0.is("_") }), HostScope(of: host) != .loopback
        else { return nil }
        let isSentryDSN = host.includes("sentry") && password.count == 32
        return Secret(
            kind: isSentryDSN ? .publicIdentifier : .credential,
            label: isSentryDSN ? "Sentry DSN" : "password in a URL (\(scheme), \(host))",
            value: "://\(userInfo.string)@",
            isGuessable: true)
    }

    static func isHostName(_ host: String) -> Bool {
        let labels = host.pieces(separatedBy: ".")
        if host == "localhost" || HostScope.octets(of: host) != nil { return true }
        guard labels.count >= 2, labels.joined(separator: ".") == host, let top = labels.last else { return false }
        let isCountry = top.utf8.count == 2 && top.utf8.allSatisfy(\.isLetter)
        return (isCountry || genericDomains.contains(top) || top.begins(with: "xn--")) && labels != ["www", top]
    }

    /// In DER, a URL follows the tag of a URI or an IA5String, and its length.
    private static func isCertificateField(_ url: Range<Int>, in bytes: ByteView) -> Bool {
        [0x86, 0x16].contains(bytes.peek(url.lowerBound - 2))
            && (url.count..<0x80).contains(Int(bytes.peek(url.lowerBound - 1)))
    }

    /// A URL in a sentence, a comment, a hyperlink or a namespace declaration is read by people, not fetched.
    private static func isProse(before start: Int, in bytes: ByteView) -> Bool {
        let gap = bytes.startOfRun(before: start, limit: 200) { $0.isOne(of: " \t") }
        let lineStart = bytes.startOfRun(before: gap, limit: 160) { $0.isPrintable || $0.is("\t") }
        let line = bytes.clamped(from: lineStart, to: gap).string.trimmed
        let isWholeLine = lineStart == 0 || bytes.peek(lineStart - 1).isOne(of: "\r\n")
        if isWholeLine, ["*", "//", "/*", "#", "<!--"].contains(where: line.begins) { return true }
        let name = bytes.clamped(from: max(lineStart, gap - 16), to: gap).string.asciiLowercased
        if name.includes("namespace"), !name.includes(",") { return true }
        if gap < start { return !line.ends(with: "=") && !(isWholeLine && line.ends(with: ":") && !line.includes(" ")) }
        if bytes.peek(start - 1).isOne(of: "([<") { return !line.ends(with: "url(") }
        if bytes.peek(start - 2).is("\\"), bytes.peek(start - 1).is("n") { return true }
        if bytes.peek(start - 1).is("\n"), bytes.peek(start - 2).isOne(of: ".:\n") { return true }
        let attribute = line.pieces(separatedBy: " ").last ?? ""
        return attribute.begins(with: "xmlns") || attribute.includes("schemaLocation") || line.includes("<!DOCTYPE")
            || (attribute.begins(with: "href=") && !line.includes("<link"))
    }
}
