import Bytes
import Policy
import Report
import Scanning
import Time

// Within `Audit`, the short name stands for the public type.
typealias ReportProfile = Profile

extension Audit {
    /// How to audit and judge an app. The defaults are those of `ipascan scan`, except that no `.ipascan.yml` is
    /// looked for.
    public struct Options: Sendable {
        /// How much to demand. Nil leaves the choice to the policy, and is otherwise `standard`.
        public var profile: Profile?
        /// Severities, exceptions, custom rules and a gate.
        public var policy: Policy?
        /// The day against which expiry is judged, such as "2026-01-31". Nil is today, in UTC.
        public var asOf: String?
        /// A folder, a zip or one file of OSV records to match components against.
        public var advisoriesPath: String?
        /// Each a dSYM, or a folder or zip of them. They give places their functions, files and lines.
        public var dsymPaths: [String] = []
        /// The folder on the build machine from which source files are named. Nil is the project's.
        public var sourceRoot: String?
        /// A Podfile.lock, Package.resolved, pubspec.lock or package-lock.json each, for the components' versions.
        public var lockFilePaths: [String] = []
        /// Whether secrets appear in the report as they are, instead of masked.
        public var showsSecrets = false
        /// How many cores to use, from 1 to 1024. Nil is all.
        public var threadCount: Int?
        /// Fails the gate on a finding of this severity or above. It wins over the policy's `fail-on`.
        public var failOn: Severity?
        /// Fails the gate on a score below this, or on a provisional one. It wins over the policy's `min-score`.
        public var minimumScore: Int?
        /// The same for the security score. It wins over the policy's `min-security-score`.
        public var minimumSecurityScore: Int?
        /// An earlier audit. Only places that it lacks count for ``failOn``.
        public var baseline: Audit?

        /// The defaults.
        public init() {}
    }

    /// How much to demand of an app.
    public struct Profile: Sendable, Hashable {
        /// What every app should meet.
        public static let standard = Profile(stored: .standard)
        /// Also the defences of OWASP's L2 and R profiles.
        public static let hardened = Profile(stored: .hardened)

        let stored: ReportProfile
    }

    /// What a team has decided, in the format of `.ipascan.yml`.
    public struct Policy: Sendable {
        let file: PolicyFile

        /// Reads a policy from its text. The description of an error names the line.
        public init(yaml text: String) throws(AuditError) {
            do {
                file = try PolicyFile(text: text, named: "policy")
            } catch {
                throw AuditError(error)
            }
        }

        /// Reads a policy from a file.
        public init(path: String) throws(AuditError) {
            do {
                file = try PolicyFile(loading: path)
            } catch {
                throw AuditError(error)
            }
        }
    }
}

extension Audit.Options {
    func judge() throws -> Judge {
        var gate = Gate()
        gate.failOn = failOn?.stored
        gate.minScore = try checked(minimumScore, named: "minimumScore", in: 0...100)
        gate.minSecurityScore = try checked(minimumSecurityScore, named: "minimumSecurityScore", in: 0...100)
        return Judge(
            policy?.file ?? PolicyFile(), gate: gate, baseline: baseline.map { Baseline(forAnyApp: $0.report) })
    }

    func auditor(for judge: Judge) throws -> Auditor {
        var options = ScanOptions()
        options.profile = profile?.stored
        options.showsSecrets = showsSecrets
        options.advisoriesPath = advisoriesPath
        options.dsymPaths = dsymPaths
        options.sourceRoot = sourceRoot
        options.lockFilePaths = lockFilePaths
        if let asOf {
            guard let day = Timestamp(asOf) else {
                throw UsageError("asOf takes a date such as 2026-01-31, not '\(asOf)'")
            }
            options.asOf = day
        }
        var auditor = try Auditor(options, policy: judge.policy)
        auditor.threadCount = try checked(threadCount, named: "threadCount", in: 1...1024) ?? auditor.threadCount
        return auditor
    }

    private func checked(_ number: Int?, named name: String, in range: ClosedRange<Int>) throws -> Int? {
        guard let number, !range.contains(number) else { return number }
        throw UsageError("\(name) takes a number from \(range.lowerBound) to \(range.upperBound), not \(number)")
    }
}
