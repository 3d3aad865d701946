import Bytes
import Components
import Policy
import Report
import Rules
import Time

/// All that shapes a report, apart from the app and the policy. Workers get it whole, and a stored report is reused
/// only while it stays the same, so a new option belongs here.
package struct ScanOptions: Codable, Sendable {
    /// Nil leaves the choice to the policy.
    package var profile: Profile?
    package var asOf = Timestamp.today
    package var limits = Limits()
    package var showsSecrets = false
    /// A folder, a zip or one file of OSV records.
    package var advisoriesPath: String?
    /// Each a dSYM, or a folder or zip of them.
    package var dsymPaths: [String]?
    /// Where the repository was on the build machine.
    package var sourceRoot: String?
    package var lockFilePaths: [String] = []

    package init() {}
}

extension Auditor {
    /// Reads the files that the options name. Throws a `UsageError`.
    package init(_ options: ScanOptions, policy: Policy = Policy()) throws {
        self.init()
        profile = options.profile ?? policy.profile ?? profile
        asOf = options.asOf
        limits = options.limits
        showsSecrets = options.showsSecrets
        customRules = policy.customRules
        models = policy.models
        debugSymbols = try DebugSymbolFiles(loading: options.dsymPaths ?? [], limits: limits)
        sourceRoot = options.sourceRoot
        advisories = try options.advisoriesPath.map { path in
            try configuring("--advisories: \(path)") { try Advisories(loading: path) }
        }
        lockFiles = try options.lockFilePaths.map { path in
            try configuring("--lock-file: \(path)") { try LockFile(loading: path) }
        }
    }
}
