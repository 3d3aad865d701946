import Components
import Container
import Documents
import Nibs
import Signing
import Text

/// All that is kept of an app once its bytes are gone.
package struct AppFacts: Sendable {
    package struct Input: Sendable {
        package let name: String
        package let size: Int
        package let sha256: String

        package init(name: String, size: Int, sha256: String) {
            self.name = name
            self.size = size
            self.sha256 = sha256
        }
    }

    package let input: Input
    package let packaging: AppTree.Packaging
    /// The app first; none for a bare binary.
    package let bundles: [BundleFacts]
    package let binaries: [BinaryFacts]
    package let files: [FileFacts]
    package var limitations: [Limitation]
    package var signature = SignatureFacts()
    package var components: [Component] = []
    /// The first lock file that disagrees with a version that the build states.
    package var doubtfulLockFile: String?
    /// Of all nibs and storyboards.
    package var outlets: [Outlet] = []
    /// Those of which more is known than a name and a size. In a large app they are a small share.
    package var notableFiles: [FileFacts] = []
    /// Apple's libraries are not the developer's to fix, and neither debug symbols nor object files are ever loaded.
    package var auditedBinaries: [BinaryFacts] = []
    /// The first code that should be here, and is missing or damaged.
    package var missingCodePath: String?
    /// The first file that the signature lists, and that is missing or empty.
    package var lostFilePath: String?
    /// The first file with logic in a language that is not compiled to calls of Apple's APIs.
    package var script: (language: String, path: String)?

    package init(
        input: Input, packaging: AppTree.Packaging, bundles: [BundleFacts], binaries: [BinaryFacts], files: [FileFacts],
        limitations: [Limitation]
    ) {
        self.input = input
        self.packaging = packaging
        self.bundles = bundles
        self.binaries = binaries
        self.files = files
        self.limitations = limitations
    }

    package var isComplete: Bool { !limitations.contains(where: \.isFatal) }
    package var mainBundle: BundleFacts? { bundles.first }
    package var mainBinary: BinaryFacts? { binaries.first { $0.role == .main } }

    /// What runs as a process of its own, and so has its own ATS settings and entitlements.
    package var programs: [BundleFacts] { bundles.filter { $0.kind.isProgram && $0.origin.owner != .apple } }

    package func files(endingIn suffix: String) -> [FileFacts] {
        files.indices.filter { files[$0].path.ends(with: suffix) }.map { files[$0] }
    }

    /// Only the App Store encrypts, and a decrypted copy keeps its licence folder.
    package var isStoreDownload: Bool {
        mainBinary?.slices.contains(where: \.isEncrypted) == true
            || files.indices.contains { files[$0].path.begins(with: "SC_Info/") && files[$0].isStoreLicence }
    }

    /// SwiftPM names resources Package_Target, and pods name a manifest's bundle Pod_Privacy.
    package static func packageName(ofResources name: String) -> String {
        let parts = name.pieces(separatedBy: "_")
        if parts.count > 1, parts.last?.asciiLowercased == "privacy" { return parts.dropLast().joined(separator: "_") }
        let half = parts.prefix(parts.count / 2)
        return !half.isEmpty && half + half == parts[...] ? half.joined(separator: "_") : name
    }

    package func bundle(at path: String) -> BundleFacts? { bundles.first { $0.path == path } }

    package func executable(of bundle: BundleFacts) -> BinaryFacts? {
        binaries.first { $0.path == bundle.executablePath }
    }
}

/// Whose something is.
package struct Origin: Sendable, Hashable {
    package enum Owner: String, Sendable {
        case app
        case thirdParty = "third-party"
        case apple
        case unknown
    }

    package static let app = Origin(.app)

    package let owner: Owner
    package let component: String?

    package init(_ owner: Owner, component: String? = nil) {
        self.owner = owner
        self.component = component
    }
}

package struct BundleFacts: Sendable {
    package enum Kind: String, Sendable {
        case app
        case appExtension = "extension"
        case watchApp = "watch-app"
        case appClip = "app-clip"
        case framework
        case tests
        case service
        case resources

        package var isProgram: Bool { [.app, .appExtension, .watchApp, .appClip].contains(self) }
    }

    /// Empty for the app itself.
    package let path: String
    package let kind: Kind
    package let infoPath: String
    /// Nil when Info.plist is missing or unreadable.
    package let info: PlistValue?
    package var executablePath: String?
    package var origin = Origin.app
    package var profile: ProvisioningProfile?

    package init(path: String, kind: Kind, infoPath: String, info: PlistValue?) {
        self.path = path
        self.kind = kind
        self.infoPath = infoPath
        self.info = info
    }

    package var identifier: String? { info?["CFBundleIdentifier"]?.text }
    package var profilePath: String { path.appending(path: "embedded.mobileprovision") }

    package var urlSchemes: [String] {
        (info?["CFBundleURLTypes"]?.items ?? []).flatMap { $0["CFBundleURLSchemes"]?.items.compactMap(\.text) ?? [] }
    }
}
