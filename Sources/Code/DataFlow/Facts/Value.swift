import Bytes
import Text

/// What is known of an argument.
package struct Value: Sendable, Hashable {
    package enum Form: Sendable, Hashable {
        case unknown
        case integer(Int)
        /// An imported constant or a class.
        case symbol(String)
        case text(String)
        case bytes([UInt8])
        /// Text put together from literals and, where a piece is nil, something unknown.
        case template([String?])
        /// An array's items, or a dictionary's keys each followed by its value.
        case collection([Value])
        /// One of these, depending on the path taken.
        case either([Value])
        /// Computed from this constant and nothing else.
        indirect case derived(Value)
    }

    /// A call whose result went into a value. It is a class because values are copied often, and share their sources.
    package final class Source: Sendable, Hashable {
        /// A C function, a selector, or a Swift name with its module.
        package let name: String
        package let title: String
        package let address: UInt64
        /// Its first explicit argument, if that is a number.
        package let argument: Int?
        let guardKind: GuardKind?

        init(name: String, title: String, address: UInt64, argument: Int?, guardKind: GuardKind?) {
            self.name = name
            self.title = title
            self.address = address
            self.argument = argument
            self.guardKind = guardKind
        }

        package static func == (left: Source, right: Source) -> Bool {
            left === right
                || (left.address == right.address && left.argument == right.argument && left.name == right.name)
        }

        package func hash(into hasher: inout Hasher) { hasher.combine(address) }

        /// It only moves a value from one type to another.
        package var isPlumbing: Bool {
            ["ridge", "objc_", "swift_", "__DataStorage", "_builtin", "_Representation"].contains(where: name.includes)
        }
        package var isTelling: Bool { !name.isEmpty && !isPlumbing }
    }

    package static var unknown: Value { Value(form: .unknown) }

    package internal(set) var form: Form
    /// The nearest first.
    package internal(set) var sources: [Source] = []
    /// The literals that went into it in any way, the nearest first.
    package internal(set) var literals: [String] = []
    /// The call whose very result it is.
    var producer: String?
    package internal(set) var dependsOnParameter = false
    /// The same for the same object, among the calls of one binary.
    package internal(set) var identity: Int?
    /// Of the object, or of the class that a message is sent to.
    package internal(set) var className: String?

    /// Itself, or each value that it may have.
    package var alternatives: [Value] {
        if case .either(let values) = form { values.flatMap(\.alternatives) } else { [self] }
    }

    /// Swift 6.3's optimiser crashes where it inlines this into the rules of the fuzzer's build.
    @inline(never) package var integer: Int? { if case .integer(let number) = form { number } else { nil } }
    package var symbol: String? { if case .symbol(let name) = form { name } else { nil } }
    package var text: String? { if case .text(let text) = form { text } else { nil } }

    /// All the values that a number can have, or nil if one of them is not known.
    package var integers: [Int]? {
        guard isInteger else { return nil }
        return integer.map { [$0] } ?? alternatives.compactMap(\.integer)
    }

    var isInteger: Bool {
        if case .either(let values) = form { values.allSatisfy(\.isInteger) } else { integer != nil }
    }

    var isConstantData: Bool {
        switch form {
        case .text, .bytes: true
        case .derived(let constant): constant.isConstantData
        case .either(let values): !values.isEmpty && values.allSatisfy(\.isConstantData)
        default: false
        }
    }

    /// The literal bytes that it always comes from.
    package var constantData: [UInt8]? {
        switch form {
        case .text(let text): Array(text.utf8)
        case .bytes(let bytes): bytes
        case .derived(let constant): constant.constantData
        case .either(let values): isConstantData ? values.first?.constantData : nil
        default: nil
        }
    }

    /// Every text in it, with `…` for an unknown piece.
    package var texts: [String] {
        switch form {
        case .text(let text): [text]
        case .template(let pieces): [pieces.map { $0 ?? "…" }.joined()]
        case .collection(let values), .either(let values): values.flatMap(\.texts)
        default: []
        }
    }

    /// Every imported constant in it.
    package var symbols: [String] {
        switch form {
        case .symbol(let name): [name]
        case .collection(let values), .either(let values): values.flatMap(\.symbols)
        default: []
        }
    }

    /// What a dictionary, or one inside it, holds under a constant or a literal.
    package func values(forKey key: String) -> [Value] {
        alternatives.flatMap { value -> [Value] in
            guard case .collection(let items) = value.form else { return [] }
            return zip(items, items.dropFirst()).filter { ($0.0.symbol ?? $0.0.text) == key }.flatMap(\.1.alternatives)
                + items.flatMap { $0.values(forKey: key) }
        }
    }

    /// The nearest source whose symbol or selector holds one of these texts.
    package func source(naming parts: [String]) -> Source? { sources.first { parts.contains(where: $0.name.includes) } }

    func description(spelling spell: (Int) -> String = { String($0) }) -> String {
        switch form {
        case .unknown:
            className.map { "a \($0)" } ?? producer.map { "from " + $0 }
                ?? "unknown"
        case .integer(let number): spell(number)
        case .symbol(let name): name.removing(prefix: "OBJC_CLASS_$_") ?? name
        case .text, .template: "\"\(texts.joined())\""
        case .bytes(let bytes): bytes.allSatisfy(\.isPrintable) ? "\"\(bytes.withView(\.string))\"" : "0x" + bytes.hex
        case .collection(let items):
            "[" + items.filter { $0.form != .unknown }.map { $0.description() }.joined(separator: ", ") + "]"
        case .either(let values): values.map { $0.description(spelling: spell) }.uniqued().joined(separator: " or ")
        case .derived(let constant): "from " + constant.description()
        }
    }
}
