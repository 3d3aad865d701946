import Bytes

/// Strings laid out with NULs between them, so that one search covers all and each has clear ends.
struct StringList {
    /// Nothing shorter is a secret or a URL.
    private static let shortest = 8

    private(set) var text: [UInt8] = []
    private var starts: [Int] = []
    private var origins: [Int] = []

    mutating func append(_ string: ByteView, origin: Int) {
        guard string.count >= Self.shortest else { return }
        starts.append(text.count)
        origins.append(origin)
        text += string.buffer
        text.append(0)
    }

    /// The origin of the string that holds `offset`.
    func origin(ofOffset offset: Int) -> Int { origins[starts.lastIndex(atMost: offset) ?? 0] }
}
