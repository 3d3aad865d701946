import Time

// What the app is and holds, as opposed to what is wrong with it.
extension Report {
    package struct App: Codable, Sendable, Equatable {
        @Nullable package var bundleId: String?
        @Nullable package var name: String?
        @Nullable package var version: String?
        @Nullable package var build: String?
        @Nullable package var minimumOs: String?
        @Nullable package var executable: String?
        @Nullable package var sdk: String?
        package var urlSchemes: [String] = []
        package var permissions: [Permission] = []

        package init() {}
    }

    package struct Permission: Codable, Sendable, Equatable {
        package var key: String
        @Nullable package var purpose: String?

        package init(key: String, purpose: String?) { (self.key, self.purpose) = (key, purpose) }
    }

    /// A bundle with code inside the app.
    package struct Bundle: Codable, Sendable, Equatable {
        package var path: String
        package var kind: String
        package var owner: Owner
        @Nullable package var bundleId: String?
        @Nullable package var version: String?
        @Nullable package var entitlements: JSONValue?

        package init(path: String, kind: String, owner: Owner) {
            (self.path, self.kind, self.owner) = (path, kind, owner)
        }
    }

    package struct Binary: Codable, Sendable, Equatable {
        package var path: String
        package var role: String
        package var owner: Owner
        package var languages: [String] = []
        package var signature = Signature.Status.notAssessed
        package var slices: [Slice] = []

        package init(path: String, role: String, owner: Owner) {
            (self.path, self.role, self.owner) = (path, role, owner)
        }
    }

    package struct Slice: Codable, Sendable, Equatable {
        package var arch: String
        package var type: String
        package var simulator = false
        package var pie = false
        package var encrypted = false
        package var restrict = false
        package var signed = false
        /// Null where the protection does not apply or cannot be seen.
        @Nullable package var canary: Bool?
        @Nullable package var arc: Bool?
        package var rpaths: [String] = []
        package var libraries: [String] = []
        package var importCount = 0
        package var debugSymbolCount = 0
        package var localSymbolCount = 0

        package init(arch: String, type: String) { (self.arch, self.type) = (arch, type) }
    }

    package struct Provisioning: Codable, Sendable, Equatable {
        package var type: String
        @Nullable package var expires: Timestamp?
        @Nullable package var name: String?
        @Nullable package var teamId: String?
        @Nullable package var teamName: String?
        @Nullable package var deviceCount: Int?

        package init(type: String) { self.type = type }
    }

    package struct Signature: Codable, Sendable, Equatable {
        package enum Status: String, Codable, Sendable {
            case intact
            case modified
            case unsigned
            case notAssessed = "not-assessed"
        }

        /// How much of an intact signature could be shown.
        package enum Assurance: String, Codable, Sendable {
            /// The hashes match, but anyone could have made them.
            case consistency
            /// The hashes match, and were signed with a certificate that Apple issued.
            case appleIssuedSigner = "apple-issued-signer"
        }

        package var status: Status
        @Nullable package var assurance: Assurance?
        /// Why it is not assessed, or what was shown, in words.
        @Nullable package var detail: String?
        @Nullable package var signer: String?
        @Nullable package var teamId: String?
        @Nullable package var validFrom: Timestamp?
        @Nullable package var validUntil: Timestamp?
        /// The Apple root at which the signer's chain ends.
        @Nullable package var root: String?

        package init(status: Status) { self.status = status }
    }

    /// App Transport Security as it takes effect in the app's own process.
    package struct TransportSecurity: Codable, Sendable, Equatable {
        package struct Domain: Codable, Sendable, Equatable {
            package var host: String
            package var includesSubdomains = false
            package var allowsHttp = false
            package var minimumTls = "TLSv1.2"
            package var forwardSecrecy = true
            package var pinCount = 0

            package init(host: String) { self.host = host }
        }

        package var arbitraryLoads = false
        package var arbitraryLoadsInWebContent = false
        package var arbitraryLoadsForMedia = false
        package var localNetworking = false
        package var domains: [Domain] = []

        package init() {}
    }

    package struct Host: Codable, Sendable, Equatable {
        package var name: String
        /// Some URL names it with a scheme that has no TLS.
        package var cleartext: Bool
        package var paths: [String]

        package init(name: String, cleartext: Bool, paths: [String]) {
            (self.name, self.cleartext, self.paths) = (name, cleartext, paths)
        }
    }

    package struct Component: Codable, Sendable, Equatable {
        package var name: String
        @Nullable package var version: String?
        @Nullable package var purl: String?
        @Nullable package var category: String?
        /// How it was recognised.
        package var evidence: [Evidence] = []
        /// What it is called as a Swift package, however it was installed.
        package var swiftPurl: String?
        package var cpe: String?
        /// Without a scheme.
        package var repository: String?
        /// Of its executable.
        package var sha256: String?
        package var advisories: [Advisory]?

        package init(name: String) { self.name = name }
    }

    /// An OSV record that covers a component's version.
    package struct Advisory: Codable, Sendable, Equatable {
        package var id: String
        package var aliases: [String]
        package var summary: String?
        package var severity: Severity?
        package var fixedIn: String?

        package init(id: String, aliases: [String]) {
            self.id = id
            self.aliases = aliases
        }
    }

    /// What the privacy manifests of the app and its SDKs declare between them.
    package struct Privacy: Codable, Sendable, Equatable {
        package struct CollectedData: Codable, Sendable, Equatable {
            /// Without Apple's prefix, such as "EmailAddress".
            package var type: String
            package var linked = false
            package var tracking = false
            package var purposes: [String] = []
            package var manifests: [String] = []

            package init(type: String) { self.type = type }
        }

        /// A category of the APIs for which Apple wants a reason, and the binaries that refer to one.
        package struct AccessedAPI: Codable, Sendable, Equatable {
            package var category: String
            package var paths: [String]

            package init(category: String, paths: [String]) { (self.category, self.paths) = (category, paths) }
        }

        package var manifests: [String] = []
        package var requiredReasonApis: [AccessedAPI] = []
        package var tracking = false
        package var trackingDomains: [String] = []
        package var collectedData: [CollectedData] = []

        package init() {}
    }

    package struct File: Codable, Sendable, Equatable {
        package var path: String
        package var bytes: Int

        package init(path: String, bytes: Int) { (self.path, self.bytes) = (path, bytes) }
    }
}
