import Bytes
import Text

/// A header's value with its parameters, such as `form-data; name="file"`.
struct HeaderValue {
    /// In lower case.
    let token: String
    /// By their names in lower case, and without quotes.
    private(set) var parameters: [String: String] = [:]

    init(_ text: String) {
        let items = text.withView(Self.items)
        token = items.first?.trimmed.asciiLowercased ?? ""
        for item in items.dropFirst() {
            let sides = item.unicodeScalars.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            guard sides.count == 2 else { continue }
            let value = String(sides[1]).trimmed
            let quoted = value.removing(prefix: "\"")?.removing(suffix: "\"")
            // Only a quote counts as escaped, since clients send the backslashes of a Windows path as they are.
            parameters[String(sides[0]).trimmed.asciiLowercased] = quoted?.substituting("\\\"", with: "\"") ?? value
        }
    }

    /// The pieces between the semicolons that are outside quotes.
    private static func items(in text: ByteView) -> [String] {
        var items: [String] = []
        var start = 0
        var isQuoted = false
        for (index, byte) in text.enumerated() {
            if byte.is("\""), !text.peek(index - 1).is("\\") { isQuoted.toggle() }
            guard byte.is(";"), !isQuoted else { continue }
            items.append(text.clamped(from: start, to: index).string)
            start = index + 1
        }
        return items + [text.clamped(from: start).string]
    }
}
