import Bytes
import Text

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
            /// Flutter's list of licences, which also has packages that only the build uses.
            case notice
        }

        package let kind: Kind
        package var path: String
        package let detail: String

        package init(_ kind: Kind, at path: String, _ detail: String) {
            (self.kind, self.path, self.detail) = (kind, path, detail)
        }
    }

    package var name: String
    /// Nil when the catalogue does not know it.
    package private(set) var sdk: SDK?
    /// Without the version.
    package var purl: String?
    package var version: String?
    /// Its address as a Swift package, if it is one.
    package var swiftPackage: String?
    /// The name of its pod as an identifier, if CocoaPods built it.
    package var pod: String?
    /// Of its executable, if it has one of its own.
    package var sha256: String?
    package var marks: [Mark]

    package init(_ sdk: SDK, version: String? = nil, _ mark: Mark) {
        self.init(name: sdk.name, registry: nil, version: version, mark)
        identify(as: sdk)
    }

    /// `registry` is a purl type, such as "npm". A package that the catalogue knows gets its name from there.
    package init(name: String, registry: String?, version: String? = nil, _ mark: Mark) {
        self.name = name
        self.version = version
        marks = [mark]
        purl = registry.map { Self.purl(of: name, in: $0) }
        if let known = purl.flatMap(Catalog.shared.sdk(withPurl:)) {
            self.name = known.name
            identify(as: known)
        }
    }

    package mutating func identify(as sdk: SDK) {
        self.sdk = sdk
        purl = sdk.purl
        swiftPackage = sdk.swiftPackage
    }

    package static func purl(of name: String, in registry: String) -> String { "pkg:\(registry)/\(escaped(name))" }

    package func isIn(registry: String) -> Bool { purl?.begins(with: "pkg:\(registry)/") == true }

    /// Apple goes by the name of the framework, whichever project made it.
    package var needsPrivacyManifest: Bool {
        sdk.map {
            $0.needsPrivacyManifest
                || ($0.name != name && Catalog.shared.sdk(named: name)?.needsPrivacyManifest == true)
        } ?? false
    }

    package var versionedPurl: String? { purl.map(withVersion) }
    package var swiftPurl: String? { swiftPackage.map { withVersion(Self.purl(of: $0, in: "swift")) } }

    /// Nil without a version, since such a name would match every flaw that the product ever had.
    package var cpe: String? {
        guard let product = sdk?.cpeName, let version = upstreamVersion,
            version.utf8.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: ".-") })
        else { return nil }
        return "cpe:2.3:a:\(product):\(version):*:*:*:*:*:*:*"
    }

    /// Some pods number a C library in a way of their own.
    package var upstreamVersion: String? {
        guard let numbers = version?.pieces(separatedBy: ".") else { return nil }
        switch sdk?.name {
        case "BoringSSL": return nil
        case "Abseil": return numbers.count == 3 ? numbers.dropFirst().joined(separator: ".") : version
        case "leveldb": return numbers.prefix(2).joined(separator: ".")
        case "nanopb":
            // 2.30909.0 holds 0.3.9.9.
            guard numbers.count == 3, let code = Int(numbers[1]), code >= 10000 else { return version }
            return "0.\(code / 10000).\(code / 100 % 100).\(code % 100)"
        default: return version
        }
    }

    private func withVersion(_ purl: String) -> String { version.map { "\(purl)@\(Self.escaped($0))" } ?? purl }

    private static func escaped(_ text: String) -> String {
        text.utf8.map { byte in
            byte.isAlphanumeric || byte.isOne(of: "._-~/")
                ? String(Unicode.Scalar(byte)) : "%" + [byte].hex.uppercased()
        }.joined()
    }
}
