import Bytes

extension Parser {
    mutating func expression(allowsIn: Bool = true) throws -> Index {
        let first = try assignment(allowsIn: allowsIn)
        guard token.kind == .comma else { return first }
        var items = SyntaxTree.List(first: first, last: first)
        // A list of parameters may end in a comma.
        while try take(.comma), token.kind != .closeParenthesis {
            try tree.append(assignment(allowsIn: allowsIn), to: &items)
        }
        return tree.add(.last, at: tree.position(of: first), first: items.first)
    }

    /// A chain of `? :` is a list, however long it is.
    mutating func assignment(allowsIn: Bool = true) throws -> Index {
        try descend()
        defer { ascend() }
        let start = token.start
        var branches = SyntaxTree.List()
        var value = try binary(above: 0, allowsIn: allowsIn)
        while try take(.question) {
            let chosen = try assignment()
            try expect(.colon)
            tree.append(tree.add(.last, at: start, value, chosen), to: &branches)
            value = try binary(above: 0, allowsIn: allowsIn)
        }
        value = try finishAssignment(to: value, allowsIn: allowsIn)
        guard branches.first != SyntaxTree.none else { return value }
        tree.append(value, to: &branches)
        return tree.add(.either, at: start, first: branches.first)
    }

    private mutating func finishAssignment(to target: Index, allowsIn: Bool) throws -> Index {
        let kind: SyntaxTree.Kind
        switch token.kind {
        case .arrow: return try arrow(taking: target, allowsIn: allowsIn)
        case .assign, .logicalAssign: kind = .assign
        case .addAssign: kind = .append
        case .otherAssign: kind = .other
        default: return target
        }
        try advance()
        let value = try assignment(allowsIn: allowsIn)
        return tree.add(kind, at: tree.position(of: target), target, value)
    }

    /// Zero for what is no binary operator.
    private func precedence(allowsIn: Bool) -> Int {
        switch token.kind {
        case .or: 1
        case .and: 2
        case .bitwise: 3
        case .equality: 4
        case .relation: 5
        case .name: token.keyword == .instanceof || (allowsIn && token.keyword == .in) ? 5 : 0
        case .plus, .minus: 6
        case .star, .slash, .otherProduct: 7
        default: 0
        }
    }

    private var operation: SyntaxTree.Kind {
        switch token.kind {
        case .or: .either
        case .and: .last
        case .equality: .equality
        case .plus: .sum
        default: .other
        }
    }

    /// A run of one operator is a list.
    private mutating func binary(above floor: Int, allowsIn: Bool) throws -> Index {
        var left = try unary()
        while case let level = precedence(allowsIn: allowsIn), level > floor {
            let (kind, start) = (operation, token.start)
            var operands = SyntaxTree.List(first: left, last: left)
            while precedence(allowsIn: allowsIn) == level, operation == kind {
                try advance()
                try tree.append(binary(above: level, allowsIn: allowsIn), to: &operands)
            }
            left = tree.add(kind, at: start, first: operands.first)
        }
        return left
    }

    private var beginsExpression: Bool {
        switch token.kind {
        case .name, .text, .number, .openParenthesis, .openBracket, .openBrace, .backtick, .not, .tilde, .plus, .minus,
            .slash, .increment:
            true
        default: false
        }
    }

    private mutating func unary() throws -> Index {
        let first = token
        switch (first.kind, first.keyword) {
        case (.not, _), (.tilde, _), (.plus, _), (.minus, _), (.increment, _), (.ellipsis, _), (_, .typeof), (_, .void),
            (_, .delete), (_, .await), (_, .yield):
            break
        default:
            let value = try suffixes(of: primary(), allowsCalls: true)
            guard token.kind == .increment, !token.followsLineBreak else { return value }
            try advance()
            return tree.add(.other, at: first.start, first: value)
        }
        try descend()
        defer { ascend() }
        try advance()
        if first.kind == .ellipsis { return try tree.add(.spread, at: first.start, first: assignment()) }
        if first.keyword == .await || first.keyword == .yield {
            // A promise stands for its value, and compilers write `await` as `yield`.
            _ = try take(.star)
            return try beginsExpression ? unary() : suffixes(of: tree.add(.other, at: first.start), allowsCalls: true)
        }
        let operand = try unary()
        guard tree.kind(of: operand) == .integer, first.kind == .not || first.keyword == .void else {
            return tree.add(.other, at: first.start, first: operand)
        }
        return tree.add(first.kind != .not ? .nothing : tree.value(of: operand) == 0 ? .true : .false, at: first.start)
    }

    mutating func suffixes(of base: Index, allowsCalls: Bool) throws -> Index {
        var value = base
        while true {
            let start = token.start
            switch token.kind {
            case .dot, .optionalDot:
                let isOptional = token.kind == .optionalDot
                try advance()
                if isOptional, token.kind != .name { continue }
                value = tree.add(.member, value: token.value, at: token.start, first: value)
                try expect(.name)
            case .openBracket:
                try advance()
                let key = try expression()
                try expect(.closeBracket)
                value = tree.add(.index, at: start, value, key)
            case .openParenthesis where allowsCalls:
                let arguments = try items(until: .closeParenthesis)
                value = tree.add(.call, at: start, value, arguments)
            case .backtick:
                let text = try template()
                value = tree.add(.call, at: start, value, text)
            default: return value
            }
        }
    }

    /// From the opening bracket on. The result is the first of them.
    mutating func items(until closing: Token.Kind) throws -> Index {
        try advance()
        var items = SyntaxTree.List()
        while token.kind != closing {
            try tree.append(token.kind == .comma ? tree.add(.nothing, at: token.start) : assignment(), to: &items)
            guard try take(.comma) else { break }
        }
        try expect(closing)
        return items.first
    }

    /// A name, or what destructures a value. It is parsed as the expression that it looks like.
    mutating func pattern() throws -> Index { try token.kind == .name ? leaf(.name, value: token.value) : primary() }

    private mutating func leaf(_ kind: SyntaxTree.Kind, value: Int32 = -1) throws -> Index {
        let node = tree.add(kind, value: value, at: token.start)
        try advance()
        return node
    }

    private mutating func primary() throws -> Index {
        let start = token.start
        switch token.kind {
        case .name: return try word()
        case .text: return try leaf(.text, value: token.value)
        case .number:
            return try leaf((0...SyntaxTree.largestValue).contains(token.value) ? .integer : .other, value: token.value)
        case .backtick: return try template()
        case .openBrace: return try object()
        case .openBracket: return try tree.add(.array, at: start, first: items(until: .closeBracket))
        case .openParenthesis:
            try advance()
            let value = try token.kind == .closeParenthesis ? tree.add(.last, at: start) : expression()
            try expect(.closeParenthesis)
            return value
        case .slash:
            try tokenizer.skipRegularExpression()
            return try leaf(.other)
        default: throw unexpected
        }
    }

    private mutating func word() throws -> Index {
        switch token.keyword {
        case .function: return try function()
        case .class: return try classDefinition()
        case .new: return try construction()
        case .this, .super: return try leaf(.this)
        case .true: return try leaf(.true)
        case .false: return try leaf(.false)
        case .null, .undefined: return try leaf(.nothing)
        case .async:
            let name = try leaf(.name, value: token.value)
            if token.followsLineBreak || precedence(allowsIn: true) > 0 { return name }
            if token.keyword == .function { return try function() }
            return try token.kind == .name || token.kind == .openParenthesis ? pattern() : name
        default: return try leaf(.name, value: token.value)
        }
    }

    private mutating func construction() throws -> Index {
        try descend()
        defer { ascend() }
        let start = token.start
        try advance()
        // `new.target`
        guard token.kind != .dot else { return tree.add(.other, at: start) }
        let callee = try suffixes(of: primary(), allowsCalls: false)
        let arguments = try token.kind == .openParenthesis ? items(until: .closeParenthesis) : SyntaxTree.none
        return tree.add(.construct, at: start, callee, arguments)
    }

    private mutating func template() throws -> Index {
        let start = token.start
        var pieces = SyntaxTree.List()
        while true {
            let isClosed = try tokenizer.readTemplateText()
            try tree.append(leaf(.text, value: token.value), to: &pieces)
            if isClosed { break }
            try tree.append(expression(), to: &pieces)
            guard token.kind == .closeBrace else { throw unexpected }
        }
        return pieces.first == pieces.last ? pieces.first : tree.add(.sum, at: start, first: pieces.first)
    }
}
