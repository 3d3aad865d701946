import Text

extension PlistValue {
    /// A whole XML document, with keys in order.
    package var xmlDocument: String {
        let header = [
            #"<?xml version="1.0" encoding="UTF-8"?>"#,
            #"<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">"#,
            #"<plist version="1.0">"#,
        ]
        return (header + xmlLines + ["</plist>\n"]).joined(separator: "\n")
    }

    /// A dictionary's entries as they would be pasted into another.
    package var xmlEntryLines: [String] { entries.flatMap { ["<key>\(Self.escaped($0))</key>"] + $1.xmlLines } }

    private var xmlLines: [String] {
        func element(_ name: String, _ children: [String]) -> [String] {
            children.isEmpty ? ["<\(name)/>"] : ["<\(name)>"] + children.map { "  " + $0 } + ["</\(name)>"]
        }
        return switch self {
        case .string(let value): ["<string>\(Self.escaped(value))</string>"]
        case .boolean(let value): ["<\(value)/>"]
        case .integer, .unsigned: ["<integer>\(summary)</integer>"]
        case .real: ["<real>\(summary)</real>"]
        case .date(let value): ["<date>\(value)</date>"]
        case .data(let bytes): ["<data>\(Base64.encode(bytes))</data>"]
        case .array(let items): element("array", items.flatMap(\.xmlLines))
        case .dictionary: element("dict", xmlEntryLines)
        }
    }

    private static func escaped(_ text: String) -> String {
        text.substituting("&", with: "&amp;").substituting("<", with: "&lt;").substituting(">", with: "&gt;")
    }
}
