import Bytes
import Cryptography
import Text

/// Takes the entries that hold nothing but a name and hashes out of a seal's XML. They are nearly all of it, and a tree
/// of them would cost ten times as much.
final class PlainSealEntries {
    private(set) var entries: [(name: String, hash: SignedHash)] = []
    /// Which of the two lists is wanted. The first is passed over for the second.
    let isFirstVersion: Bool

    init(isFirstVersion: Bool) { self.isFirstVersion = isFirstVersion }

    func take(under list: ByteView, _ entry: ByteView) -> Bool {
        var rest = entry
        func skip(_ markup: StaticString) -> Bool {
            guard rest.matches(markup) else { return false }
            rest = rest.clamped(from: markup.utf8CodeUnitCount)
            return true
        }
        func text(between open: StaticString, _ close: StaticString) -> ByteView? {
            guard skip(open), let end = rest.offset(of: UInt8(ascii: "<")) else { return nil }
            let text = rest.clamped(from: 0, to: end)
            rest = rest.clamped(from: end)
            return skip(close) ? text : nil
        }
        // An entity or a NUL in a name is left to the parser.
        guard let name = text(between: "<key>", "</key>"), name.offset(of: UInt8(ascii: "&")) == nil,
            name.offset(of: 0) == nil
        else { return false }
        if list.matches("<key>files</key>") {
            guard let digits = text(between: "<data>", "</data>") else { return false }
            guard isFirstVersion else { return true }
            guard let hash = Self.hash(digits, count: 20) else { return false }
            entries.append((name.string, SignedHash(digest: .sha1, value: hash)))
            return true
        }
        guard !isFirstVersion, list.matches("<key>files2</key>"), skip("<dict>"),
            !skip("<key>hash</key>") || text(between: "<data>", "</data>") != nil,
            let digits = text(between: "<key>hash2</key><data>", "</data></dict>"),
            let hash = Self.hash(digits, count: 32)
        else { return false }
        entries.append((name.string, SignedHash(digest: .sha256, value: hash)))
        return true
    }

    private static func hash(_ digits: ByteView, count: Int) -> [UInt8]? {
        let start = digits.endOfRun(from: 0, while: \.isWhitespace)
        let end = digits.startOfRun(before: digits.count, while: \.isWhitespace)
        return Base64.decode(digits.clamped(from: start, to: end).array).flatMap { $0.count == count ? $0 : nil }
    }
}
