import Bytes
import CXML
import Text

/// One element of an XML document, without its children.
package struct XMLTag: Sendable {
    /// libxml2 takes quadratic time in the attributes of one element.
    private static let mostAttributes = 256
    private static let start: Void = xmlInitParser()

    package let name: String
    package let attributes: [String: String]
    package let line: Int

    /// Every element, in document order. No entity is resolved, and nothing is loaded.
    package static func all(in bytes: ByteView, limits: Limits) throws -> [XMLTag] {
        try limits.require(bytes.count, within: .documentSize, "the XML document's size")
        _ = Self.start
        return try bytes.decodedText.withView { whole in
            let start = whole.endOfRun(from: 0, while: \.isWhitespace)
            let text = whole.withoutEndMarks.clamped(from: start)
            try refuseCostlyMarkup(in: text, limits: limits)
            let options = [
                XML_PARSE_NONET, XML_PARSE_NOERROR, XML_PARSE_NOWARNING, XML_PARSE_IGNORE_ENC, XML_PARSE_BIG_LINES,
            ]
            let characters = text.buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
            guard let length = Int32(exactly: text.count),
                let document = xmlReadMemory(
                    characters, length, nil, "UTF-8", Int32(options.reduce(0) { $0 | $1.rawValue }))
            else { throw ReadError(.malformed, "it is not well-formed XML") }
            defer { xmlFreeDoc(document) }
            let skippedLines = whole.line(at: start) - 1
            var tags: [XMLTag] = []
            func collect(_ first: xmlNodePtr?, depth: Int) throws {
                guard let first else { return }
                try limits.require(depth, within: .documentDepth, "the XML document's nesting")
                for node in sequence(first: first, next: { xmlNextElementSibling($0) }) {
                    tags.append(XMLTag(node, skippedLines: skippedLines))
                    try collect(xmlFirstElementChild(node), depth: depth + 1)
                }
            }
            try collect(xmlDocGetRootElement(document), depth: 0)
            return tags
        }
    }

    private init(_ node: xmlNodePtr, skippedLines: Int) {
        name = String(cString: node.pointee.name)
        line = xmlGetLineNo(node) + skippedLines
        var attributes: [String: String] = [:]
        var next = node.pointee.properties
        while let attribute = next?.pointee {
            attributes[String(cString: attribute.name)] =
                attribute.children?.pointee.content.map { String(cString: $0) } ?? ""
            next = attribute.next
        }
        self.attributes = attributes
    }

    private static func refuseCostlyMarkup(in text: ByteView, limits: Limits) throws {
        guard text.offset(ofText: "<!ENTITY") == nil, text.offset(ofText: "<!ATTLIST") == nil else {
            throw ReadError(.unsupported, "it declares XML entities or attribute defaults, which are never resolved")
        }
        var attributeCount = 0
        var nodeCount = 0
        for byte in text where byte.is("<") || byte.is("=") {
            attributeCount = byte.is("<") ? 0 : attributeCount + 1
            nodeCount += 1
            guard attributeCount <= mostAttributes else {
                throw ReadError(.unsupported, "an XML element has more than \(mostAttributes) attributes")
            }
        }
        try limits.require(nodeCount * 4 * PlistValue.nodeCost, within: .documentSize, "the expanded XML document")
    }
}
