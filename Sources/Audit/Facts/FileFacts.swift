import Bytes
import Components
import Container
import Cryptography
import Documents
import Nibs
import ScriptFlow
import Secrets
import Signing
import Text

package struct FileFacts: Sendable {
    package indirect enum Content: Sendable {
        case other
        case link(target: String)
        /// Finder's metadata for a neighbouring file, which only some archivers write.
        case appleDouble
        case binary(BinaryFacts)
        /// It is code, or may be, and could not be analysed.
        case unreadCode
        case staticLibrary
        /// Only those that rules read are kept.
        case document(PlistValue)
        case cordovaConfiguration([XMLTag])
        case profile(ProvisioningProfile)
        case seal(ResourceSeal)
        /// The rows of a very large one are not counted.
        case database(rowCount: Int?)
    }

    package let path: String
    package let size: Int
    package var content = Content.other
    package var origin = Origin.app
    package var sightings: [Sighting] = []
    package var phrases = PhraseHits()
    @Indirect package var nib: Nib.Contents?
    @Indirect package var script: ScriptFacts?
    package var customMatches: [CustomPattern.Match] = []
    /// Why the search for custom patterns stopped early.
    package var customSearchGap: String?
    /// Why some of its bytes were not searched for secrets.
    package var searchGap: String?
    package var problems: [Limitation] = []
    package var hasLegacyName = false
    /// It lies beside the app, where the app's signature does not reach.
    package var isOnDemand = false
    /// Only those that a signature or the input's own hash needs.
    package var digests: [Digest: [UInt8]] = [:]
    /// Those that its content shows to be in the app.
    package var components: [Component] = []

    package init(path: String, size: Int, hasLegacyName: Bool) {
        self.path = path
        self.size = size
        self.hasLegacyName = hasLegacyName
    }

    /// The version of a resource seal, if that is what it is.
    package var sealVersion: Int? { seal.map { $0.isFirstVersion ? 1 : 2 } }
    package var document: PlistValue? { if case .document(let value) = content { value } else { nil } }
    /// Without its role and origin, which `AppFacts.binaries` has.
    package var binary: BinaryFacts? { if case .binary(let binary) = content { binary } else { nil } }

    package var isAppleDouble: Bool { if case .appleDouble = content { true } else { false } }
    package var holdsUnreadCode: Bool { if case .unreadCode = content { true } else { false } }

    package var isNotable: Bool {
        guard case .other = content else { return true }
        return !sightings.isEmpty || !phrases.isEmpty || !problems.isEmpty || searchGap != nil
            || !customMatches.isEmpty || customSearchGap != nil || script != nil
    }

    package var seal: ResourceSeal? { if case .seal(let seal) = content { seal } else { nil } }
    package var linkTarget: String? { if case .link(let target) = content { target } else { nil } }

    package mutating func note(_ reason: String, isFatal: Bool = false) {
        problems.append(Limitation(path, reason, isFatal: isFatal))
    }

    package mutating func noteUnsearched(_ reason: String, isFatal: Bool = false) {
        searchGap = searchGap ?? reason
        note(reason, isFatal: isFatal)
    }
}

/// A discovery, and where in its file it is.
package struct Sighting: Sendable {
    package let discovery: Discovery
    package var arch: String?
    package var keyPath: String?
    package var line: Int?
    package var offset: Int?
    /// For a constant in code: the class or module that holds it.
    package var scope: String?
    /// Where it is not its file's: the package within a bundle of scripts.
    package var origin: Origin?

    package init(
        discovery: Discovery, arch: String? = nil, keyPath: String? = nil, line: Int? = nil, offset: Int? = nil
    ) {
        self.discovery = discovery
        self.arch = arch
        self.keyPath = keyPath
        self.line = line
        self.offset = offset
    }

    package var secret: Secret? { if case .secret(let secret) = discovery { secret } else { nil } }
    package var endpoint: Endpoint? { if case .endpoint(let endpoint) = discovery { endpoint } else { nil } }
}

extension FileFacts {
    package var isStoreLicence: Bool {
        path.parentPath.fileName == "SC_Info" && binary == nil
            && (["sinf", "supf", "supp", "supx"].contains(path.fileExtension) || path.fileName == "Manifest.plist")
    }
}
