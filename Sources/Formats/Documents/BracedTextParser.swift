import Bytes

/// Reads the old text form of property lists, of which a `.strings` file is a dictionary without braces, and JSON,
/// which differs from it in little but punctuation.
struct BracedTextParser {
    enum Dialect {
        case openStep
        case json
    }

    private let isJSON: Bool
    private let text: ByteView
    private let limits: Limits
    private var position = 0
    private var nodesLeft: Int

    static func parse(_ text: ByteView, as dialect: Dialect, limits: Limits) throws -> PlistValue {
        let start = BracedTextParser(
            isJSON: dialect == .json, text: text.withoutEndMarks, limits: limits,
            nodesLeft: limits[.documentSize] / PlistValue.nodeCost)
        var parser = start
        if parser.nextToken() == nil { return [:] }
        var root = try parser.value(depth: 0)
        if root.string != nil, parser.nextToken() != nil {
            parser = start
            root = try parser.dictionary(depth: 0, isBraced: false)
        }
        guard parser.nextToken() == nil else { throw parser.expected("the end") }
        return root
    }

    /// Skips space and comments.
    private mutating func nextToken() -> UInt8? {
        while true {
            position = text.endOfRun(from: position, while: \.isWhitespace)
            if text.matches("//", at: position) {
                position = text.endOfRun(from: position) { !$0.isOne(of: "\r\n") }
            } else if text.matches("/*", at: position) {
                position = text.offset(ofText: "*/", from: position + 2).map { $0 + 2 } ?? text.count
            } else {
                return position < text.count ? text[position] : nil
            }
        }
    }

    private mutating func take(_ character: Unicode.Scalar) -> Bool {
        guard nextToken()?.is(character) == true else { return false }
        position += 1
        return true
    }

    private mutating func countNode() throws {
        nodesLeft -= 1
        guard nodesLeft >= 0 else { throw limits.exceeded(.documentSize, by: "the expanded property list") }
    }

    private mutating func value(depth: Int) throws -> PlistValue {
        try limits.require(depth, within: .documentDepth, "the property list's nesting")
        try countNode()
        if take("{") { return try dictionary(depth: depth, isBraced: true) }
        if take(isJSON ? "[" : "(") { return try array(depth: depth, end: isJSON ? "]" : ")") }
        if take("<") { return try data() }
        guard isJSON, nextToken()?.is("\"") == false else { return .string(try string()) }
        let word = try string()
        if let integer = Int64(word) { return .integer(integer) }
        return Bool(word).map(PlistValue.boolean) ?? Double(word).map(PlistValue.real) ?? .data([])
    }

    private mutating func dictionary(depth: Int, isBraced: Bool) throws -> PlistValue {
        var entries: [String: PlistValue] = [:]
        while isBraced ? !take("}") : nextToken() != nil {
            try countNode()
            let key = try string()
            entries[key] = take(isJSON ? ":" : "=") ? try value(depth: depth + 1) : .string(key)
            guard take(isJSON ? "," : ";") || nextToken()?.is("}") ?? !isBraced else {
                throw expected(isJSON ? "a comma" : "a semicolon")
            }
        }
        return .dictionary(entries)
    }

    private mutating func array(depth: Int, end: Unicode.Scalar) throws -> PlistValue {
        var items: [PlistValue] = []
        while !take(end) {
            items.append(try value(depth: depth + 1))
            guard take(",") || nextToken()?.is(end) == true else { throw expected("a comma") }
        }
        return .array(items)
    }

    private mutating func data() throws -> PlistValue {
        var bytes: [UInt8] = []
        while !take(">") {
            guard let high = text.peek(position).hexValue, let low = text.peek(position + 1).hexValue else {
                throw expected("two hex digits")
            }
            bytes.append(high << 4 | low)
            position += 2
        }
        return .data(bytes)
    }

    private mutating func string() throws -> String {
        guard let quote = nextToken(), quote.isOne(of: "\"'") else {
            let start = position
            position = text.endOfRun(from: start) { $0.isAlphanumeric || $0.isOne(of: isJSON ? "+.-" : "_$/:.-") }
            guard position > start else { throw expected("a value") }
            return text.clamped(from: start, to: position).string
        }
        var result = ""
        position += 1
        while true {
            let end = text.endOfRun(from: position) { $0 != quote && !$0.is("\\") }
            guard end < text.count else { throw expected("a closing quote") }
            result += text.clamped(from: position, to: end).string
            position = end + 1
            if text[end] == quote { return result }
            result += escape()
        }
    }

    /// Reads what follows a backslash.
    private mutating func escape() -> String {
        let first = text.peek(position)
        if first.isOne(of: "Uu") {
            position += 1
            var units = [number(radix: 16, digits: 4)]
            if UTF16.isLeadSurrogate(units[0]), text.peek(position).is("\\"), text.peek(position + 1).isOne(of: "Uu") {
                position += 2
                units.append(number(radix: 16, digits: 4))
            }
            return String(decoding: units, as: UTF16.self)
        }
        if first.isOne(of: "01234567") { return String(decoding: [number(radix: 8, digits: 3)], as: UTF16.self) }
        guard first < 0x80 else { return "" }
        position += 1
        let control = ByteView("abtnvfr").firstIndex(of: first).map { UInt8($0 + 7) }
        return String(Unicode.Scalar(control ?? first))
    }

    private mutating func number(radix: UInt8, digits: Int) -> UInt16 {
        let start = position
        position = text.endOfRun(from: start, limit: digits) { $0.hexValue ?? radix < radix }
        return text.clamped(from: start, to: position).reduce(0) { $0 * UInt16(radix) + UInt16($1.hexValue ?? 0) }
    }

    private func expected(_ what: String) -> ReadError {
        let form = isJSON ? "valid JSON" : "a valid property list"
        return ReadError(.malformed, "it is not \(form): \(what) is missing on line \(text.line(at: position))")
    }
}
