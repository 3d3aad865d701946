import Bytes

// Functions, objects and classes.
extension Parser {
    mutating func function() throws -> Index {
        let start = token.start
        try advance()
        let isGenerator = try take(.star)
        let name = token.kind == .name ? token.value : -1
        if name >= 0 { try advance() }
        return try parametersAndBody(named: name, isGenerator: isGenerator, at: start)
    }

    private mutating func parametersAndBody(named name: Int32, isGenerator: Bool, at start: Int) throws -> Index {
        guard token.kind == .openParenthesis else { throw unexpected }
        let parameters = try tree.add(.last, at: start, first: items(until: .closeParenthesis))
        let body = try block(isFunctionBody: true)
        return tree.add(isGenerator ? .generator : .function, value: name, at: start, parameters, body)
    }

    /// Its parameters were read as an expression, before the arrow showed what they are.
    mutating func arrow(taking head: Index, allowsIn: Bool) throws -> Index {
        let start = tree.position(of: head)
        let parameters = tree.kind(of: head) == .last ? head : tree.add(.last, at: start, first: head)
        try advance()
        let body =
            try token.kind == .openBrace
            ? block(isFunctionBody: true) : tree.add(.return, at: token.start, first: assignment(allowsIn: allowsIn))
        return tree.add(.arrow, at: start, parameters, body)
    }

    mutating func object() throws -> Index {
        let start = token.start
        try advance()
        var members = SyntaxTree.List()
        while token.kind != .closeBrace {
            try tree.append(token.kind == .ellipsis ? assignment() : member(isInClass: false), to: &members)
            guard try take(.comma) else { break }
        }
        try expect(.closeBrace)
        return tree.add(.object, at: start, first: members.first)
    }

    mutating func classDefinition() throws -> Index {
        try descend()
        defer { ascend() }
        let start = token.start
        try advance()
        let name = token.kind == .name && token.keyword != .extends ? token.value : -1
        if name >= 0 { try advance() }
        let parent = try take(.extends) ? suffixes(of: superclass(), allowsCalls: true) : tree.add(.nothing, at: start)
        var members = SyntaxTree.List(first: parent, last: parent)
        try expect(.openBrace)
        while try !take(.closeBrace) {
            if try !take(.semicolon) { try tree.append(member(isInClass: true), to: &members) }
        }
        return tree.add(.class, value: name, at: start, first: members.first)
    }

    private mutating func superclass() throws -> Index {
        try token.keyword == .class ? classDefinition() : token.keyword == .function ? function() : pattern()
    }

    private var beginsKey: Bool {
        token.kind == .name || token.kind == .text || token.kind == .number || token.kind == .openBracket
            || token.kind == .star
    }

    private mutating func member(isInClass: Bool) throws -> Index {
        try descend()
        defer { ascend() }
        let start = token.start
        var (isGenerator, isGetter, isSetter) = (false, false, false)
        var key: Token
        var computedKey = SyntaxTree.none
        // A modifier is a key itself unless another key follows it.
        while true {
            if try take(.star) { isGenerator = true }
            guard beginsKey else { throw unexpected }
            key = token
            try advance()
            if key.kind == .openBracket {
                computedKey = try assignment()
                try expect(.closeBracket)
            }
            if key.keyword == .static, token.kind == .openBrace { return try block(isFunctionBody: true) }
            guard let word = key.keyword, word == .static || word == .async || word == .get || word == .set, beginsKey
            else { break }
            (isGetter, isSetter) = (word == .get, word == .set)
        }
        let name = key.kind == .number ? names.intern(String(key.value)) : key.value
        let value: Index
        if token.kind == .openParenthesis {
            value = try parametersAndBody(named: -1, isGenerator: isGenerator, at: start)
        } else if try take(isInClass ? .assign : .colon) {
            value = try assignment()
        } else {
            value = try isInClass ? tree.add(.nothing, at: start) : shorthand(name, at: start)
        }
        if isSetter { return tree.add(.other, at: start, first: value) }
        guard computedKey == SyntaxTree.none else { return tree.add(.computedProperty, at: start, computedKey, value) }
        return tree.add(isGetter ? .getter : .property, value: name, at: start, first: value)
    }

    /// `{ name }`, or in a pattern `{ name = fallback }`.
    private mutating func shorthand(_ name: StringPool.Name, at start: Int) throws -> Index {
        let variable = tree.add(.name, value: name, at: start)
        return try take(.assign) ? tree.add(.assign, at: start, variable, assignment()) : variable
    }
}
