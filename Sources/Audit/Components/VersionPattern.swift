import Bytes
import Text

/// How a binary states the version of a library: within a banner, or as a literal next to a known one.
package struct VersionPattern: Sendable {
    private enum Form {
        case banner(before: String)
        case literal(before: String)
        case beforeText(String)
        case afterLiteral(ending: String)
        case beforeLiteral(beginning: String)
    }

    /// Swift aligns its literals.
    private static let longestPadding = 16

    private let form: Form

    /// From a cell of the catalogue.
    init?(_ text: String) {
        if let ending = text.removing(suffix: "|#") {
            form = .afterLiteral(ending: ending)
        } else if let beginning = text.removing(prefix: "#|") {
            form = .beforeLiteral(beginning: beginning)
        } else if let after = text.removing(prefix: "#") {
            form = .beforeText(after)
        } else if let before = text.removing(suffix: "#") {
            form = before.removing(prefix: "|").map { .literal(before: "\0" + $0) } ?? .banner(before: before)
        } else {
            return nil
        }
    }

    /// Whether a match alone shows that the library is there.
    package var provesPresence: Bool {
        switch form {
        case .banner, .beforeText: true
        case .literal, .afterLiteral, .beforeLiteral: false
        }
    }

    /// What to search for. With each first digit, so that a mere mention does not use up a phrase's few places.
    package var phrases: [String] {
        switch form {
        case .banner(let before), .literal(let before): (0...9).map { "\(before)\($0)" }
        case .beforeText(let text), .afterLiteral(let text), .beforeLiteral(let text): [text]
        }
    }

    /// `offset` is where one of the phrases was found.
    package func version(in bytes: ByteView, at offset: Int) -> String? {
        switch form {
        case .banner(let before):
            let start = offset + before.utf8.count
            guard let version = PackageVersion.text(in: bytes, at: start) else { return nil }
            // Messages and BoringSSL name versions of OpenSSL too; its own banner goes on with the date.
            let next = bytes.endOfRun(from: start + version.utf8.count, limit: 4) { $0.is(" ") }
            return before != "OpenSSL " || bytes.peek(next).isDigit ? version : nil
        case .literal(let before):
            return Self.wholeVersion(bytes.cString(at: offset + before.utf8.count, limit: 40))
        case .afterLiteral(let ending):
            let end = offset + ending.utf8.count
            let start = bytes.endOfRun(from: end, limit: Self.longestPadding) { $0 == 0 }
            return start > end ? Self.wholeVersion(bytes.cString(at: start, limit: 40)) : nil
        case .beforeLiteral:
            let end = bytes.startOfRun(before: offset, limit: Self.longestPadding) { $0 == 0 }
            return end < offset ? Self.wholeVersion(in: bytes, endingAt: end) : nil
        case .beforeText:
            return Self.wholeVersion(in: bytes, endingAt: offset)
        }
    }

    private static func wholeVersion(in bytes: ByteView, endingAt end: Int) -> String? {
        wholeVersion(bytes.clamped(from: bytes.startOfRun(before: end, limit: 40) { $0 != 0 }, to: end))
    }

    private static func wholeVersion(_ literal: ByteView) -> String? {
        guard let version = PackageVersion.text(in: literal, at: 0), version.utf8.count == literal.count else {
            return nil
        }
        // Not a decimal number, and not an IP address.
        return version.pieces(separatedBy: "-").first?.pieces(separatedBy: ".").count == 3 ? version : nil
    }
}
