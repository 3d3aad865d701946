import Report

// Within `Audit`, the short names stand for the public types.
typealias ReportFinding = Finding
typealias ReportSeverity = Severity

// Read-only views of the stored report, so that its types stay free to change.
extension Audit {
    /// The app's identity, from its Info.plist. A bare binary has none.
    public struct App: Sendable, Equatable {
        private let stored: Report.App

        init(_ stored: Report.App) { self.stored = stored }

        /// `CFBundleIdentifier`.
        public var bundleIdentifier: String? { stored.bundleId }
        /// `CFBundleDisplayName`, or else `CFBundleName`.
        public var name: String? { stored.name }
        /// `CFBundleShortVersionString`.
        public var version: String? { stored.version }
        /// `CFBundleVersion`.
        public var build: String? { stored.build }
    }

    /// How bad a finding is. The cases are ordered as they are written, and named as in the JSON report.
    public enum Severity: String, Sendable, CaseIterable, Comparable {
        case info, low, medium, high, critical

        init(_ stored: ReportSeverity) {
            self = Self.allCases.first { $0.stored == stored } ?? .critical
        }

        var stored: ReportSeverity {
            switch self {
            case .info: .info
            case .low: .low
            case .medium: .medium
            case .high: .high
            case .critical: .critical
            }
        }

        /// Whether `left` is the less severe.
        public static func < (left: Severity, right: Severity) -> Bool { left.stored < right.stored }
    }

    /// All the places at which one rule fails with one severity, in the app's own code or in one component.
    public struct Finding: Sendable, Equatable {
        private let stored: ReportFinding

        init(_ stored: ReportFinding) { self.stored = stored }

        /// The rule's id, such as "ats.arbitrary-loads". Ids never change.
        public var rule: String { stored.rule }
        /// What is wrong, in one line.
        public var title: String { stored.title }
        /// The rule's severity for these places, or the one that the policy sets.
        public var severity: Severity { Severity(stored.severity) }
        /// The SDK that the places belong to, if one is known.
        public var component: String? { stored.component }
        /// Why it matters.
        public var why: String { stored.why }
        /// How to fix it.
        public var remedy: String { stored.remedy }
        /// Where it was found.
        public var places: [Place] { stored.evidence.map(Place.init) }
    }

    /// One place of a finding. Its texts come from the app: escape them before they go into markup or a terminal.
    public struct Place: Sendable, Equatable {
        private let stored: Evidence

        init(_ stored: Evidence) { self.stored = stored }

        /// The file, relative to the app's bundle.
        public var path: String { stored.path }
        /// What names this place under `accept` in a policy.
        public var fingerprint: String? { stored.identity ?? stored.fingerprint }
        /// The line in a text file, from 1.
        public var line: Int? { stored.line }
        /// The key in a property list or a JSON file.
        public var keyPath: String? { stored.keyPath }
        /// The function in a binary.
        public var function: String? { stored.function }
        /// The source file of a place in a binary, if a dSYM names it.
        public var sourceFile: String? { stored.sourceFile }
        /// The line in ``sourceFile``, from 1.
        public var sourceLine: Int? { stored.sourceLine }
        /// The offending text or value.
        public var excerpt: String? { stored.excerpt }
        /// What is wrong here, in words.
        public var detail: String? { stored.detail }
        /// Whether the baseline lacks this place. Nil without a baseline.
        public var isNew: Bool? { stored.new }
    }

    /// A part of the app that could not be read.
    public struct Limitation: Sendable, Equatable {
        private let stored: Report.Limitation

        init(_ stored: Report.Limitation) { self.stored = stored }

        /// The file or folder, relative to the app's bundle.
        public var path: String { stored.path }
        /// The cause, for people.
        public var reason: String { stored.reason }
    }
}
