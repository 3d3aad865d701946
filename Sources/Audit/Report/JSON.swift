import Bytes
import Text

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

package enum JSON {
    /// Keys are sorted, so equal values give equal bytes.
    package static func text(of value: some Encodable, snakeCase: Bool = true) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
        if snakeCase { encoder.keyEncodingStrategy = .convertToSnakeCase }
        return try encoder.encode(value).withUnsafeBytes { escapingControls(ByteView($0)) } + "\n"
    }

    package static func decode<Value: Decodable>(_ type: Value.Type, from bytes: [UInt8]) throws -> Value {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        return try decoder.decode(type, from: Data(bytes.withView(\.decodedText)))
    }

    /// JSON lets these stand as they are, but a terminal or a CI log would act on them.
    private static func escapingControls(_ json: ByteView) -> String {
        var text = json.string.substituting("##", with: "#\\u0023")
        guard [0x7f, 0xc2, 0xe2].contains(where: { json.offset(of: $0) != nil }) else { return text }
        for scalar in [0x7f...0x9f, 0x2028...0x202e, 0x2066...0x2069].joined().compactMap({ Unicode.Scalar($0) }) {
            text = text.substituting(String(scalar), with: scalar.jsonEscape)
        }
        return text
    }
}

extension Unicode.Scalar {
    /// For a scalar of the Basic Multilingual Plane. YAML reads it too.
    package var jsonEscape: String { "\\u" + ("000" + String(value, radix: 16)).suffix(4) }
}

/// An optional that is written as `null` instead of being left out, and that may be missing when read.
@propertyWrapper
package struct Nullable<Value: Codable & Sendable & Equatable>: Codable, Sendable, Equatable {
    package var wrappedValue: Value?

    package init(wrappedValue: Value?) { self.wrappedValue = wrappedValue }
    package init(from decoder: any Decoder) throws { wrappedValue = try Value?(from: decoder) }
    package func encode(to encoder: any Encoder) throws { try wrappedValue.encode(to: encoder) }
}

extension KeyedDecodingContainer {
    package func decode<Value>(_: Nullable<Value>.Type, forKey key: Key) throws -> Nullable<Value> {
        Nullable(wrappedValue: try decodeIfPresent(Value.self, forKey: key))
    }
}
