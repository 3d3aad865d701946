import Bytes

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

package enum Base64 {
    /// Takes the standard and the URL alphabet, with or without padding, as tokens are written in all four ways.
    package static func decode(_ text: some Sequence<UInt8>) -> [UInt8]? {
        var digits = Array(text).map { $0.is("-") ? UInt8(ascii: "+") : $0.is("_") ? UInt8(ascii: "/") : $0 }
        while digits.last?.is("=") == true { digits.removeLast() }
        digits += repeatElement(UInt8(ascii: "="), count: (4 - digits.count % 4) % 4)
        return Data(base64Encoded: Data(digits)).map(Array.init)
    }

    package static func encode(_ bytes: [UInt8]) -> String { Data(bytes).base64EncodedString() }
}
