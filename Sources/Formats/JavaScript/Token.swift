struct Token {
    enum Kind {
        case end, name, text, number
        case openParenthesis, closeParenthesis, openBracket, closeBracket, openBrace, closeBrace, backtick
        case dot, optionalDot, ellipsis, comma, colon, semicolon, question, arrow
        case assign, addAssign, logicalAssign, otherAssign
        case or, and, bitwise, equality, relation, plus, minus, star, slash, otherProduct
        case not, tilde, increment
    }

    var kind = Kind.end
    var start = 0
    /// The number of a name or a string, or a small integer itself; -1 for any other number.
    var value: Int32 = 0
    var followsLineBreak = false

    var keyword: Keyword? { kind == .name && value <= Keyword.yield.rawValue ? Keyword(rawValue: value) : nil }
}

/// The words that the parser tells apart, `yield` last. The raw value is the word's number in every `StringPool`.
enum Keyword: Int32, CaseIterable {
    case `as`, async, await, `break`, `case`, `catch`, `class`, const, constructor, `continue`, debugger, `default`
    case delete, `do`, `else`, export, extends, `false`, finally, `for`, from, function, get, `if`, `import`, `in`
    case instanceof, `let`, new, null, of, require, `return`, set, `static`, `super`, `switch`, this, `throw`, `true`
    case `try`, typeof, undefined, `var`, void, `while`, with, yield

    var spelling: String { Self.spellings[Int(rawValue)] }

    private static let spellings = """
        as async await break case catch class const constructor continue debugger default \
        delete do else export extends false finally for from function get if import in \
        instanceof let new null of require return set static super switch this throw true \
        try typeof undefined var void while with yield
        """.utf8.split(separator: 0x20).map { String(decoding: $0, as: UTF8.self) }
}
