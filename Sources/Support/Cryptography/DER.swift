import Bytes

/// One tag, length and value of a DER encoding. A length may also be left open, as Apple's signatures leave it.
package struct DERElement {
    private static let deepestOpenLength = 16

    package let tag: UInt8
    package let body: ByteView
    /// With the tag and the length.
    package let encoded: ByteView

    package init(parsing reader: inout ByteReader, depth: Int = 0) throws {
        let start = reader.offset
        tag = try reader.byte()
        var length = Int(try reader.byte())
        if length == 0x80, tag & 0x20 != 0, depth < Self.deepestOpenLength {
            while try reader.bytes.uint16(at: reader.offset) != 0 { _ = try Self(parsing: &reader, depth: depth + 1) }
            body = reader.bytes.clamped(from: start + 2, to: reader.offset)
            reader.offset += 2
            encoded = reader.bytes.clamped(from: start, to: reader.offset)
            return
        }
        if length >= 0x80 {
            guard (0x81...0x84).contains(length) else { throw ReadError(.malformed, "a DER length is not valid") }
            length = try reader.slice(count: length - 0x80).reduce(0) { $0 << 8 | Int($1) }
        }
        body = try reader.slice(count: length)
        encoded = reader.bytes.clamped(from: start, to: reader.offset)
    }

    /// The element with which `bytes` begins.
    package init(_ bytes: ByteView) throws {
        var reader = ByteReader(bytes)
        try self.init(parsing: &reader)
    }

    package func children() throws -> [DERElement] {
        var reader = ByteReader(body)
        var children: [DERElement] = []
        while !reader.isAtEnd { children.append(try DERElement(parsing: &reader)) }
        return children
    }
}
