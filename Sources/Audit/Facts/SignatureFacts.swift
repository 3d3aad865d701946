import Cryptography

/// Whether an app is as it was when it was signed.
package struct SignatureFacts: Sendable {
    package enum Status: String, Sendable {
        case intact
        case modified
        case unsigned
        case notAssessed = "not-assessed"
    }

    package struct Change: Sendable {
        package let path: String
        package let what: String
        package var arch: String?
        package var offset: Int?

        package init(path: String, what: String, arch: String? = nil, offset: Int? = nil) {
            self.path = path
            self.what = what
            self.arch = arch
            self.offset = offset
        }
    }

    package var status = Status.notAssessed
    package var changes: [Change] = []
    /// Sealed files that were removed or emptied, so that their content was not audited.
    package var lostPaths: [String] = []
    /// The first thing that could not be verified, with its path.
    package var gap: String?
    /// Of each binary's own bytes, by path.
    package var binaries: [String: Status] = [:]
    /// Loose binaries whose own signature is broken, but which are as they were when the app was signed.
    package var stale: Set<String> = []
    /// Of the app's executable, whose signature vouches for everything else.
    package var signer: Signer?
    package var team: String?

    package init(status: Status = .notAssessed, binaries: [String: Status] = [:]) {
        self.status = status
        self.binaries = binaries
    }
}
