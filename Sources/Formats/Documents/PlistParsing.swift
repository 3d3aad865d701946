import Bytes
import CPlist
import Text
import Time

extension PlistValue {
    /// What one node costs in libplist and here together, as counted against the `document-size` limit.
    static let nodeCost = 128

    /// Reads the binary, XML and OpenStep forms and `.strings`, in any Unicode encoding.
    package init(parsing bytes: ByteView, limits: Limits) throws {
        try limits.require(bytes.count, within: .documentSize, "the property list's size")
        if bytes.matches("bplist") {
            self = try Self.read(BinaryPlistGuard.admit(bytes, limits: limits), form: "binary") {
                plist_from_bin($0, $1, $2)
            }
            return
        }
        self = try bytes.withDecodedText { text in
            let start = text.endOfRun(from: 0, while: \.isWhitespace)
            guard text.peek(start).is("<"), !text.peek(start + 1).isDigit else {
                return try BracedTextParser.parse(text, as: .openStep, limits: limits)
            }
            let (document, oddity) = try XMLPlistGuard.admit(text, limits: limits)
            return try Self.read(consume document, form: "XML", cause: oddity) { plist_from_xml($0, $1, $2) }
        }
    }

    /// A null becomes empty data, as it does in a binary property list.
    package init(json bytes: ByteView, limits: Limits) throws {
        try limits.require(bytes.count, within: .documentSize, "the JSON document's size")
        self = try bytes.withDecodedText { try BracedTextParser.parse($0, as: .json, limits: limits) }
    }

    /// Whether a file says by its content that it is a property list.
    package static func isAnnounced(by head: ByteView) -> Bool {
        if head.matches("bplist00") { return true }
        let start = head.endOfRun(from: 0, limit: 64) { $0.isWhitespace || $0 >= 0x80 }
        return head.peek(start).is("<") && head.clamped(from: 0, to: 512).offset(ofText: "<plist") != nil
    }

    private static func read(
        _ admitted: consuming [UInt8], form: String, cause: ReadError? = nil,
        with parse: (UnsafePointer<CChar>?, UInt32, UnsafeMutablePointer<plist_t?>) -> Void
    ) throws -> PlistValue {
        var root: plist_t?
        if let length = UInt32(exactly: admitted.count) {
            // libplist's XML parser may look one byte past the end.
            var text = consume admitted
            text.append(0)
            text.withUnsafeBytes { parse($0.baseAddress?.assumingMemoryBound(to: CChar.self), length, &root) }
        }
        guard let root else { throw cause ?? ReadError(.malformed, "it is not a valid \(form) property list") }
        defer { plist_free(root) }
        return PlistValue(node: root)
    }

    private init(node: plist_t) {
        var length: UInt64 = 0
        switch plist_get_node_type(node) {
        case PLIST_STRING: self = .string(plist_get_string_ptr(node, &length).map { String(cString: $0) } ?? "")
        case PLIST_BOOLEAN: self = .boolean(plist_bool_val_is_true(node) != 0)
        case PLIST_DATA:
            let start = plist_get_data_ptr(node, &length)
            self = .data(Array(UnsafeRawBufferPointer(start: start, count: start == nil ? 0 : Int(clamping: length))))
        case PLIST_REAL:
            var value = 0.0
            plist_get_real_val(node, &value)
            self = .real(value)
        case PLIST_DATE:
            self = Timestamp(Self.xmlText(of: node)).map(PlistValue.date) ?? .data([])
        case PLIST_UID:
            plist_get_uid_val(node, &length)
            self = ["CF$UID": .integer(Int64(truncatingIfNeeded: length))]
        case PLIST_ARRAY: self = .array(Self.items(of: node))
        case PLIST_DICT: self = .dictionary(Self.entries(of: node))
        case _ where ipascan_plist_is_integer(node) != 0:
            var bits: UInt64 = 0
            plist_get_uint_val(node, &bits)
            let isUnsigned = bits > Int64.max && !Self.xmlText(of: node).begins(with: "-")
            self = isUnsigned ? .unsigned(bits) : .integer(Int64(bitPattern: bits))
        default: self = .data([])
        }
    }

    /// libplist 2.2 has no other way to give a number's sign, or a date after 2068.
    private static func xmlText(of node: plist_t) -> String {
        var xml: UnsafeMutablePointer<CChar>?
        var length: UInt32 = 0
        plist_to_xml(node, &xml, &length)
        defer { free(xml) }
        let element = xml.map { String(cString: $0) }?.pieces(separatedBy: "<").dropLast(2).last
        return element?.pieces(separatedBy: ">").last ?? ""
    }

    private static func items(of array: plist_t) -> [PlistValue] {
        var iterator: plist_array_iter?
        plist_array_new_iter(array, &iterator)
        defer { free(iterator) }
        var items: [PlistValue] = []
        while true {
            var item: plist_t?
            plist_array_next_item(array, iterator, &item)
            guard let item else { return items }
            items.append(PlistValue(node: item))
        }
    }

    private static func entries(of dictionary: plist_t) -> [String: PlistValue] {
        var iterator: plist_dict_iter?
        plist_dict_new_iter(dictionary, &iterator)
        defer { free(iterator) }
        var entries = [String: PlistValue](minimumCapacity: Int(plist_dict_get_size(dictionary)))
        while true {
            var key: UnsafeMutablePointer<CChar>?
            var value: plist_t?
            plist_dict_next_item(dictionary, iterator, &key, &value)
            defer { free(key) }
            guard let value else { return entries }
            // Of two equal keys in a binary list, Apple's reader keeps the first.
            let name = key.map { String(cString: $0) } ?? ""
            if entries[name] == nil { entries[name] = PlistValue(node: value) }
        }
    }
}
