import Bytes

/// Third-party code in an app.
package struct Component: Sendable {
    /// One sign of it.
    package struct Mark: Sendable {
        package enum Kind: Sendable {
            /// A framework or library of its own; the path is the bundle's or the file's.
            case library
            case resourceBundle
            /// A class or module in the binary at the path.
            case linked
            /// A version string, or a file that only it ships.
            case trace
        }

        package let kind: Kind
        package let path: String
        package let detail: String

        package init(_ kind: Kind, at path: String, _ detail: String) {
            (self.kind, self.path, self.detail) = (kind, path, detail)
        }
    }

    package let name: String
    /// Nil when the catalogue does not know it.
    package let sdk: SDK?
    /// Without the version.
    package let purl: String?
    package var version: String?
    package var marks: [Mark]

    package init(_ sdk: SDK, version: String? = nil, _ mark: Mark) {
        (name, self.sdk, purl, self.version, marks) = (sdk.name, sdk, sdk.purl, version, [mark])
    }

    /// `registry` is a purl type, such as "npm".
    package init(name: String, registry: String?, version: String? = nil, _ mark: Mark) {
        let address = registry.map { "pkg:\($0)/\(Self.escaped(name))" }
        let known = Catalog.shared.sdk(named: name).flatMap { $0.purl == address ? $0 : nil }
        (self.name, sdk, purl, self.version, marks) = (name, known, address, version, [mark])
    }

    package var versionedPurl: String? { purl.map { purl in version.map { "\(purl)@\(Self.escaped($0))" } ?? purl } }

    private static func escaped(_ text: String) -> String {
        text.utf8.map { byte in
            byte.isAlphanumeric || byte.isOne(of: "._-~/")
                ? String(Unicode.Scalar(byte)) : "%" + [byte].hex.uppercased()
        }.joined()
    }
}
