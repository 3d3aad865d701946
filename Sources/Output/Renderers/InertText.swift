import Bytes
import Text

extension String {
    /// The text with nothing left that a terminal or a CI log would act on, and on one line.
    package var inert: String {
        guard utf8.contains(where: { !$0.isPrintable || $0.isOne(of: ":#") }) else { return self }
        var text = ""
        for scalar in unicodeScalars {
            if scalar.isControlOrReordering {
                text += scalar.spelledOut
            } else {
                text.unicodeScalars.append(scalar)
            }
        }
        // GitHub, Azure and TeamCity each take commands that start with "##" anywhere in a line.
        text = text.substituting("##", with: "#\\x23")
        let indent = text.unicodeScalars.prefix(while: \.properties.isWhitespace)
        guard let rest = String(text.unicodeScalars.dropFirst(indent.count)).removing(prefix: "::") else { return text }
        return String(indent) + "\\x3a:" + rest
    }

    /// As part of a URL's path. Colons are encoded too, so that it cannot name a scheme.
    var percentEncoded: String {
        utf8.map {
            $0.isAlphanumeric || $0.isOne(of: "-._~/") ? String(Unicode.Scalar($0)) : "%" + [$0].hex.uppercased()
        }
        .joined()
    }
}

extension Unicode.Scalar {
    var spelledOut: String { value < 0x100 ? "\\x" + [UInt8(value)].hex : "\\u{\(String(value, radix: 16))}" }

    var isControlOrReordering: Bool {
        switch value {
        case 0..<0x20, 0x7f..<0xa0, 0x2028...0x202e, 0x2066...0x2069, 0xfffe, 0xffff: true
        default: false
        }
    }
}
