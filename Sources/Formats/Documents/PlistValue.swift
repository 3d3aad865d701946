import Text
import Time

/// A property list, or any part of one.
package enum PlistValue: Sendable, Equatable {
    case string(String)
    case boolean(Bool)
    case integer(Int64)
    /// Only for numbers too large for `integer`.
    case unsigned(UInt64)
    case real(Double)
    case date(Timestamp)
    case data([UInt8])
    case array([PlistValue])
    case dictionary([String: PlistValue])

    package subscript(key: String) -> PlistValue? { dictionary?[key] }

    package var string: String? { if case .string(let value) = self { value } else { nil } }
    package var date: Timestamp? { if case .date(let value) = self { value } else { nil } }
    package var data: [UInt8]? { if case .data(let value) = self { value } else { nil } }
    package var array: [PlistValue]? { if case .array(let value) = self { value } else { nil } }
    package var dictionary: [String: PlistValue]? { if case .dictionary(let value) = self { value } else { nil } }

    /// A Boolean, or a number that stands for one.
    package var boolean: Bool? {
        switch self {
        case .boolean(let value): value
        case .integer(let value): value != 0
        case .real(let value): value != 0
        default: nil
        }
    }

    /// Also takes the words that people type for a Boolean, which are all that an OpenStep file has.
    package var looseBoolean: Bool? {
        guard let word = string?.trimmed.asciiLowercased else { return boolean }
        return ["yes", "true", "1"].contains(word) ? true : ["no", "false", "0"].contains(word) ? false : nil
    }

    /// A string, or a number where a string belongs.
    package var text: String? {
        switch self {
        case .string(let value): value
        case .integer(let value): String(value)
        case .unsigned(let value): String(value)
        case .real(let value): String(value)
        default: nil
        }
    }

    /// The items of an array, or a lone value as if it were the only item.
    package var items: [PlistValue] { array ?? [self] }
    package var strings: [String] { items.compactMap(\.string) }

    /// A dictionary's contents, ordered by key.
    package var entries: [(key: String, value: PlistValue)] { (dictionary ?? [:]).sorted { $0.key < $1.key } }

    /// One short line, for evidence.
    package var summary: String {
        switch self {
        case .string(let value): value
        case .boolean(let value): String(value)
        case .integer, .unsigned, .real: text ?? ""
        case .date(let value): value.description
        case .data(let bytes): "<\(bytes.count.counting("byte"))>"
        case .array(let items): "[" + items.prefix(20).map(\.summary).joined(separator: ", ") + "]"
        case .dictionary: "{" + entries.prefix(20).map { "\($0): \($1.summary)" }.joined(separator: ", ") + "}"
        }
    }
}

extension PlistValue: ExpressibleByStringInterpolation, ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
    ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    package init(stringLiteral value: String) { self = .string(value) }
    package init(booleanLiteral value: Bool) { self = .boolean(value) }
    package init(integerLiteral value: Int64) { self = .integer(value) }
    package init(arrayLiteral items: PlistValue...) { self = .array(items) }
    package init(dictionaryLiteral entries: (String, PlistValue)...) {
        self = .dictionary(Dictionary(entries) { _, last in last })
    }
}
