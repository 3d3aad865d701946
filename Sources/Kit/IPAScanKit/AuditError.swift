import Bytes
import Scanning

/// Why there is no audit.
public struct AuditError: Error, Sendable, Equatable, CustomStringConvertible {
    /// What a program can tell errors apart by. A later version may add kinds.
    public struct Kind: Sendable, Hashable, CustomStringConvertible {
        /// The input holds no iOS app.
        public static let notAnApp = Kind(description: "notAnApp")
        /// The input is damaged, ambiguous or of a form that is not supported.
        public static let unreadable = Kind(description: "unreadable")
        /// The input is too large, or its scan took too long.
        public static let limitExceeded = Kind(description: "limitExceeded")
        /// There is a mistake in the options, the policy, the baseline or the advisories.
        public static let configuration = Kind(description: "configuration")
        /// The system refused something, as it does for a file that is missing.
        public static let system = Kind(description: "system")
        /// The task was cancelled.
        public static let cancelled = Kind(description: "cancelled")

        /// Its name.
        public let description: String
    }

    static let cancellation = AuditError(.cancelled, "the scan was cancelled")

    /// The kind of cause.
    public let kind: Kind
    /// The cause, for people. Its wording may change.
    public let description: String

    init(_ kind: Kind, _ description: String) {
        self.kind = kind
        self.description = description
    }

    init(_ error: any Error) {
        let failure = ReadError(error)
        let kind: Kind =
            switch failure.code {
            case .notAnApp: .notAnApp
            case .truncated, .malformed, .unsupported, .ambiguous: .unreadable
            case .limitExceeded: .limitExceeded
            case .system: error is UsageError ? .configuration : .system
            }
        self.init(kind, failure.reason)
    }
}
