import Bytes
import Text

/// The `script` elements of an HTML page.
package struct PageScripts {
    package struct Reference {
        package let url: String
        package let offset: Int
        /// An `integrity` attribute fixes what may be loaded.
        package let isPinned: Bool
    }

    /// Where the page's own scripts lie in it.
    package private(set) var inline: [Range<Int>] = []
    package private(set) var references: [Reference] = []

    package init(_ page: ByteView) {
        var position = 0
        while let start = page.offset(of: UInt8(ascii: "<"), from: position) {
            position = start + 1
            if page.matches("<!--", at: start) {
                position = page.offset(ofText: "-->", from: start) ?? page.count
            } else if Self.has("<script", at: start, in: page), !page.peek(start + 7).isAlphanumeric {
                let (attributes, body) = Self.attributes(in: page, from: start + 7)
                position = Self.endTag(in: page, from: body)
                let type = attributes["type"]?.trimmed.asciiLowercased ?? ""
                guard type.isEmpty || type == "module" || type.includes("javascript") else { continue }
                if let url = attributes["src"] {
                    references.append(
                        Reference(url: url.trimmed, offset: start, isPinned: attributes["integrity"] != nil))
                } else {
                    inline.append(body..<position)
                }
            }
        }
    }

    private static func has(_ tag: StaticString, at offset: Int, in page: ByteView) -> Bool {
        let expected = ByteView(tag)
        return expected.indices.allSatisfy { page.peek(offset + $0).lowercased == expected[$0] }
    }

    private static func endTag(in page: ByteView, from start: Int) -> Int {
        var position = start
        while let found = page.offset(ofText: "</", from: position) {
            if has("</script", at: found, in: page) { return found }
            position = found + 2
        }
        return page.count
    }

    /// With the offset after the tag's end.
    private static func attributes(in page: ByteView, from start: Int) -> ([String: String], Int) {
        var attributes: [String: String] = [:]
        var position = start
        while true {
            position = page.endOfRun(from: position) { $0.isWhitespace || $0.isOne(of: "/=") }
            guard position < page.count, !page[position].is(">") else { break }
            let nameEnd = page.endOfRun(from: position) { !$0.isWhitespace && !$0.isOne(of: "=>") }
            let name = page.clamped(from: position, to: nameEnd).string.asciiLowercased
            position = page.endOfRun(from: nameEnd, while: \.isWhitespace)
            guard page.peek(position).is("=") else { continue }
            position = page.endOfRun(from: position + 1, while: \.isWhitespace)
            let quote = page.peek(position)
            let isQuoted = quote.isOne(of: "\"'")
            let valueStart = isQuoted ? position + 1 : position
            let end = page.endOfRun(from: valueStart) { isQuoted ? $0 != quote : !$0.isWhitespace && !$0.is(">") }
            attributes[name] = page.clamped(from: valueStart, to: end).string
            position = isQuoted ? end + 1 : end
        }
        return (attributes, min(position + 1, page.count))
    }
}
