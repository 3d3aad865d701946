import Text

/// A dotted version number, such as 15.4.
package struct Version: Comparable, Hashable, Sendable, CustomStringConvertible {
    package let major: Int
    package let minor: Int
    package let patch: Int

    package init(_ major: Int, _ minor: Int = 0, _ patch: Int = 0) {
        (self.major, self.minor, self.patch) = (major, minor, patch)
    }

    package init?(_ text: String) {
        let pieces = text.trimmed.pieces(separatedBy: ".")
        let numbers = pieces.compactMap { UInt32($0).map(Int.init) }
        guard !numbers.isEmpty, numbers.count == pieces.count else { return nil }
        let padded = numbers + [0, 0]
        self.init(padded[0], padded[1], padded[2])
    }

    package var description: String { "\(major).\(minor)" + (patch == 0 ? "" : ".\(patch)") }

    package static func < (left: Version, right: Version) -> Bool {
        (left.major, left.minor, left.patch) < (right.major, right.minor, right.patch)
    }
}
