import Bytes
import Documents
import Text
import Time

/// JSON Web Tokens, judged by their claims.
enum WebToken {
    static func read(_ bytes: ByteView, payloadAt payloadStart: Int, reach: inout Int) -> Match? {
        func isBase64(_ byte: UInt8) -> Bool { byte.isAlphanumeric || byte.isOne(of: "_-") }
        func object(from start: Int, to end: Int) -> PlistValue? {
            Base64.decode(bytes.clamped(from: start, to: end))?.withView { try? PlistValue(json: $0, limits: Limits()) }
        }
        let runStart = bytes.startOfRun(before: payloadStart - 1, limit: 4096, while: isBase64)
        let payloadEnd = bytes.endOfRun(from: payloadStart, limit: 8192, while: isBase64)
        let end = bytes.endOfRun(from: payloadEnd + 1, limit: 2048, while: isBase64)
        reach = payloadEnd
        guard bytes.peek(payloadEnd).is("."), end - payloadEnd > 32,
            let start = bytes.clamped(from: 0, to: payloadStart).offset(ofText: "eyJ", from: runStart),
            object(from: start, to: payloadStart - 1)?["alg"] != nil,
            let claims = object(from: payloadStart, to: payloadEnd),
            claims["sub"]?.text != "1234567890", claims["name"] != "John Doe", claims["iss"] != "joe",
            claims["iss"] != "supabase-demo"
        else { return nil }

        let role = claims["role"]?.string
        let kind: Secret.Kind =
            switch role {
            case "anon", "anonymous": .publicIdentifier
            case "service_role", "admin": .criticalCredential
            default: .credential
            }
        var secret = Secret(
            kind: kind, label: "JSON Web Token" + (role.map { " for the role \($0.shortened(to: 40))" } ?? ""),
            value: bytes.clamped(from: start, to: end).string, isConfirmed: true)
        if case .integer(let seconds) = claims["exp"] { secret.expires = Timestamp(secondsSince1970: Int(seconds)) }
        return Match(range: start..<end, discovery: .secret(secret))
    }
}
