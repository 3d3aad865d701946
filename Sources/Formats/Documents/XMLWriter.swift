import Bytes
import CXML

/// Writes an XML document with libxml2, which does the escaping.
package struct XMLWriter {
    /// Its text must hold no control character but tabs and line breaks, since XML has no way to write them.
    package struct Element {
        package let name: String
        let attributes: KeyValuePairs<String, String>
        let text: String?
        package let children: [Element]

        package init(
            _ name: String, _ attributes: KeyValuePairs<String, String> = [:], text: String? = nil,
            children: [Element] = []
        ) {
            (self.name, self.attributes, self.text, self.children) = (name, attributes, text, children)
        }
    }

    private static let failure = ReadError(.system, "libxml2 could not write the document")

    private let writer: xmlTextWriterPtr

    package static func document(_ root: Element) throws -> String {
        guard let buffer = xmlBufferCreate() else { throw failure }
        defer { xmlBufferFree(buffer) }
        xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT)
        guard let writer = xmlNewTextWriterMemory(buffer, 0) else { throw failure }
        defer { xmlFreeTextWriter(writer) }
        try check(xmlTextWriterSetIndent(writer, 1))
        try check(xmlTextWriterStartDocument(writer, nil, "UTF-8", nil))
        try XMLWriter(writer: writer).write(root)
        try check(xmlTextWriterEndDocument(writer))
        guard let content = xmlBufferContent(buffer) else { throw failure }
        return String(cString: content)
    }

    private func write(_ element: Element) throws {
        try Self.check(xmlTextWriterStartElement(writer, element.name))
        for (name, value) in element.attributes { try Self.check(xmlTextWriterWriteAttribute(writer, name, value)) }
        if let text = element.text { try Self.check(xmlTextWriterWriteString(writer, text)) }
        for child in element.children { try write(child) }
        try Self.check(xmlTextWriterEndElement(writer))
    }

    private static func check(_ result: Int32) throws {
        if result < 0 { throw failure }
    }
}
