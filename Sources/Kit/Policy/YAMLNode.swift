import CYAML
import Text

/// A mistake in a policy file.
package struct PolicyError: Error, CustomStringConvertible {
    package let line: Int
    package let problem: String

    package var description: String { "line \(line): \(problem)" }
}

/// A place in a YAML document. Aliases are followed only on demand, so that a cycle costs nothing.
/// Every scalar is text: a fingerprint may look like a number.
package struct YAMLNode {
    private enum Content {
        case scalar(String)
        case null
        case sequence([Int])
        case mapping([(key: Int, value: Int)])
    }

    /// In bytes of text, with every alias written out. Four times the largest policy file.
    private static let largestExpansion = 16 << 20

    private let document: [(content: Content, line: Int)]
    private let index: Int

    var line: Int { document[index].line }
    var isNull: Bool { if case .null = document[index].content { true } else { false } }
    package var isMapping: Bool { if case .mapping = document[index].content { true } else { false } }
    package var scalar: String? { if case .scalar(let text) = document[index].content { text } else { nil } }

    package subscript(key: String) -> YAMLNode? { (try? pairs(of: key))?.first { $0.key.scalar == key }?.value }

    /// Nil for a text without a document.
    package static func root(of text: String) throws -> YAMLNode? {
        var parser = yaml_parser_t()
        let bytes = Array(text.utf8) + [0x0a]
        // The parser keeps pointers to itself and to its input.
        let document = try withUnsafeMutablePointer(to: &parser) { parser in
            try bytes.withUnsafeBufferPointer { input in
                try YAMLBounds.check(input)
                yaml_parser_initialize(parser)
                defer { yaml_parser_delete(parser) }
                yaml_parser_set_input_string(parser, input.baseAddress, input.count)
                let first = try nextDocument(of: parser, in: input)
                if let second = try nextDocument(of: parser, in: input).first {
                    throw PolicyError(line: second.line, problem: "a policy is one YAML document; remove the ---")
                }
                return first
            }
        }
        guard !document.isEmpty else { return nil }
        let root = YAMLNode(document: document, index: 0)
        var sizes = [Int?](repeating: nil, count: document.count)
        _ = try root.expandedSize(remembering: &sizes)
        return root
    }

    /// Throws when aliases repeat so much that reading the policy would take far longer than its size suggests.
    private func expandedSize(remembering sizes: inout [Int?]) throws -> Int {
        if let size = sizes[index] { return size }
        // What a cycle finds here.
        sizes[index] = 1
        var size = 1
        var children: [Int] = []
        switch document[index].content {
        case .scalar(let text): size += text.utf8.count
        case .sequence(let items): children = items
        case .mapping(let pairs): children = pairs.flatMap { [$0.key, $0.value] }
        case .null: break
        }
        for child in children {
            size += try YAMLNode(document: document, index: child).expandedSize(remembering: &sizes)
            guard size <= Self.largestExpansion else { throw error("its aliases repeat too much") }
        }
        sizes[index] = size
        return size
    }

    private static func nextDocument(
        of parser: UnsafeMutablePointer<yaml_parser_t>, in input: UnsafeBufferPointer<UInt8>
    )
        throws -> [(content: Content, line: Int)]
    {
        func elements<Element>(_ start: UnsafeMutablePointer<Element>?, _ end: UnsafeMutablePointer<Element>?)
            -> [Element]
        {
            guard let start, let end else { return [] }
            return Array(UnsafeBufferPointer(start: start, count: end - start))
        }
        var document = yaml_document_t()
        guard yaml_parser_load(parser, &document) == 1 else {
            let state = parser.pointee
            let linesBefore =
                state.error == YAML_READER_ERROR
                ? input.prefix(state.problem_offset).count { $0 == 0x0a } : state.problem_mark.line
            let problem = state.problem.map { String(cString: $0) } ?? "it cannot be parsed"
            let isAlias =
                state.context.map { String(cString: $0).includes("alias") } == true || problem.includes("alias")
            let hint = isAlias ? "; put quotes around a value that starts with *" : ""
            throw PolicyError(line: linesBefore + 1, problem: "not valid YAML: \(problem)" + hint)
        }
        defer { yaml_document_delete(&document) }
        return elements(document.nodes.start, document.nodes.top).map { node in
            let content: Content
            switch node.type {
            case YAML_SEQUENCE_NODE:
                let items = node.data.sequence.items
                content = .sequence(elements(items.start, items.top).map { Int($0) - 1 })
            case YAML_MAPPING_NODE:
                let pairs = node.data.mapping.pairs
                content = .mapping(elements(pairs.start, pairs.top).map { (Int($0.key) - 1, Int($0.value) - 1) })
            default:
                let scalar = node.data.scalar
                let text = String(
                    decoding: UnsafeBufferPointer(start: scalar.value, count: scalar.length), as: UTF8.self)
                let isNull = scalar.style == YAML_PLAIN_SCALAR_STYLE && ["", "~", "null"].contains(text)
                content = isNull ? .null : .scalar(text)
            }
            return (content, node.start_mark.line + 1)
        }
    }

    package func error(_ problem: String) -> PolicyError { PolicyError(line: line, problem: problem) }

    func error(unknown what: String, _ word: String, among known: [String]) -> PolicyError {
        let hint =
            word.closest(among: known).map { "; did you mean \($0)?" }
            ?? (known.count <= 16 ? "; use one of \(known.joined(separator: ", "))" : "")
        return error("unknown \(what) '\(word.shortened(to: 80))'" + hint)
    }

    /// The items of a list, or a lone value as if it were the only item.
    package var items: [YAMLNode] {
        guard case .sequence(let items) = document[index].content else { return isNull ? [] : [self] }
        return items.map { YAMLNode(document: document, index: $0) }
    }

    package func text(for name: String) throws -> String {
        guard case .scalar(let text) = document[index].content else {
            throw error(isNull ? "\(name) needs a value" : "\(name) takes one value, not a list or keys")
        }
        return text
    }

    /// One value or a list of them, but never none, which would widen or void the entry unnoticed.
    func texts(for name: String) throws -> [String] {
        let texts = try items.map { try $0.text(for: name) }
        guard !texts.isEmpty, !texts.contains("") else { throw error("\(name) needs a value") }
        return texts
    }

    func choice<Choice: CaseIterable & RawRepresentable<String>>(for name: String) throws -> Choice {
        let word = try text(for: name)
        guard let choice = Choice(rawValue: word) else {
            throw error(unknown: "value of \(name)", word, among: Choice.allCases.map(\.rawValue))
        }
        return choice
    }

    package func pairs(of name: String) throws -> [(key: YAMLNode, value: YAMLNode)] {
        guard case .mapping(let pairs) = document[index].content else {
            if isNull { return [] }
            throw error("\(name) must consist of 'key: value' lines")
        }
        return pairs.map { (YAMLNode(document: document, index: $0), YAMLNode(document: document, index: $1)) }
    }

    /// The values by key. A key that is not known, or is given twice without being repeatable, is an error.
    func fields(of name: String, known: [String], repeatable: [String] = []) throws -> [String: YAMLNode] {
        var fields: [String: YAMLNode] = [:]
        for (key, value) in try pairs(of: name) {
            let word = try key.text(for: "a key")
            guard known.contains(word) else { throw key.error(unknown: "key", word, among: known) }
            guard fields.updateValue(value, forKey: word) == nil || repeatable.contains(word) else {
                throw key.error("\(word) is given twice")
            }
        }
        return fields
    }
}
