/// Why some input could not be read: a stable code, and a reason for people.
package struct ReadError: Error, Equatable, Sendable, CustomStringConvertible {
    package enum Code: Sendable {
        case truncated
        case malformed
        case unsupported
        case ambiguous
        case limitExceeded
        case notAnApp
        case system
    }

    package let code: Code
    package let reason: String

    package init(_ code: Code, _ reason: String) {
        self.code = code
        self.reason = reason
    }

    package init(_ error: any Error) {
        self = error as? ReadError ?? ReadError(.system, String(describing: error))
    }

    package var description: String { reason }
}
