/// Where data comes from.
package enum SourceKind: String, CaseIterable, Sendable {
    case link
    case page
    case socket
    case network
    case input
    case password
    case document
    case pasteboard
    case keychain
    /// A value that its field or key names as a credential.
    case secret
    case location
    case contacts
    case health
    case deviceID = "device-id"
    case constant
}

/// Where data goes. A flow ends at its first sink.
package enum SinkKind: String, CaseIterable, Sendable {
    case webContent = "web-content"
    case script
    case openURL = "open-url"
    case filePath = "file-path"
    case sql
    case unarchive
    case file
    case defaults
    case keychain
    case database
    case log
    case pasteboard
    case url
    case request
    case hash
    case cryptoKey = "crypto-key"
    /// A comparison with a literal.
    case comparison
    /// A dictionary of which a literal key is read.
    case lookup

    /// The others only tell how data is tested.
    package var isReported: Bool { self != .comparison && self != .lookup }
}

/// What was done to data on its way.
package struct Treatments: OptionSet, Hashable, Sendable {
    /// Encoded, so that it cannot end a string or a tag.
    package static let escaped = Treatments(rawValue: 1)
    /// Reduced to one component of a path.
    package static let fileName = Treatments(rawValue: 2)
    package static let hashed = Treatments(rawValue: 4)

    /// It named a file, and what flows on is that file's content.
    package static let read = Treatments(rawValue: 8)
    /// It is on its way to becoming a key, so that a literal counts as a source.
    static let key = Treatments(rawValue: 16)

    static let combinationCount: Int32 = 32
    static let names: [String: Treatments] = [
        "escaped": .escaped, "file-name": .fileName, "hashed": .hashed, "read": .read,
    ]

    package let rawValue: UInt8

    package init(rawValue: UInt8) { self.rawValue = rawValue }
}

/// What a test on the way to a call establishes.
package enum GuardKind: String, CaseIterable, Sendable {
    /// A URL's host, or the origin of a page.
    case host
    case scheme
    /// A path, with its dots and links resolved.
    case folder
    /// A server's certificate.
    case trust
}
