import Bytes

/// Reads one token at a time. Only the parser knows where a slash begins a regular expression, or a brace resumes a
/// template, and it says so.
struct Tokenizer {
    private(set) var token = Token()
    var names: StringPool

    private let bytes: ByteView
    private var position: Int
    private var unescaped: [UInt8] = []

    init(_ bytes: ByteView, from start: Int, names: consuming StringPool) {
        self.bytes = bytes
        self.names = names
        position = start
        if bytes.matches("#!", at: start) { skipLine() }
    }

    func error(_ what: String) -> ReadError {
        let line = bytes.clamped(from: 0, to: token.start).buffer.count { $0 == 10 } + 1
        return ReadError(.malformed, "its JavaScript has \(what) in line \(line), at offset \(token.start)")
    }

    /// The first byte of the token after this one, if no comment lies between.
    var nextByte: UInt8 { bytes.peek(bytes.endOfRun(from: position, while: \.isWhitespace)) }

    mutating func advance() throws {
        token.followsLineBreak = false
        if Self.maySkip(bytes.peek(position)) { skipSpace() }
        token.start = position
        guard position < bytes.count else {
            token.kind = .end
            return
        }
        let byte = bytes[position]
        if byte.isDigit || (byte.is(".") && bytes.peek(position + 1).isDigit) {
            readNumber()
        } else if Self.isInName(byte) || byte.is("#") {
            readName()
        } else if byte.is("\"") || byte.is("'") {
            position += 1
            _ = try readText(until: byte)
        } else {
            token.kind = try readPunctuation(byte)
        }
    }

    /// Reads on from the slash that is the current token.
    mutating func skipRegularExpression() throws {
        position = token.start + 1
        var isInClass = false
        while isInClass || !bytes.peek(position).is("/") {
            let byte = bytes.peek(position)
            guard position < bytes.count, byte != 10 else { throw error("a regular expression that does not end") }
            if byte.is("[") { isInClass = true } else if byte.is("]") { isInClass = false }
            position += byte.is("\\") ? 2 : 1
        }
        position = bytes.endOfRun(from: position + 1, while: \.isLetter)
    }

    /// Makes the text after a backtick or a closing brace the current token. False if a `${` ended it.
    mutating func readTemplateText() throws -> Bool { try readText(until: UInt8(ascii: "`")) }

    private static func isInName(_ byte: UInt8) -> Bool {
        byte.isAlphanumeric || byte.is("_") || byte.is("$") || byte.is("\\") || byte >= 0x80
    }

    /// Minified code has no space between most of its tokens.
    private static func maySkip(_ byte: UInt8) -> Bool { byte <= 0x20 || byte >= 0x80 || byte.is("/") || byte.is("<") }

    private mutating func skipLine() { position = bytes.endOfRun(from: position) { $0 != 10 && $0 != 13 } }

    private mutating func skipSpace() {
        while true {
            let byte = bytes.peek(position)
            if byte.isWhitespace {
                if byte == 10 || byte == 13 { token.followsLineBreak = true }
                position += 1
            } else if byte.is("/"), bytes.peek(position + 1).is("*") {
                let end = bytes.offset(ofText: "*/", from: position + 2).map { $0 + 2 } ?? bytes.count
                if bytes.clamped(from: position, to: end).offset(of: 10) != nil { token.followsLineBreak = true }
                position = end
            } else if byte.is("/") && bytes.peek(position + 1).is("/") || isHTMLComment(byte) {
                skipLine()
            } else if byte >= 0x80, wideSpaceLength > 0 {
                position += wideSpaceLength
            } else {
                return
            }
        }
    }

    private func isHTMLComment(_ byte: UInt8) -> Bool {
        byte.is("<") && bytes.matches("<!--", at: position)
            || token.followsLineBreak && bytes.matches("-->", at: position)
    }

    /// Of a no-break space, a byte-order mark or one of Unicode's other spaces at the position.
    private var wideSpaceLength: Int {
        if bytes.matches("\u{a0}", at: position) { return 2 }
        let isPunctuation = bytes.peek(position) == 0xe2 && bytes.peek(position + 1) == 0x80
        return isPunctuation || bytes.matches("\u{feff}", at: position) || bytes.matches("\u{3000}", at: position)
            ? 3 : 0
    }

    private mutating func readName() {
        position = bytes.endOfRun(from: position + 1, while: \.isAlphanumeric)
        while Self.isInName(bytes.peek(position)), bytes[position] < 0x80 || wideSpaceLength == 0 { position += 1 }
        token.kind = .name
        token.value = names.intern(bytes.clamped(from: token.start, to: position))
    }

    private mutating func readNumber() {
        let isHexadecimal = bytes.peek(position).is("0") && bytes.peek(position + 1).lowercased.is("x")
        position = bytes.endOfRun(from: position) { $0.isDigit || $0.is("_") }
        if bytes.peek(position).is(".") { position += 1 }
        position = bytes.endOfRun(from: position) { $0.isAlphanumeric || $0.is("_") }
        if !isHexadecimal, bytes.peek(position - 1).lowercased.is("e"), bytes.peek(position).isOne(of: "+-") {
            position = bytes.endOfRun(from: position + 1, while: \.isDigit)
        }
        token.kind = .number
        token.value = Self.integer(bytes.clamped(from: token.start, to: position)) ?? -1
    }

    /// Digits, perhaps with the exponent that a minifier writes for zeros.
    private static func integer(_ text: ByteView) -> Int32? {
        let digits = text.endOfRun(from: 0, limit: 9, while: \.isDigit)
        var number = text.buffer.prefix(digits).reduce(0) { 10 * $0 + Int($1 - 0x30) }
        if digits < text.count {
            guard text.count == digits + 2, text[digits].is("e"), text[digits + 1].isDigit else { return nil }
            for _ in 0..<text[digits + 1] - 0x30 { number *= 10 }
        }
        return Int32(exactly: number)
    }

    private mutating func readText(until quote: UInt8) throws -> Bool {
        let (start, isTemplate) = (position, quote.is("`"))
        var hasEscapes = false
        while true {
            position = bytes.endOfRun(from: position) { $0 != quote && !$0.is("\\") && !$0.is("$") && $0 != 10 }
            let byte = bytes.peek(position)
            guard position < bytes.count, byte != 10 || isTemplate else { throw error("a string that does not end") }
            if byte == quote || (isTemplate && bytes.matches("${", at: position)) { break }
            hasEscapes = hasEscapes || byte.is("\\")
            position += bytes.matches("\\\r\n", at: position) ? 3 : byte.is("\\") ? 2 : 1
        }
        let text = bytes.clamped(from: start, to: position)
        let isClosed = bytes[position] == quote
        position += isClosed ? 1 : 2
        token.kind = .text
        if hasEscapes {
            unescape(text)
            let decoded = unescaped
            token.value = decoded.withView { names.intern($0) }
        } else {
            token.value = names.intern(text)
        }
        return isClosed
    }

    private mutating func unescape(_ text: ByteView) {
        unescaped.removeAll(keepingCapacity: true)
        var index = 0
        while index < text.count, unescaped.count < StringPool.longest {
            guard text[index].is("\\") else {
                unescaped.append(text[index])
                index += 1
                continue
            }
            let letter = text.peek(index + 1)
            index += 2
            if letter.isOne(of: "xu") {
                let isBraced = text.peek(index).is("{")
                let start = isBraced ? index + 1 : index
                let end = text.endOfRun(from: start, limit: isBraced ? 6 : letter.is("x") ? 2 : 4, while: \.isHexDigit)
                let code = text.clamped(from: start, to: end).reduce(0) { $0 << 4 | UInt32($1.hexValue ?? 0) }
                UTF8.encode(Unicode.Scalar(code) ?? "\u{fffd}") { unescaped.append($0) }
                index = isBraced ? end + 1 : end
            } else if !letter.isOne(of: "\r\n") {
                unescaped.append(letter.is("n") ? 10 : letter.is("r") ? 13 : letter.is("t") ? 9 : letter)
            }
        }
    }

    private mutating func take(_ character: Unicode.Scalar) -> Bool {
        guard bytes.peek(position).is(character) else { return false }
        position += 1
        return true
    }

    private mutating func readPunctuation(_ byte: UInt8) throws -> Token.Kind {
        position += 1
        let character = Unicode.Scalar(byte)
        switch character {
        case "(": return .openParenthesis
        case ")": return .closeParenthesis
        case "[": return .openBracket
        case "]": return .closeBracket
        case "{": return .openBrace
        case "}": return .closeBrace
        case ",": return .comma
        case ":": return .colon
        case ";": return .semicolon
        case "`": return .backtick
        case "~": return .tilde
        case ".": return take(".") && take(".") ? .ellipsis : .dot
        case "?":
            if take("?") { return take("=") ? .logicalAssign : .or }
            return !bytes.peek(position + 1).isDigit && take(".") ? .optionalDot : .question
        case "=", "!":
            if character == "=", take(">") { return .arrow }
            guard take("=") else { return character == "=" ? .assign : .not }
            _ = take("=")
            return .equality
        case "+": return take("+") ? .increment : take("=") ? .addAssign : .plus
        case "-": return take("-") ? .increment : take("=") ? .otherAssign : .minus
        case "&", "|":
            if take(character) { return take("=") ? .logicalAssign : character == "&" ? .and : .or }
            return take("=") ? .otherAssign : .bitwise
        case "^": return take("=") ? .otherAssign : .bitwise
        case "<", ">":
            let isShift = take(character)
            _ = take(character)
            return take("=") && isShift ? .otherAssign : .relation
        case "*":
            _ = take("*")
            return take("=") ? .otherAssign : .star
        case "%": return take("=") ? .otherAssign : .otherProduct
        // With an equals sign too, since that may begin a regular expression.
        case "/":
            _ = take("=")
            return .slash
        default: throw error("a character that does not belong")
        }
    }
}
