import Bytes
import Cryptography
import Documents

extension PlistValue {
    /// Reads the DER form of entitlements, which is the one that iOS 15 and later enforce.
    package init(derEntitlements bytes: ByteView, limits: Limits) throws {
        try limits.require(bytes.count * 64, within: .documentSize, "the entitlements' size")
        let root = try DERElement(bytes)
        // The current form wraps the dictionary with a version number; the first was the bare dictionary.
        try self.init(root.tag == 0x70 ? root.children().last ?? root : root, depth: 0, limits: limits)
    }

    private init(_ element: DERElement, depth: Int, limits: Limits) throws {
        try limits.require(depth, within: .documentDepth, "the entitlements' nesting")
        switch element.tag {
        case 0x01: self = .boolean(element.body.peek(0) != 0)
        case 0x02: self = .integer(element.body.reduce(element.body.peek(0) >= 0x80 ? -1 : 0) { $0 << 8 | Int64($1) })
        case 0x04: self = .data(element.body.array)
        case 0x0c, 0x13, 0x16, 0x17, 0x18: self = .string(element.body.string)
        case 0x30: self = .array(try element.children().map { try PlistValue($0, depth: depth + 1, limits: limits) })
        case 0x31, 0xb0:
            let entries = try element.children().map { entry in
                let pair = try entry.children()
                guard pair.count == 2 else { throw ReadError(.malformed, "a DER entitlement is not a key and a value") }
                return (pair[0].body.string, try PlistValue(pair[1], depth: depth + 1, limits: limits))
            }
            self = .dictionary(Dictionary(entries) { first, _ in first })
        default: throw ReadError(.malformed, "the DER entitlements hold an unknown type")
        }
    }
}
