import Bytes
import Cryptography
import Text

/// Tells stand-ins from real secrets.
enum Placeholder {
    private static let marks = [
        "example", "sample", "dummy", "placeholder", "changeme", "change_me", "change-me", "redacted", "your", "xxxxx",
        "fake", "replace", "insert", "0000000000", "123456789", "abcdefg", "aaaaaaaa", "*****", ".....",
    ]

    /// Pieces of the keys that providers print in their own documentation.
    private static let documented = [
        "4ec39hqlyjwdarjt", "bqokikjovbii2hlw", "26phem9ahjzvu623", "tyoomqauvdedq54n", "6prnascobokt",
        "aahdqtcvch1vgwjx", "aizasydagmwka4js", "3ax6xnjp29jd6fds", "3940256099942544",
    ]

    /// How the SHA-256 begins of the keys with which GnuTLS tests itself. Media frameworks bundle that library.
    private static let selfTestKeys: Set = [
        "09416ba3e0782523", "09f1c1a4680df80b", "2859ff03b44c8f0e", "458022ddcb5598b3", "60c323abe4854b03",
        "7e38af7715bbb425", "995b8d5b08ac126a",
    ]

    static func isPublishedKey(_ der: ByteView) -> Bool { selfTestKeys.contains(Digest.sha256.hash(der).prefix(8).hex) }

    static func isStandIn(_ value: ByteView) -> Bool {
        let text = value.string.asciiLowercased
        return Set(value).count < min(7, value.count / 2) || marks.contains(where: text.includes)
            || documented.contains(where: text.includes)
    }

    /// A format string, a template or a variable that is filled in later.
    static func isTemplate(_ value: ByteView) -> Bool {
        let text = value.string
        return value.peek(0).isOne(of: "$<[%{@#")
            || ["${", "$(", "{{", "%@", "%s", "%d", "\\("].contains(where: text.includes)
    }
}
