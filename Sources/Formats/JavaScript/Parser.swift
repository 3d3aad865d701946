import Bytes

/// Parses scripts and modules up to ECMAScript 2024, one statement of the top level at a time, so that a bundle's
/// tree is never held whole. It accepts more than the language does: it does not have to run what it reads.
package struct Parser {
    typealias Index = SyntaxTree.Index

    /// Statements and expressions within each other.
    private static let deepest = 400

    package internal(set) var tree = SyntaxTree()
    var tokenizer: Tokenizer
    private var depth = 0
    /// The names that the open functions and blocks have declared so far.
    private var functionVariables: [StringPool.Name] = []
    private var blockVariables: [StringPool.Name] = []

    package init(names: consuming StringPool) { tokenizer = Tokenizer(ByteView(), from: 0, names: names) }

    package var names: StringPool {
        _read { yield tokenizer.names }
        _modify { yield &tokenizer.names }
    }

    /// Turns to a script, which may be one of several in a page.
    package mutating func begin(_ range: Range<Int>, of bytes: ByteView) throws {
        tokenizer = Tokenizer(bytes.clamped(from: 0, to: range.upperBound), from: range.lowerBound, names: names)
        tree.reserve(forBytes: range.count)
        try advance()
    }

    /// Replaces the tree. Nil at the end of the script.
    package mutating func nextStatement() throws -> SyntaxTree.Index? {
        tree.removeAll()
        depth = 0
        functionVariables.removeAll(keepingCapacity: true)
        blockVariables.removeAll(keepingCapacity: true)
        return token.kind == .end ? nil : try statement()
    }

    var token: Token { tokenizer.token }

    mutating func advance() throws { try tokenizer.advance() }

    mutating func take(_ kind: Token.Kind) throws -> Bool {
        guard token.kind == kind else { return false }
        try advance()
        return true
    }

    mutating func take(_ keyword: Keyword) throws -> Bool {
        guard token.kind == .name, token.value == keyword.rawValue else { return false }
        try advance()
        return true
    }

    mutating func expect(_ kind: Token.Kind) throws {
        guard try take(kind) else { throw unexpected }
    }

    var unexpected: ReadError { tokenizer.error(token.kind == .end ? "an early end" : "a syntax error") }

    /// Each call is paired with `ascend`, except where an error ends the statement.
    mutating func descend() throws {
        depth += 1
        guard depth <= Self.deepest else { throw tokenizer.error("more than \(Self.deepest) levels of nesting") }
    }

    mutating func ascend() { depth -= 1 }

    private mutating func statement() throws -> Index {
        try descend()
        defer { ascend() }
        let start = token.start
        if token.kind == .openBrace { return try block() }
        if try take(.semicolon) { return SyntaxTree.none }
        switch token.keyword {
        case .var, .const: return try ending(declarations())
        case .let where startsDeclaration: return try ending(declarations())
        case .function, .class: return try namedDeclaration()
        case .async where tokenizer.nextByte.is("f"):
            try advance()
            return try token.keyword == .function ? namedDeclaration() : ending(expression())
        case .if: return try conditions()
        case .for: return try loop()
        case .while, .with:
            try advance()
            let test = try parenthesized()
            return try list(test, statement())
        case .do:
            try advance()
            let body = try statement()
            guard try take(.while) else { throw unexpected }
            let test = try parenthesized()
            _ = try take(.semicolon)
            return list(body, test)
        case .switch:
            try advance()
            let subject = try parenthesized()
            return try list(subject, block())
        case .try: return try attempt()
        case .return, .throw, .break, .continue, .debugger:
            let kind: SyntaxTree.Kind = token.keyword == .return ? .return : .other
            try advance()
            let value = try isAtStatementEnd ? SyntaxTree.none : expression()
            return try ending(tree.add(kind, at: start, first: value))
        case .import where !tokenizer.nextByte.isOne(of: "(."): return try ending(imports())
        case .export: return try export()
        default:
            let value = try expression()
            let isLabel = try tree.kind(of: value) == .name && take(.colon)
            return try isLabel ? statement() : ending(value)
        }
    }

    private var startsDeclaration: Bool { !tokenizer.nextByte.isOne(of: "=.(;,)") }

    private var isAtStatementEnd: Bool {
        token.kind == .semicolon || token.kind == .closeBrace || token.kind == .end || token.followsLineBreak
    }

    private mutating func ending(_ node: Index) throws -> Index {
        guard isAtStatementEnd else { throw unexpected }
        _ = try take(.semicolon)
        return node
    }

    private mutating func list(_ first: Index, _ second: Index) -> Index {
        guard first != SyntaxTree.none else { return second }
        return tree.add(.other, at: tree.position(of: first), first, second)
    }

    private mutating func parenthesized() throws -> Index {
        try expect(.openParenthesis)
        let value = try expression()
        try expect(.closeParenthesis)
        return value
    }

    /// Also the body of a switch, whose labels are passed over.
    mutating func block(isFunctionBody: Bool = false) throws -> Index {
        let start = token.start
        let (functionMark, blockMark) = (functionVariables.count, blockVariables.count)
        try expect(.openBrace)
        var statements = SyntaxTree.List()
        while token.kind != .closeBrace {
            if try take(.case) {
                try tree.append(expression(), to: &statements)
                try expect(.colon)
            } else if try take(.default) {
                try expect(.colon)
            } else {
                try tree.append(statement(), to: &statements)
            }
        }
        try advance()
        if isFunctionBody {
            blockVariables += functionVariables[functionMark...]
            functionVariables.removeLast(functionVariables.count - functionMark)
        }
        return scope(declaringFrom: blockMark, around: statements.first, at: start)
    }

    private mutating func scope(declaringFrom mark: Int, around statements: Index, at start: Int) -> Index {
        var children = SyntaxTree.List()
        while blockVariables.count > mark {
            tree.append(tree.add(.declaration, value: blockVariables.removeLast(), at: start), to: &children)
        }
        tree.append(statements, to: &children)
        return tree.add(.scope, at: start, first: children.first)
    }

    private mutating func declare(_ pattern: Index, inFunction: Bool) {
        let tree = tree
        tree.forEachName(inPattern: pattern) { inFunction ? functionVariables.append($0) : blockVariables.append($0) }
    }

    /// In the head of a loop, it stops before `in` or `of`, and its result is the pattern.
    private mutating func declarations(allowsIn: Bool = true) throws -> Index {
        let (start, isVar) = (token.start, token.keyword == .var)
        var assignments = SyntaxTree.List()
        repeat {
            try advance()
            let pattern = try pattern()
            declare(pattern, inFunction: isVar)
            if !allowsIn, token.keyword == .in || token.keyword == .of { return pattern }
            guard try take(.assign) else { continue }
            let value = try assignment(allowsIn: allowsIn)
            tree.append(tree.add(.assign, at: tree.position(of: pattern), pattern, value), to: &assignments)
        } while token.kind == .comma
        return tree.add(.other, at: start, first: assignments.first)
    }

    private mutating func namedDeclaration() throws -> Index {
        let start = token.start
        let value = try token.keyword == .class ? classDefinition() : function()
        guard tree.value(of: value) >= 0 else { return value }
        blockVariables.append(tree.value(of: value))
        return tree.add(.assign, at: start, tree.add(.name, value: tree.value(of: value), at: start), value)
    }

    /// A chain of `else if` is a list, however long it is.
    private mutating func conditions() throws -> Index {
        let start = token.start
        var parts = SyntaxTree.List()
        while try take(.if) {
            try tree.append(parenthesized(), to: &parts)
            try tree.append(statement(), to: &parts)
            guard try take(.else) else { break }
            guard token.keyword != .if else { continue }
            try tree.append(statement(), to: &parts)
            break
        }
        return tree.add(.other, at: start, first: parts.first)
    }

    private mutating func loop() throws -> Index {
        let (start, mark) = (token.start, blockVariables.count)
        try advance()
        _ = try take(.await)
        try expect(.openParenthesis)
        var head = SyntaxTree.none
        if token.keyword == .var || token.keyword == .const || (token.keyword == .let && startsDeclaration) {
            head = try declarations(allowsIn: false)
        } else if token.kind != .semicolon {
            head = try expression(allowsIn: false)
        }
        var parts = SyntaxTree.List()
        if head != SyntaxTree.none, token.keyword == .in || token.keyword == .of {
            let takesItems = token.keyword == .of
            try advance()
            let collection = try expression()
            let item = tree.add(takesItems ? .index : .other, at: start, collection, tree.add(.other, at: start))
            tree.append(tree.add(.assign, at: start, head, item), to: &parts)
        } else {
            tree.append(head, to: &parts)
            try expect(.semicolon)
            if token.kind != .semicolon { try tree.append(expression(), to: &parts) }
            try expect(.semicolon)
            if token.kind != .closeParenthesis { try tree.append(expression(), to: &parts) }
        }
        try expect(.closeParenthesis)
        try tree.append(statement(), to: &parts)
        return scope(declaringFrom: mark, around: parts.first, at: start)
    }

    private mutating func attempt() throws -> Index {
        let start = token.start
        try advance()
        var parts = SyntaxTree.List()
        try tree.append(block(), to: &parts)
        if try take(.catch) {
            let mark = blockVariables.count
            if token.kind == .openParenthesis { try declare(parenthesized(), inFunction: false) }
            let handler = try block()
            tree.append(scope(declaringFrom: mark, around: handler, at: start), to: &parts)
        }
        if try take(.finally) { try tree.append(block(), to: &parts) }
        return tree.add(.other, at: start, first: parts.first)
    }

    /// As `local = require("module").name`, for each name.
    private mutating func imports() throws -> Index {
        let start = token.start
        try advance()
        var bindings: [(name: StringPool.Name?, local: StringPool.Name)] = []
        var isInBraces = false
        while token.kind != .text || isInBraces {
            let word = token
            guard word.kind != .end else { throw unexpected }
            try advance()
            if word.kind == .openBrace || word.kind == .closeBrace { isInBraces = word.kind == .openBrace }
            guard word.kind == .name || word.kind == .text || word.kind == .star, isInBraces || word.keyword != .from
            else { continue }
            var local = word.value
            if try take(.as) {
                local = token.value
                try expect(.name)
            }
            bindings.append((isInBraces ? word.value : nil, local))
        }
        let module = token.value
        try advance()
        if try take(.with) { _ = try pattern() }
        var assignments = SyntaxTree.List()
        for (name, local) in bindings {
            let require = tree.add(.name, value: Keyword.require.rawValue, at: start)
            var value = tree.add(.call, at: start, require, tree.add(.text, value: module, at: start))
            if let name { value = tree.add(.member, value: name, at: start, first: value) }
            tree.append(tree.add(.assign, at: start, tree.add(.name, value: local, at: start), value), to: &assignments)
        }
        return tree.add(.other, at: start, first: assignments.first)
    }

    private mutating func export() throws -> Index {
        try advance()
        if try take(.default) { return try token.kind == .openBrace ? ending(expression()) : statement() }
        guard token.kind == .openBrace || token.kind == .star else { return try statement() }
        let last: Token.Kind = token.kind == .star ? .text : .closeBrace
        while try !take(last) {
            guard token.kind != .end else { throw unexpected }
            try advance()
        }
        if try take(.from) { try expect(.text) }
        return try ending(SyntaxTree.none)
    }
}
